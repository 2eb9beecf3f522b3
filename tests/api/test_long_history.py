"""Lists of submissions with more cases than are read at once."""

import pytest

from app.services.submissions.history import CASES_PER_BATCH
from tests.support.api import all_items, case_ids
from tests.support.programs import SLUG

pytestmark = pytest.mark.in_process

CASES = CASES_PER_BATCH // 2


def store_result(server, submission_id):
    """Wrong on the tenth case, and too slow from the twentieth on, which the grader chose."""
    server.sql(
        "UPDATE judgings SET status = 'done', verdict = 'TLE', score = 0 WHERE submission_id = ?",
        submission_id,
    )
    server.sql(
        f"""WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < {CASES - 1})
        INSERT INTO case_outcomes
            (judging_id, position, case_id, visibility, verdict, score, output, stderr)
        SELECT id, i, {case_ids(server, "hidden")[0]}, 'hidden',
            CASE WHEN i = 9 THEN 'WA' WHEN i >= 19 THEN 'TLE' ELSE 'AC' END, 0, '', ''
        FROM judgings, n WHERE submission_id = ?""",
        submission_id,
    )


def test_a_page_is_whole_and_in_order_with_its_cases_or_without(server, student):
    sent = [student.submit(SLUG, language="python", source="print()")["id"] for _ in range(4)]
    for submission_id in sent[:3]:
        store_result(server, submission_id)
    whole = all_items(student, "/submissions")
    assert [each["id"] for each in whole] == sent[::-1]
    assert [len(each["cases"]) for each in whole] == [0, CASES, CASES, CASES]
    assert whole[1]["message"] == f"Case 20 of {CASES} (hidden): The program ran out of time."
    assert all_items(student, "/submissions", cases=False) == [
        each | {"cases": []} for each in whole
    ]
