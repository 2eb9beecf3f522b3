"""Tells whether programs fail alike: on the common inputs, then on one group's own inputs."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Any

from app.domain.limits import KIB
from app.domain.verdicts import Verdict
from app.explain.budget import BackgroundSandbox
from app.explain.common_inputs import MOST_CHARACTERS, CommonInputs
from app.explain.explaining import Rejection, hints_from_code
from app.explain.explanation import Counterexample
from app.explain.inquiry import RUNAWAY, GridInquiry, Inquiry, PackageInquiry, open_inquiry
from app.explain.oracle import Answer, Trial
from app.explain.outcomes import MUTE, outcome_of
from app.explain.subject import Subject
from app.judge.rules import Plain

# Seconds of work.
SIGNATURE_SECONDS = 12
MATCH_SECONDS = 8
NEIGHBOUR_SECONDS = FRESH_SECONDS = 1
NEIGHBOURS, FRESH_FAILURES, FRESH_INPUTS = 8, 6, 150
MOST_EXAMPLE_CHARACTERS = 256 * KIB
# On a longer input, programs run out of time for unrelated reasons.
MOST_HANGING_CHARACTERS = 60


class Probe(Plain):
    answer: Answer
    outcome: str


class Pattern(Plain):
    """What a group's first program does on inputs that were picked to show its mistake."""

    # The first is its counterexample.
    probes: tuple[Probe, ...]
    # The codes of the hints about a crash on that.
    crash: tuple[str, ...] = ()


@dataclass(frozen=True)
class Candidate:
    group_id: int
    pattern: Pattern
    # True if the problem may have changed since, so that the failure may be none any more.
    is_in_doubt: bool


@dataclass(frozen=True)
class Match:
    group_id: int | None = None
    # False if time ran out before every candidate was ruled out.
    is_certain: bool = True


@dataclass(frozen=True)
class NewGroup:
    pattern: Pattern
    counterexample: Counterexample


def signature_of(sandbox: BackgroundSandbox, subject: Subject, common: CommonInputs) -> str | None:
    """A hash of the outcomes. None if they say nothing of the mistake, or take too long."""
    with open_inquiry(sandbox, subject) as inquiry:
        inquiry.oracle.budget.allow(SIGNATURE_SECONDS)
        outcomes = [outcome_of(subject, each) for each in _trials(inquiry, common.answers)]
    if len(outcomes) < len(common.answers) or MUTE.issuperset(outcomes):
        return None
    return hashlib.sha256(" ".join(outcomes).encode()).hexdigest()


def find_match(
    sandbox: BackgroundSandbox,
    subject: Subject,
    rejection: Rejection,
    candidates: Sequence[Candidate],
) -> Match:
    """The first candidate whose pattern the program repeats in full."""
    with open_inquiry(sandbox, subject) as inquiry:
        inquiry.oracle.budget.allow(MATCH_SECONDS)
        for candidate in candidates:
            pattern = candidate.pattern
            trials = _repeating(inquiry, subject, pattern.probes)
            if (
                trials
                and _crash_codes(sandbox, subject, rejection, trials[0]) == pattern.crash
                and (not candidate.is_in_doubt or _failure_on(inquiry, trials[0].input))
            ):
                return Match(candidate.group_id)
            if not inquiry.oracle.budget.has_time:
                return Match(is_certain=False)
    return Match()


def describe_failure(
    sandbox: BackgroundSandbox, subject: Subject, rejection: Rejection, example: str, seed: int
) -> NewGroup | None:
    """From the input of a counterexample. None if no other program could be known to share it."""
    if len(example) > MOST_EXAMPLE_CHARACTERS:
        return None
    rng = Random(seed)
    with open_inquiry(sandbox, subject) as inquiry:
        failing = _failure_on(inquiry, example)
        if not failing or (failing.verdict in RUNAWAY and len(example) > MOST_HANGING_CHARACTERS):
            return None
        assert inquiry.space
        inquiry.oracle.budget.allow(NEIGHBOUR_SECONDS)
        near = list(_valid_trials(inquiry, _neighbours(inquiry, failing, rng)))
        inquiry.oracle.budget.allow(FRESH_SECONDS)
        fresh = islice(inquiry.space.fresh(rng), FRESH_INPUTS)
        far = islice(_valid_trials(inquiry, fresh, only_failures=True), FRESH_FAILURES)
        trials = {each.input: each for each in [failing, *near, *far]}.values()
        probes = tuple(Probe(answer=it.answer, outcome=outcome_of(subject, it)) for it in trials)
        inquiry.oracle.budget.allow(MATCH_SECONDS)
        if not _repeating(inquiry, subject, probes):
            return None
    crash = _crash_codes(sandbox, subject, rejection, failing)
    return NewGroup(Pattern(probes=probes, crash=crash), Counterexample.of(failing))


