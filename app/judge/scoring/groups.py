"""Scoring by the 2025-09 format: `max_score`, `score_aggregation` and `require_pass`."""

from dataclasses import dataclass, field

from app.domain.verdicts import Verdict
from app.domain.wording import say
from app.judge.results import GroupResult, Scoresheet
from app.judge.rules import SAMPLE, SECRET, GroupScoring, ScoreGroup
from app.judge.scoring.tree import (
    Examiner,
    Group,
    ScoringError,
    Total,
    arrange,
    first_failure,
    percent,
)
from app.judge.task import Case
from app.judge.validating import Ruling

ROUNDING = 1e-6
UNSCORED = ScoreGroup(max_score=0)


def score_groups(cases: list[Case], scoring: GroupScoring, examiner: Examiner) -> Total:
    walk = _Walk(scoring, examiner)
    for member in arrange(cases, scoring.groups).members:
        if isinstance(member, Group):
            walk.score(member, may_run=True)
    best = scoring.groups[SECRET].max_score
    secret = walk.results.get(SECRET)
    points = (secret and secret.points) or 0
    results = [walk.results[name] for name in sorted(walk.results)]
    verdict = first_failure(result.verdict for result in results)
    scale = scoring.full_score if best is None else best
    score = percent(points, 0, scale) if scale != 0 or verdict is Verdict.AC else 0
    return Total(verdict, score, Scoresheet(points=points, max_points=best, groups=results))


@dataclass
class _Walk:
    scoring: GroupScoring
    examiner: Examiner
    results: dict[str, GroupResult] = field(default_factory=dict)

    def score(self, group: Group, *, may_run: bool) -> GroupResult:
        rules = self.scoring.groups.get(group.name, UNSCORED)
        may_run = may_run and all(map(self._has_passed, rules.require_pass))
        verdicts: list[Verdict | None] = []
        scores: list[float] = []
        is_lost = False
        for member in group.members:
            verdict, points = None, 0.0
            if isinstance(member, Group):
                result = self.score(member, may_run=may_run)
                verdict, points = result.verdict, result.points or 0
            elif may_run:
                verdict, points = self._case(member, group, rules, is_lost=is_lost)
            verdicts.append(verdict)
            scores.append(points)
            is_lost |= verdict is not Verdict.AC and rules.aggregation != "sum"
        if rules.aggregation == "pass-fail":
            total = 0 if is_lost else rules.max_score or 0
        else:
            total = sum(scores) if rules.aggregation == "sum" else min(scores)
        if rules.max_score is not None and total > rules.max_score + ROUNDING:
            cause = say("{name} scored {points:g}, more than its max_score.")
            raise ScoringError("score-range", cause, name=group.name, points=total)
        self.results[group.name] = GroupResult(
            name=group.name,
            verdict=first_failure(verdicts) if any(verdicts) else None,
            points=None if group.name == SAMPLE else round(total, 9),
            max_points=None if group.name == SAMPLE else rules.max_score,
            case_ids=group.own_case_ids,
        )
        return self.results[group.name]

    def _has_passed(self, name: str) -> bool:
        """A group without cases has."""
        return name not in self.results or self.results[name].verdict is Verdict.AC

    def _case(
        self, case: Case, group: Group, rules: ScoreGroup, *, is_lost: bool
    ) -> tuple[Verdict | None, float]:
        ruling = self.examiner.for_information(case) if is_lost else self.examiner.ruling(case)
        if ruling is None or group.name == SAMPLE:
            return ruling.verdict if ruling else None, 0
        if rules.aggregation == "pass-fail":
            if (ruling.score, ruling.multiplier) != (None, None):
                cause = say("The validator gave a score in a pass-fail group.")
                raise ScoringError("score-invalid", cause, case)
            return ruling.verdict, 0
        points = _points(case, ruling, self._worth(group, rules))
        self.examiner.award(case, points)
        return ruling.verdict, points

    def _worth(self, group: Group, rules: ScoreGroup) -> float | None:
        if rules.max_score is None or rules.aggregation == "min":
            return rules.max_score
        # Only a case that was added later can lie beside groups. It gets what they leave.
        groups = [each.name for each in group.members if isinstance(each, Group)]
        taken = sum(self.scoring.groups[name].max_score or 0 for name in groups)
        return (rules.max_score - taken) / (len(group.members) - len(groups))


def _points(case: Case, ruling: Ruling, worth: float | None) -> float:
    score, multiplier = ruling.score, ruling.multiplier
    if ruling.verdict is not Verdict.AC:
        if (score, multiplier) == (None, None):
            return (worth or 0) * ruling.partial_credit
        fault = say("The validator gave a score to an answer that it rejected.")
    elif score is not None and multiplier is not None:
        fault = say("The validator wrote both score.txt and score_multiplier.txt.")
    elif score is not None:
        if score >= 0 and (worth is None or score <= worth + ROUNDING):
            return score if worth is None else min(score, worth)
        fault = say(
            "The validator gave {score:g} points, which is negative or more than the case is worth."
        )
    elif worth is None:
        fault = say("The validator wrote no score.txt for a case without a maximum score.")
    elif multiplier is None or 0 <= multiplier <= 1:
        return worth if multiplier is None else worth * multiplier
    else:
        fault = say("The validator gave the multiplier {factor:g}, which is not between 0 and 1.")
    raise ScoringError("score-invalid", fault, case, score=score, factor=multiplier)
