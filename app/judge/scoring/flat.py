"""Scoring without groups."""

from collections.abc import Sequence

from app.domain.cases import Visibility
from app.domain.verdicts import Verdict
from app.judge.scoring.tree import Examiner, Total, first_failure
from app.judge.task import Case


def score_share(cases: Sequence[Case], examiner: Examiner) -> Total:
    verdicts = _verdicts(cases, examiner)
    verdict = first_failure(verdicts)
    scored = [
        each is Verdict.AC
        for case, each in zip(cases, verdicts, strict=True)
        if case.visibility is not Visibility.SAMPLE
    ]
    return Total(verdict, 100 * (sum(scored) / len(scored)) if scored else 0)


def score_pass_fail(cases: Sequence[Case], examiner: Examiner) -> Total:
    verdict = first_failure(_verdicts(cases, examiner))
    return Total(verdict, 100 if verdict is Verdict.AC else 0)


def _verdicts(cases: Sequence[Case], examiner: Examiner) -> list[Verdict | None]:
    return [ruling.verdict if ruling else None for ruling in map(examiner.for_information, cases)]
