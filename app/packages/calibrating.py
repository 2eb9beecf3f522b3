"""Derives a missing time limit, and the points that count as 100, from the accepted examples."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from app.domain.errors import InvalidInputError
from app.domain.verdicts import Verdict
from app.domain.wording import Wording, joined, say
from app.judge.results import CaseResult, Judgement
from app.languages.catalog import Allowance
from app.packages import bounds
from app.packages.examples import ACCEPTED, Example
from app.packages.package import Package
from app.packages.supplement import Supplement
from app.packages.workbench import NotRunnableError, Workbench

# A program with these ran to its end, so its time still means something.
FINISHED = (Verdict.AC, Verdict.WA, Verdict.JE)


@dataclass(frozen=True)
class _Measured:
    example: Example
    judgement: Judgement
    allowance: Allowance


class _TooSlowError(Exception):
    pass


def calibrated(package: Package, bench: Workbench, notes: list[Wording]) -> Supplement:
    supplement = package.supplement
    if package.time_limit_ms is not None and not package.lacks_full_score:
        return supplement
    faults: list[Wording] = []
    measured = list(_measure(package, bench, faults))
    right = [each for each in measured if each.judgement.verdict is Verdict.AC]
    notes += faults
    if package.time_limit_ms is None:
        usable = [each for each in right or measured if each.example.sets_time_limit]
        if not usable:
            cause = say("The package states no time limit, and no accepted example gives one.")
            raise InvalidInputError("time-limit-missing", joined([cause, *faults[:5]]))
        limits = supplement.limits.model_copy(update={"time_ms": _limit(package, usable, notes)})
        supplement = supplement.but(limits=limits, written_limits=None)
    if package.lacks_full_score:
        supplement = supplement.but(full_score=_full_score(package, right, notes))
    return supplement


def needed_limit_ms(time_ms: int, multiplier: float, allowance: Allowance) -> float:
    """The problem's limit that gives this language `multiplier` times the time it took."""
    return (time_ms * multiplier - allowance.extra_time_ms) / allowance.time_factor


def _measure(package: Package, bench: Workbench, faults: list[Wording]) -> Iterator[_Measured]:
    # A slower program would need more than the longest limit.
    longest = math.ceil(bounds.MAX_TIME_MS / package.metadata.time_multiplier)
    limits = package.limits_with(package.time_limit_ms or longest)
    for example in package.examples:
        if example.folder != ACCEPTED and not example.sets_time_limit:
            continue
        name = example.name
        try:
            compilation, judgement = bench.judge(package, example, limits, _stop_at_timeout)
        except NotRunnableError as error:
            why = Wording(error.message.en.rstrip("."), error.message.zh.rstrip("。"))
            faults.append(say("{name} was not run: {why}.", name=name, why=why))
        except _TooSlowError:
            seconds = limits.time_ms / 1000
            faults.append(say("{name} runs out of time, at {limit:g} s.", name=name, limit=seconds))
        else:
            if judgement.verdict is not Verdict.AC and example.folder == ACCEPTED:
                faults.append(say("{name} gets {verdict}.", name=name, verdict=judgement.verdict))
            if compilation.build and judgement.verdict in FINISHED:
                yield _Measured(example, judgement, compilation.build.toolchain.language.allowance)


def _stop_at_timeout(results: Sequence[CaseResult]) -> None:
    if results[-1].verdict is Verdict.TLE:
        raise _TooSlowError


def _limit(package: Package, measured: Sequence[_Measured], notes: list[Wording]) -> int:
    multiplier, step = package.metadata.time_multiplier, package.metadata.time_resolution_ms

    def needed(each: _Measured) -> float:
        return needed_limit_ms(each.judgement.time_ms or 0, multiplier, each.allowance)

    slowest = max(measured, key=needed)
    limit = math.ceil(max(needed(slowest), bounds.MIN_TIME_MS) / step) * step
    name, time_ms = slowest.example.name, slowest.judgement.time_ms or 0
    facts = {"limit": limit / 1000, "name": name, "time": time_ms}
    if limit > bounds.MAX_TIME_MS:
        cause = say(
            "The time limit would be {limit:g} s, since {name} takes {time} ms. This judge gives "
            "at most {most} s."
        )
        raise InvalidInputError("limit-range", cause, most=bounds.MAX_TIME_MS // 1000, **facts)
    notes.append(say("The time limit of {limit:g} s is derived: {name} takes {time} ms.", **facts))
    return limit


def _full_score(package: Package, right: Sequence[_Measured], notes: list[Wording]) -> float | None:
    is_least_best = package.metadata.grading.objective == "min"
    points = [each.judgement.points for each in right if each.judgement.points is not None]
    if not points and is_least_best:
        cause = say(
            "`objective: min` needs a finite `range` in data/testdata.yaml, or an accepted example."
        )
        raise InvalidInputError("score-range", cause)
    if not points:
        notes.append(say("No accepted example shows the best score, so points count up to 100."))
        return None
    best = min(points) if is_least_best else max(points)
    note = say("The best accepted example gets {points:g} points, which count as 100.")
    notes.append(note.format(points=best))
    return best