def _trials(inquiry: Inquiry[Any], answers: Iterable[Answer]) -> Iterator[Trial[Any]]:
    """Ends early with the budget or at a judge error. Only the first hang gets the whole limit."""
    has_hung = False
    for answer in answers:
        if not inquiry.oracle.budget.has_time:
            return
        trial = inquiry.oracle.try_answered(None, answer, tight_limits=has_hung)
        if trial.verdict is Verdict.JE:
            return
        has_hung |= trial.verdict in RUNAWAY
        yield trial


def _repeating(
    inquiry: Inquiry[Any], subject: Subject, probes: Sequence[Probe]
) -> list[Trial[Any]] | None:
    """The program's trials, if it has the same outcome on every probe."""
    trials = []
    for probe in probes:
        trial = next(_trials(inquiry, [probe.answer]), None)
        if trial is None or outcome_of(subject, trial) != probe.outcome:
            return None
        trials.append(trial)
    return trials


def _failure_on(inquiry: Inquiry[Any], text: str) -> Trial[Any] | None:
    """By today's validators and reference."""
    value: object = text
    if isinstance(inquiry, GridInquiry):
        value = tuple(inquiry.lab.problem.map_format.read(text))
    trial = inquiry.oracle.try_input(value)
    return trial if trial and trial.failed else None


def _neighbours(inquiry: Inquiry[Any], failing: Trial[Any], rng: Random) -> Iterator[Any]:
    """Inputs on both sides of the line at which the program starts to fail."""
    assert inquiry.space
    if len(failing.input) > MOST_CHARACTERS:
        return
    yield from islice(_simpler(inquiry, failing, rng), NEIGHBOURS)
    jury = inquiry.jury if isinstance(inquiry, PackageInquiry) else None
    # Beside a generator, only a validator can vouch for what the model makes.
    if jury and (model := jury.model) and (jury.setup.validators or not jury.setup.generator):
        yield from filter(None, (model.mutate(failing.input, rng) for _ in range(NEIGHBOURS)))


def _simpler(inquiry: Inquiry[Any], failing: Trial[Any], rng: Random) -> Iterator[Any]:
    """The mildest candidates of each shrinking pass."""
    assert inquiry.space
    step = 0
    while (batches := inquiry.space.simpler(failing, step, rng)) is not None:
        yield from [batch[-1] for batch in islice(batches, 4 * NEIGHBOURS)][-2:]
        step += 1


def _valid_trials(
    inquiry: Inquiry[Any], values: Iterable[Any], *, only_failures: bool = False
) -> Iterator[Trial[Any]]:
    """Leaves out what is long, secret or slow."""
    assert inquiry.space
    for value in values:
        if not inquiry.oracle.budget.has_time:
            return
        trial = inquiry.space.may_show(value) and inquiry.oracle.try_input(value)
        if not trial or trial.verdict in RUNAWAY or len(trial.input) > MOST_CHARACTERS:
            continue
        # The oracle has validated the input only if the program failed on it.
        if trial.failed or (not only_failures and _is_valid(inquiry, trial.answer)):
            yield trial


def _is_valid(inquiry: Inquiry[Any], answer: Answer) -> bool:
    return not isinstance(inquiry, PackageInquiry) or inquiry.jury.vouches_for(answer)


def _crash_codes(
    sandbox: BackgroundSandbox, subject: Subject, rejection: Rejection, trial: Trial[Any]
) -> tuple[str, ...]:
    """Tells a division by zero from a bad index, say, in any language."""
    is_crash = trial.verdict is Verdict.RE
    hints = hints_from_code(sandbox, subject, rejection, trial) if is_crash else []
    return tuple(hint.code for hint in hints)
