"""Scoring by the legacy format: a grader sums up each group of a tree."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from app.domain.text import quoted
from app.domain.verdicts import Verdict
from app.domain.wording import say
from app.judge.checking import read_float
from app.judge.package_programs import OpenPackageProgram
from app.judge.results import GroupResult, Scoresheet
from app.judge.rules import SAMPLE, SCORE_MODES, VERDICT_MODES, LegacyGroup, LegacyScoring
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
from app.judge.validating import describe_fault

WORST_FIRST = (Verdict.RE, Verdict.MLE, Verdict.TLE, Verdict.OLE, Verdict.WA, Verdict.AC)
AGGREGATES: dict[str, Callable[[Sequence[float]], float]] = {
    "sum": sum,
    "avg": fmean,
    "min": min,
    "max": max,
}
# A custom grader knows these four.
GRADER_VERDICTS = {"AC": Verdict.AC, "WA": Verdict.WA, "TLE": Verdict.TLE, "RTE": Verdict.RE}
GRADER_CODES = {verdict: code for code, verdict in GRADER_VERDICTS.items()}
FORGIVING_FLAGS = {"always_accept", "accept_if_any_accepted", "ignore_sample"}
ROUNDING = 1e-6


class Grade(NamedTuple):
    verdict: Verdict
    points: float


def score_legacy(
    cases: list[Case], scoring: LegacyScoring, examiner: Examiner, grader: OpenPackageProgram | None
) -> Total:
    root = arrange(cases, scoring.groups)
    walk = _Walk(scoring, examiner, grader)
    verdict, points = walk.grade(root)
    groups = walk.results_below(root)
    if not scoring.scored:
        return Total(verdict, 100 if verdict is Verdict.AC else 0, Scoresheet(groups=groups))
    rules, best = walk.rules_of(root), walk.best(root)
    sheet = Scoresheet(points=points, max_points=best, groups=groups)
    if verdict is not Verdict.AC and not scoring.keeps_points:
        return Total(verdict, 0, sheet)
    if scoring.objective == "max":
        scale = scoring.full_score if best is None else best
        return Total(verdict, percent(points, min(0, rules.lowest or 0), scale), sheet)
    if rules.lowest is not None and rules.highest is not None:
        return Total(verdict, percent(points, rules.highest, rules.lowest), sheet)
    least = scoring.full_score or 0
    return Total(verdict, 100 if points <= least else percent(least, 0, points), sheet)


@dataclass
class _Walk:
    scoring: LegacyScoring
    examiner: Examiner
    grader: OpenPackageProgram | None
    grades: dict[str, Grade] = field(default_factory=dict)

    def rules_of(self, group: Group) -> LegacyGroup:
        return self.scoring.groups.get(group.name) or LegacyGroup()

    def grade(self, group: Group) -> Grade:
        rules = self.rules_of(group)
        parts = []
        for member in group.members:
            if self._is_not_worth_running(member):
                continue
            part = self.grade(member) if isinstance(member, Group) else self._case(member, rules)
            if self._is_ignored(member, group):
                continue
            parts.append(part)
            if part.verdict is not Verdict.AC and rules.on_reject == "break":
                break
        if rules.custom_grader and self.grader:
            grade = _ask_grader(self.grader, parts, rules.grader_flags)
        else:
            grade = _default_grade(parts, rules.grader_flags)
        if grade.verdict is not Verdict.AC and not self.scoring.keeps_points:
            grade = Grade(grade.verdict, rules.reject_score)
        elif self.scoring.scored and not _is_in_range(grade.points, rules):
            cause = say("data/{name} scored {points:g}, outside its range.")
            raise ScoringError("score-range", cause, name=group.name, points=grade.points)
        self.grades[group.name] = grade
        return grade

    def best(self, group: Group) -> float | None:
        """The most points that the group can give. None if that is not known."""
        rules = self.rules_of(group)
        if rules.highest is not None or rules.custom_grader:
            return rules.highest
        of_case = None if self.scoring.validator_scores else rules.accept_score
        parts = [
            self.best(member) if isinstance(member, Group) else of_case
            for member in group.members
            if not self._is_ignored(member, group)
        ]
        bounds = [Grade(Verdict.AC, math.inf if part is None else part) for part in parts]
        best = _default_grade(bounds, rules.grader_flags).points
        return best if math.isfinite(best) else None

    def results_below(self, parent: Group) -> list[GroupResult]:
        results = []
        for group in (member for member in parent.members if isinstance(member, Group)):
            verdict, points = self.grades.get(group.name, (None, 0))
            result = GroupResult(
                name=group.name,
                verdict=verdict,
                points=points if self.scoring.scored else None,
                max_points=self.best(group) if self.scoring.scored else None,
                case_ids=group.own_case_ids,
            )
            results += [result, *self.results_below(group)]
        return results

    def _is_not_worth_running(self, member: Case | Group) -> bool:
        """Timeouts may end the judging only where any one failure loses everything."""
        if self.scoring.scored or self._forgives:
            return False
        cases = member.cases() if isinstance(member, Group) else [member]
        return not any(map(self.examiner.for_information, cases))

    @cached_property
    def _forgives(self) -> bool:
        return any(
            group.custom_grader or FORGIVING_FLAGS.intersection(group.grader_flags)
            for group in self.scoring.groups.values()
        )

    def _is_ignored(self, member: Case | Group, parent: Group) -> bool:
        rules = self.rules_of(parent)
        is_sample = not parent.name and member.name == SAMPLE
        return is_sample and "ignore_sample" in rules.grader_flags and not rules.custom_grader

    def _case(self, case: Case, rules: LegacyGroup) -> Grade:
        ruling = self.examiner.ruling(case)
        points = rules.accept_score if ruling.verdict is Verdict.AC else rules.reject_score
        if self.scoring.scored:
            if ruling.verdict is Verdict.AC and ruling.score is not None:
                if not self.scoring.validator_scores:
                    cause = say("A score.txt needs `validation: custom score`.")
                    raise ScoringError("score-invalid", cause, case)
                points = ruling.score
            self.examiner.award(case, points)
        return Grade(ruling.verdict, points)


def _default_grade(parts: Sequence[Grade], flags: Sequence[str]) -> Grade:
    verdict_mode = next((flag for flag in reversed(flags) if flag in VERDICT_MODES), None)
    score_mode = next((flag for flag in reversed(flags) if flag in SCORE_MODES), "sum")
    verdicts = [part.verdict for part in parts]
    if verdict_mode == "always_accept" or (
        "accept_if_any_accepted" in flags and Verdict.AC in verdicts
    ):
        verdict = Verdict.AC
    elif verdict_mode == "first_error":
        verdict = first_failure(verdicts)
    else:
        verdict = min(verdicts, key=WORST_FIRST.index, default=Verdict.AC)
    return Grade(verdict, AGGREGATES[score_mode]([part.points for part in parts] or [0]))


def _ask_grader(grader: OpenPackageProgram, parts: Sequence[Grade], flags: Sequence[str]) -> Grade:
    lines = (f"{GRADER_CODES.get(part.verdict, 'RTE')} {part.points!r}\n" for part in parts)
    run = grader.run("".join(lines).encode(), flags)
    if not run.succeeded:
        raise ScoringError("grader-failed", describe_fault(grader.name, run, 0))
    said = run.stdout.decode(errors="replace")
    code, *rest = said.split(maxsplit=2) or [""]
    points = read_float(rest[0].encode()) if len(rest) == 1 else None
    if code not in GRADER_VERDICTS or points is None:
        cause = say("{name} printed {text}, not a verdict and a score.")
        raise ScoringError("grader-failed", cause, name=grader.name, text=quoted(said))
    return Grade(GRADER_VERDICTS[code], points)


def _is_in_range(points: float, rules: LegacyGroup) -> bool:
    too_low = rules.lowest is not None and points < rules.lowest - ROUNDING
    too_high = rules.highest is not None and points > rules.highest + ROUNDING
    return math.isfinite(points) and not too_low and not too_high
