"""Derives a missing time limit, and the points that count as 100, from the examples."""

import math
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from app.domain.errors import InvalidInputError
from app.domain.verdicts import Verdict
from app.domain.wording import Wording, joined, say
from app.judge.compiling import Compilation
from app.judge.results import Judgement
from app.judge.task import Task
from app.languages.catalog import Allowance
from app.packages import bounds
from app.packages.causes import causes
from app.packages.examples import ACCEPTED, Example
from app.packages.package import Package
from app.packages.pypy import under_pypy
from app.packages.supplement import Supplement
from app.packages.time_bounds import bounding_cases
from app.packages.workbench import NotRunnableError, TooSlowError, Workbench, stop_at_timeout

# An accepted example with these ran to its end, so its time still means something.
FINISHED = (Verdict.AC, Verdict.WA, Verdict.JE)
SHOWN_BYTES = 500


@dataclass(frozen=True)
class _Measured:
    example: Example
    judgement: Judgement
    allowance: Allowance
    # The longest on the cases where it must be fast enough. None if there are none.
    time_ms: int | None


def calibrated(
    package: Package, bench: Workbench, notes: list[Wording], warnings: list[Wording]
) -> Supplement:
    supplement = package.supplement
    if package.time_limit_ms is not None and not package.lacks_full_score:
        return supplement
    faults: list[Wording] = []
    measured = list(_measure(package, bench, faults))
    accepted = [each for each in measured if each.example.folder == ACCEPTED]
    right = [each for each in accepted if each.judgement.verdict is Verdict.AC]
    notes += faults
    if package.time_limit_ms is None:
        # Accepted examples that are wrong here count only if none is right.
        others = [each for each in measured if each.example.folder != ACCEPTED]
        usable = [each for each in (right or accepted) + others if each.time_ms is not None]
        if not usable or not accepted:
            cause = say("The package states no time limit, and no accepted example gives one.")
            raise InvalidInputError("time-limit-missing", joined([cause, *faults[:5]]))
        time_ms = _limit(package, usable, notes)
        warnings += _too_fast(package, bench, time_ms)
        limits = supplement.limits.model_copy(update={"time_ms": time_ms})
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
        is_accepted, name = example.folder == ACCEPTED, example.name
        timed = set[str]().union(*bounding_cases(package, example, "lower"))
        if not is_accepted and (not timed or package.time_limit_ms is not None):
            continue
        task = package.task(limits) if is_accepted else package.task_on(timed, limits)
        try:
            compilation, judgement = _judge(bench, task, example)
        except NotRunnableError as error:
            why = Wording(error.message.en.rstrip("."), error.message.zh.rstrip("。"))
            faults.append(say("{name} was not run: {why}.", name=name, why=why))
            continue
        except TooSlowError:
            seconds = limits.time_ms / 1000
            faults.append(say("{name} runs out of time, at {limit:g} s.", name=name, limit=seconds))
            continue
        if judgement.verdict is not Verdict.AC and is_accepted:
            why_not = causes(package, example, judgement.cases)
            if compilation.build is None:
                why_not = [compilation.why_failed(SHOWN_BYTES)]
            fault = say("{name} gets {verdict}.", name=name, verdict=judgement.verdict)
            faults.append(joined([fault, *why_not]))
        if compilation.build and (judgement.verdict in FINISHED or not is_accepted):
            allowance = compilation.build.toolchain.language.allowance
            yield _Measured(example, judgement, allowance, _longest(package, judgement, timed))


def _judge(bench: Workbench, task: Task, example: Example) -> tuple[Compilation, Judgement]:
    run_all = example.folder != ACCEPTED
    try:
        return bench.judge_task(task, example, stop_at_timeout, run_all=run_all)
    except TooSlowError:
        if faster := under_pypy(example):
            with suppress(NotRunnableError):
                return bench.judge_task(task, faster, stop_at_timeout, run_all=run_all)
        raise


def _longest(package: Package, judgement: Judgement, paths: Collection[str]) -> int | None:
    names = list(package.cases)
    times = (each.time_ms or 0 for each in judgement.cases if names[each.case_id] in paths)
    return max(times, default=None)


def _too_fast(package: Package, bench: Workbench, limit_ms: int) -> Iterator[Wording]:
    """Names the examples that must run out of time, but do not by the package's margin.

    The format calls that an error. It depends on the machine, so the problem is stored anyway.
    """
    limits = package.limits_with(math.ceil(limit_ms * package.metadata.timeout_margin))
    for example in package.examples:
        for paths in bounding_cases(package, example, "upper"):
            task = package.task_on(paths, limits)
            with suppress(TooSlowError, NotRunnableError):
                _, judgement = bench.judge_task(task, example, stop_at_timeout, run_all=True)
                if judgement.cases and all(e.verdict is not Verdict.OLE for e in judgement.cases):
                    yield say(
                        "No time limit fits all examples: {name} must run out of time even at "
                        "{limit:g} s, but takes {time} ms.",
                        name=example.name,
                        limit=limits.time_ms / 1000,
                        time=judgement.time_ms or 0,
                    )
                    break


def _limit(package: Package, measured: Sequence[_Measured], notes: list[Wording]) -> int:
    multiplier, step = package.metadata.time_multiplier, package.metadata.time_resolution_ms

    def needed(each: _Measured) -> float:
        return needed_limit_ms(each.time_ms or 0, multiplier, each.allowance)

    slowest = max(measured, key=needed)
    limit = math.ceil(max(needed(slowest), bounds.MIN_TIME_MS) / step) * step
    name, time_ms = slowest.example.name, slowest.time_ms or 0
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
