"""Scoring without groups."""

from collections.abc import Sequence

from app.domain.cases import Visibility
from app.domain.verdicts import Verdict
from app.judge.scoring.tree import Examiner, Total, first_failure
from app.judge.task import Case


def score_share(cases: Sequence[Case], examiner: Examiner) -> Total:
    rulings = list(map(examiner.for_information, cases))
    verdict = first_failure(each.verdict for each in rulings if each)
    scored = [
        (each.verdict is Verdict.AC) + each.partial_credit if each else 0
        for case, each in zip(cases, rulings, strict=True)
        if case.visibility is not Visibility.SAMPLE
    ]
    return Total(verdict, 100 * (sum(scored) / len(scored)) if scored else 0)


def score_pass_fail(cases: Sequence[Case], examiner: Examiner) -> Total:
    rulings = list(map(examiner.for_information, cases))
    verdict = first_failure(each.verdict for each in rulings if each)
    return Total(verdict, 100 if verdict is Verdict.AC else 0)
