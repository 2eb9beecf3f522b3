"""Search, shrink, run again, then name the cause."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from app.domain.hints import Hint
from app.domain.verdicts import Verdict
from app.domain.wording import say
from app.explain.behaviour import behaviour_hints, probe_maps
from app.explain.code_hints import run_hints
from app.explain.explanation import Counterexample, Explanation, Finding
from app.explain.fresh_maps import SMALL_CELLS
from app.explain.lab import Lab, Subject, Trial, Workshop, open_lab
from app.explain.output_hints import carry_over_hints, format_hints, runaway_hints
from app.explain.search import find_failure, find_failure_on_tiny_maps
from app.explain.shrinking import shrink
from app.explain.slowness import find_slowness

# Seconds of work. A phase ends at its first chance after these are spent.
SEARCH_SECONDS = 6
SHRINK_SECONDS = 4
HINT_SECONDS = 4
SLOWNESS_SECONDS = 10
QUICK_RUN_MS = 30
ENDLESS = (Verdict.TLE, Verdict.OLE)
RUNAWAY = (*ENDLESS, Verdict.MLE)
NON_DETERMINISTIC = say(
    "Your program gave different results for the same input. Look for a variable or array that "
    "is read before it is set, an index out of range, or a use of random numbers or the clock."
)


@dataclass(frozen=True)
class Rejection:
    """What the student knows already."""

    verdict: Verdict
    # By name. Hints about the code need the whole program in one listing, and so in one file.
    files: Mapping[str, bytes]
    compile_output: str


def explain(workshop: Workshop, subject: Subject, rejection: Rejection, seed: int) -> Explanation:
    rng = Random(seed)
    with open_lab(workshop, subject) as lab:
        failing = _smallest_failure(lab, rejection.verdict, rng)
        hints: list[Hint] = []
        if _may_be_slow(rejection.verdict, failing):
            lab.allow(SLOWNESS_SECONDS)
            if slowness := find_slowness(lab, rng):
                hints.append(slowness.hint)
                if failing is None:
                    return _too_slow(lab, slowness.trial, slowness.hint)
        if failing is None:
            return Explanation(Finding.NOT_FOUND)
        reruns = _run_again(lab, failing)
        causes = _code_hints(workshop, subject, rejection, failing)
        if any(_gist(rerun) != _gist(failing) for rerun in reruns):
            example = Counterexample.of(failing) if all(each.failed for each in reruns) else None
            hints += [*causes, Hint("non-deterministic", NON_DETERMINISTIC)]
            return Explanation(Finding.NON_DETERMINISTIC, tuple(hints), example)
        lab.allow(HINT_SECONDS)
        causes = causes or _run_hints(lab, failing, rng)
        return Explanation(Finding.FOUND, (*causes, *hints), Counterexample.of(failing))


def _smallest_failure(lab: Lab, verdict: Verdict, rng: Random) -> Trial | None:
    """Under the real limits."""
    if verdict in ENDLESS:
        lab.allow(SEARCH_SECONDS)
        hasty = find_failure_on_tiny_maps(lab, rng)
        if hasty and (trial := _shrunk(lab, hasty, rng)).failed:
            return trial
        if verdict is Verdict.TLE:
            return None
    lab.allow(SEARCH_SECONDS)
    found = find_failure(lab, rng)
    if found is None:
        return None
    smaller = _shrunk(lab, found, rng)
    return smaller if smaller.failed else found


def _may_be_slow(verdict: Verdict, failing: Trial | None) -> bool:
    if failing is None:
        # A queue that keeps growing passes the memory limit on some maps, and the time on others.
        return verdict in (Verdict.TLE, Verdict.MLE)
    return verdict is Verdict.TLE and failing.verdict not in ENDLESS


def _shrunk(lab: Lab, failing: Trial, rng: Random) -> Trial:
    lab.allow(SHRINK_SECONDS)
    smaller = shrink(lab, failing, rng)
    return lab.try_maps(smaller.maps) if failing.verdict in ENDLESS else smaller


def _run_again(lab: Lab, failing: Trial) -> list[Trial]:
    times = 4 if failing.run.wall_ms < QUICK_RUN_MS else 1 if failing.verdict in ENDLESS else 2
    return [lab.try_maps(failing.maps) for _ in range(times)]


def _gist(trial: Trial) -> object:
    """What two runs share when they fail alike. A runaway may hit any of the limits first."""
    if trial.verdict in RUNAWAY:
        return RUNAWAY
    return trial.verdict, trial.run.stdout.split() if trial.verdict is Verdict.WA else None


def _too_slow(lab: Lab, trial: Trial, hint: Hint) -> Explanation:
    # A run near the limit may pass the second time. That is slow, not non-deterministic.
    if lab.may_show(trial.maps) and lab.try_maps(trial.maps).verdict is Verdict.TLE:
        return Explanation(Finding.FOUND, (hint,), Counterexample.of(trial))
    return Explanation(Finding.NOT_FOUND, (hint,))


def _code_hints(
    workshop: Workshop, subject: Subject, rejection: Rejection, failing: Trial
) -> list[Hint]:
    if len(rejection.files) > 1:
        return []
    [source] = rejection.files.values()
    workshop.give_way()
    return run_hints(
        workshop.host,
        subject.build,
        source,
        rejection.compile_output,
        failing.input.encode(),
        failing.run,
        failing.verdict,
        subject.limits,
    )


def _run_hints(lab: Lab, failing: Trial, rng: Random) -> list[Hint]:
    if failing.verdict in RUNAWAY:
        return runaway_hints(lab, failing) if failing.cells <= SMALL_CELLS else []
    if failing.verdict is not Verdict.WA:
        return []
    probe = lab.try_maps(probe_maps(lab, failing, rng))
    return (
        behaviour_hints(lab, probe, failing, rng)
        or format_hints(lab, probe)
        or carry_over_hints(lab, failing)
    )
