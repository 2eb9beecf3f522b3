"""Adds cases up under any kind of scoring, and works out what a right program scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from app.domain.cases import Visibility
from app.domain.verdicts import Verdict
from app.domain.wording import say
from app.judge.package_programs import OpenPackageProgram
from app.judge.rules import GroupScoring, LegacyScoring, PassFail, Rules, Scoring, ShareOfCases
from app.judge.scoring.flat import score_pass_fail, score_share
from app.judge.scoring.groups import score_groups
from app.judge.scoring.legacy import score_legacy
from app.judge.scoring.tree import Examiner, Total
from app.judge.task import Case
from app.judge.validating import Ruling

ONLY_SAMPLES = say("The problem has only samples now, and they earn no score. Tell an instructor.")


@dataclass(frozen=True)
class GivenRulings:
    """An `Examiner` that runs no submission."""

    rule: Callable[[Case], Ruling]

    def ruling(self, case: Case) -> Ruling:
        return self.rule(case)

    def for_information(self, case: Case) -> Ruling:
        return self.rule(case)

    def award(self, case: Case, points: float) -> None:
        """Only the total matters."""


def total_of(
    cases: list[Case], scoring: Scoring, examiner: Examiner, grader: OpenPackageProgram | None
) -> Total:
    match scoring:
        case ShareOfCases():
            total = score_share(cases, examiner)
        case PassFail():
            total = score_pass_fail(cases, examiner)
        case GroupScoring():
            total = score_groups(cases, scoring, examiner)
        case LegacyScoring():
            total = score_legacy(cases, scoring, examiner, grader)
    return total if has_scored_case(cases) else replace(total, score=0, message=ONLY_SAMPLES)


def has_scored_case(cases: Sequence[Case]) -> bool:
    """Anybody can print a sample's answer."""
    return any(case.visibility is not Visibility.SAMPLE for case in cases)


def best_score(cases: list[Case], rules: Rules) -> float | None:
    """What a program that passes every case scores. None if the package's programs decide.

    Raises `ScoringError` if such a program would get JE.
    """
    scoring = rules.scoring
    if isinstance(scoring, LegacyScoring) and (scoring.validator_scores or scoring.grader):
        return None
    groups = scoring.groups.values() if isinstance(scoring, GroupScoring) else ()
    if any(group.max_score is None for group in groups):
        return None
    return total_of(cases, scoring, GivenRulings(lambda _: Ruling(Verdict.AC)), None).score
