"""Which of the judge's own scoresheets an IOI scoreboard splits into subtasks."""

import pytest

from app.domain.cases import Visibility
from app.domain.verdicts import Verdict
from app.judge.rules import GroupScoring, LegacyScoring
from app.judge.scoring.totals import GivenRulings, total_of
from app.judge.task import Case
from app.judge.validating import Ruling
from app.services.grading.scoreboards.runs import subtasks_of

CASES = [
    Case(number, Visibility.HIDDEN, bytes, bytes, f"secret/{group}/1")
    for number, group in enumerate(("small", "large"))
]
GROUPS = GroupScoring(
    groups={
        "secret": {"max_score": 50, "aggregation": "sum"},
        "secret/small": {"max_score": 20},
        "secret/large": {"max_score": 30},
    }
)


def legacy(aggregation):
    flags = ["accept_if_any_accepted", aggregation]
    groups = {
        "secret": {"on_reject": "continue", "grader_flags": flags},
        "secret/small": {"accept_score": 20},
        "secret/large": {"accept_score": 30},
    }
    return LegacyScoring(groups=groups, scored=True)


@pytest.mark.parametrize(
    ("scoring", "scores"),
    [(GROUPS, (0, 40)), (legacy("sum"), (0, 40)), (legacy("max"), ()), (legacy("avg"), ())],
)
def test_only_groups_that_are_added_up_are_subtasks(scoring, scores):
    passes_small = GivenRulings(lambda case: Ruling(Verdict.WA if case.id else Verdict.AC))
    total = total_of(CASES, scoring, passes_small, None)
    assert total.score > 0
    assert subtasks_of(total.sheet.model_dump(), total.score)[1] == scores
