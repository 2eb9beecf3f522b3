"""The routes of problems, cases and submissions, tried by every kind of caller."""

import pytest

from tests.support.access import assert_access
from tests.support.api import SUBMIT, case_ids, refusal, upload
from tests.support.programs import SLUG, WRONG, corridor

# The status for: anonymous, the student who owns the thing, another student, an instructor.
ACCESS = {
    "GET /healthz": (200, 200, 200, 200),
    "GET /readyz": (200, 200, 200, 200),
    "GET /api/v1/languages": (401, 200, 200, 200),
    "GET /api/v1/problems": (401, 200, 200, 200),
    "GET /api/v1/problem-summaries": (401, 200, 200, 200),
    "GET /api/v1/problem-tags": (401, 200, 200, 200),
    "GET /api/v1/problems/{slug}": (401, 200, 200, 200),
    "PATCH /api/v1/problems/{slug}": (401, 403, 403, 200),
    "GET /api/v1/problems/{slug}/cases": (401, 200, 200, 200),
    "POST /api/v1/problems/{slug}/cases": (401, 403, 403, 201),
    "GET /api/v1/cases/{case_id}/input": (401, 404, 404, 200),
    "GET /api/v1/cases/{case_id}/expected": (401, 404, 404, 200),
    "PATCH /api/v1/cases/{case_id}": (401, 403, 403, 200),
    "DELETE /api/v1/cases/{case_id}": (401, 403, 403, 204),
    "POST /api/v1/problems/{slug}/submissions": (401, 202, 202, 202),
    "POST /api/v1/problems/{slug}/rejudge": (401, 403, 403, 202),
    "POST /api/v1/submissions/{submission_id}/rejudge": (401, 403, 403, 202),
    "GET /api/v1/submissions": (401, 200, 200, 200),
    "GET /api/v1/submissions/{submission_id}": (401, 200, 404, 200),
    "GET /api/v1/submissions/{submission_id}/source": (401, 200, 404, 200),
    "GET /api/v1/submissions/{submission_id}/judgings": (401, 200, 404, 200),
    "GET /api/v1/submissions/{submission_id}/events": (401, 200, 404, 200),
}
BODIES = {
    "PATCH /api/v1/problems/{slug}": {"json": {"time_limit_ms": 2000}},
    "POST /api/v1/problems/{slug}/cases": {"content": corridor(3)},
    "PATCH /api/v1/cases/{case_id}": {"json": {"name": "renamed"}},
    "POST /api/v1/problems/{slug}/submissions": {"json": WRONG},
}


@pytest.fixture(scope="module")
def things(own_server, callers):
    owner = callers[1]
    return {
        "slug": SLUG,
        "case_id": upload(own_server, corridor(2))["id"],
        "submission_id": owner.judged(SLUG, **WRONG)["id"],
    }


@pytest.mark.parametrize("route", ACCESS)
def test_who_may_use_a_route(own_server, callers, things, route):
    request = BODIES.get(route, {})
    assert_access(own_server, callers, route.format(**things), ACCESS[route], **request)


@pytest.mark.parametrize(
    ("visibility", "statuses"),
    [("sample", [200, 200]), ("open", [200, 404]), ("hidden", [404] * 2)],
)
def test_what_a_student_reads_of_a_case(server, student, visibility, statuses):
    case_id = case_ids(server, visibility)[0]
    parts = [student.get(f"/cases/{case_id}/{part}") for part in ("input", "expected")]
    assert [part.status_code for part in parts] == statuses


def test_a_hidden_case_is_refused_like_one_that_does_not_exist(server, student):
    hidden = str(case_ids(server, "hidden")[0])
    for ask in (
        lambda case_id: student.get(f"/cases/{case_id}/input"),
        lambda case_id: student.get(f"/cases/{case_id}/expected"),
        lambda case_id: student.post(SUBMIT, json={"answers": {case_id: "1"}}),
    ):
        missing = refusal(ask("987654"), 404, 422)
        assert refusal(ask(hidden), 404, 422) == missing.replace("987654", hidden)
