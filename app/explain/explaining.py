"""Search, shrink, run again, then name the cause."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from random import Random

from app.domain.hints import Hint
from app.domain.verdicts import Verdict
from app.domain.wording import say
from app.explain.budget import BackgroundSandbox
from app.explain.code_hints import run_hints
from app.explain.explanation import Counterexample, Explanation, Finding
from app.explain.inquiry import RUNAWAY, GridInquiry, Inquiry, open_inquiry
from app.explain.oracle import Oracle, Trial, Value
from app.explain.search import find_failure, find_tiny_failure
from app.explain.shrinking import shrink
from app.explain.space import InputSpace
from app.explain.subject import Subject
from app.explain.text_space import TextSpace

# Seconds of work. A phase ends at its first chance after these are spent.
SEARCH_SECONDS = 6
# A package takes one input to a run, and its reference and validator have to run too.
PACKAGE_SEARCH_SECONDS = 14
SHRINK_SECONDS = 4
HINT_SECONDS = 4
SLOWNESS_SECONDS = 10
QUICK_RUN_MS = 30
ENDLESS = (Verdict.TLE, Verdict.OLE)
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


def explain(
    sandbox: BackgroundSandbox, subject: Subject, rejection: Rejection, seed: int
) -> Explanation:
    with open_inquiry(sandbox, subject) as inquiry:
        found = _explain(
            inquiry,
            partial(hints_from_code, sandbox, subject, rejection),
            rejection.verdict,
            Random(seed),
        )
        return replace(found, disagreements=tuple(inquiry.disagreements))


def _explain(
    inquiry: Inquiry[Value],
    code_hints: Callable[[Trial[Value]], list[Hint]],
    verdict: Verdict,
    rng: Random,
) -> Explanation:
    oracle, space = inquiry.oracle, inquiry.space
    failing = _smallest_failure(oracle, space, verdict, rng) if space else None
    hints: list[Hint] = []
    if space and _may_be_slow(verdict, failing):
        oracle.budget.allow(SLOWNESS_SECONDS)
        hint, too_slow = inquiry.slowness(rng)
        hints += filter(None, [hint])
        if failing is None and (hint or too_slow):
            return _too_slow(oracle, space, tuple(hints), too_slow)
    if failing is None:
        oracle.budget.allow(HINT_SECONDS)
        if sample := inquiry.failed_sample():
            hints = code_hints(sample) or inquiry.behaviour_hints(sample, rng)
        return Explanation(Finding.NOT_FOUND if space else Finding.HINTS_ONLY, tuple(hints))

    reruns = _run_again(oracle, failing)
    causes = code_hints(failing)
    alike = [failure_signature(rerun) == failure_signature(failing) for rerun in reruns]
    if not all(alike):
        # A grid's reference is the judge's own. For a package, nothing rests on a single run.
        is_shown = all(each.failed for each in reruns) and (
            isinstance(inquiry, GridInquiry) or any(alike)
        )
        hints += [*causes, Hint("non-deterministic", NON_DETERMINISTIC)]
        example = Counterexample.of(failing) if is_shown else None
        return Explanation(Finding.NON_DETERMINISTIC, tuple(hints), example)
    oracle.budget.allow(HINT_SECONDS)
    causes = causes or inquiry.behaviour_hints(failing, rng)
    return Explanation(Finding.FOUND, (*causes, *hints), Counterexample.of(failing))


def _smallest_failure(
    oracle: Oracle[Value], space: InputSpace[Value], verdict: Verdict, rng: Random
) -> Trial[Value] | None:
    """Finds and shrinks a failing input, then confirms it under the problem's limits."""
    if verdict in ENDLESS:
        oracle.budget.allow(SEARCH_SECONDS)
        tiny = find_tiny_failure(oracle, space, rng)
        if tiny and (trial := _shrunk(oracle, space, tiny, rng)):
            return trial
        if verdict is Verdict.TLE:
            return None
    oracle.budget.allow(PACKAGE_SEARCH_SECONDS if isinstance(space, TextSpace) else SEARCH_SECONDS)
    preferred = verdict if verdict is Verdict.WA and space.keeps_wrong_answers else None
    found = find_failure(oracle, space, rng, preferred=preferred)
    return found and (_shrunk(oracle, space, found, rng) or found)


def _may_be_slow(verdict: Verdict, failing: Trial[Value] | None) -> bool:
    if failing is None:
        # A queue that keeps growing passes the memory limit on some inputs, and the time on others.
        return verdict in (Verdict.TLE, Verdict.MLE)
    return verdict is Verdict.TLE and failing.verdict not in ENDLESS


def _shrunk(
    oracle: Oracle[Value], space: InputSpace[Value], failing: Trial[Value], rng: Random
) -> Trial[Value] | None:
    """None if the result fails only under tight limits."""
    oracle.budget.allow(SHRINK_SECONDS)
    smaller = shrink(oracle, space, failing, rng)
    if failing.verdict in ENDLESS:
        smaller = oracle.try_answered(smaller.value, smaller.answer)
    return smaller if smaller.verdict not in (Verdict.AC, Verdict.JE) else None


def _run_again(oracle: Oracle[Value], failing: Trial[Value]) -> list[Trial[Value]]:
    times = 4 if failing.run.wall_ms < QUICK_RUN_MS else 1 if failing.verdict in ENDLESS else 2
    return [oracle.try_answered(failing.value, failing.answer) for _ in range(times)]


def failure_signature(trial: Trial[Value]) -> object:
    """What two runs share when they fail alike. A runaway may hit any of the limits first."""
    if trial.verdict in RUNAWAY:
        return RUNAWAY
    return trial.verdict, trial.run.stdout.split() if trial.verdict is Verdict.WA else None


def _too_slow(
    oracle: Oracle[Value],
    space: InputSpace[Value],
    hints: tuple[Hint, ...],
    trial: Trial[Value] | None,
) -> Explanation:
    # A run near the limit may pass the second time. That is slow, not non-deterministic.
    if (
        trial
        and space.may_show(trial.value)
        and oracle.try_answered(trial.value, trial.answer).verdict is Verdict.TLE
    ):
        return Explanation(Finding.FOUND, hints, Counterexample.of(trial))
    return Explanation(Finding.NOT_FOUND, hints)


def hints_from_code(
    sandbox: BackgroundSandbox, subject: Subject, rejection: Rejection, failing: Trial[Value]
) -> list[Hint]:
    if len(rejection.files) > 1 or subject.rules.included_for(subject.build.toolchain.language.id):
        return []
    [source] = rejection.files.values()
    sandbox.give_way()
    return run_hints(
        sandbox.host,
        subject.build,
        source,
        rejection.compile_output,
        failing.input.encode(),
        failing.run,
        failing.verdict,
        subject.limits,
        sandbox.compiler_cache,
    )
