"""Sets a program up to be tried on a problem's inputs, with the hints that its kind allows."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random
from typing import Any, Generic

from app.domain.hints import Hint
from app.domain.verdicts import Verdict
from app.domain.wording import say
from app.explain import output_hints
from app.explain.behaviour import behaviour_hints, probe_maps
from app.explain.budget import BackgroundSandbox, Budget
from app.explain.format_hints import format_hints
from app.explain.fresh_maps import SMALL_CELLS
from app.explain.grid_space import GridSpace, Maps
from app.explain.growth import growth_hint
from app.explain.jury import PackageJury, open_jury
from app.explain.lab import Lab
from app.explain.lab import Trial as MapTrial
from app.explain.oracle import Answer, Oracle, Trial, Value
from app.explain.search import find_failure
from app.explain.setup import Disagreement, InputSetup
from app.explain.slowness import find_slowness
from app.explain.space import InputSpace
from app.explain.subject import Subject
from app.explain.text_space import TextSpace
from app.judge.checking import TokenChecker
from app.judge.running import open_program
from app.judge.validating import open_validators
from app.problems.folder import GridProblem

RUNAWAY = (Verdict.TLE, Verdict.OLE, Verdict.MLE)
FORMAT_PROBES = 8
# Of an input on which no approach is slow, if its numbers are small too.
SMALL_TOKENS = 12
# Small steps first, where exponential time takes off.
GROWING_SIZES = (*range(2, 32, 2), 36, 42, 50, *(2**power for power in range(6, 19)))
NUMERAL = re.compile(r"-?[0-9]{1,19}(\.[0-9]+)?")
ENDLESS_OUTPUT = say("On this input your program never stops printing.")


@dataclass
class Inquiry(ABC, Generic[Value]):
    oracle: Oracle[Value]
    # None if the problem has no inputs to try but its samples.
    space: InputSpace[Value] | None

    @abstractmethod
    def slowness(self, rng: Random) -> tuple[Hint | None, Trial[Value] | None]:
        """For a program that is too slow: perhaps a hint, and perhaps an input that shows it."""

    @abstractmethod
    def behaviour_hints(self, failing: Trial[Value], rng: Random) -> list[Hint]:
        """From what the program does on this input and on others, whatever its source says."""

    def failed_sample(self) -> Trial[Value] | None:
        return None

    @property
    def disagreements(self) -> Sequence[Disagreement]:
        return ()


@dataclass
class GridInquiry(Inquiry[Maps]):
    lab: Lab

    def slowness(self, rng: Random) -> tuple[Hint | None, Trial[Maps] | None]:
        found = find_slowness(self.lab, rng)
        return (found.hint, found.trial) if found else (None, None)

    def behaviour_hints(self, failing: Trial[Maps], rng: Random) -> list[Hint]:
        lab, trial = self.lab, MapTrial(**vars(failing))
        if trial.verdict in RUNAWAY:
            return output_hints.runaway_hints(lab, trial) if trial.cells <= SMALL_CELLS else []
        if trial.verdict is not Verdict.WA:
            return []
        probe = lab.try_maps(probe_maps(lab, trial, rng))
        return (
            behaviour_hints(lab, probe, trial, rng)
            or output_hints.format_hints(lab, probe)
            or output_hints.carry_over_hints(lab, trial)
        )


@dataclass
class PackageInquiry(Inquiry[str]):
    space: TextSpace | None
    jury: PackageJury
    subject: Subject

    @property
    def disagreements(self) -> Sequence[Disagreement]:
        return self.jury.disagreements

    def failed_sample(self) -> Trial[str] | None:
        trials = self._trials([Answer(**dict(each)) for each in self.subject.samples])
        return next((each for each in trials if each.failed), None)

    def slowness(self, rng: Random) -> tuple[Hint | None, Trial[str] | None]:
        """Times the program and the reference on ever larger inputs."""
        own: list[tuple[int, int]] = []
        reference: list[tuple[int, int]] = []
        too_slow = None
        for items, answer in self._growing_inputs(rng):
            trial = self.oracle.try_answered(answer.input, answer)
            if trial.verdict in (Verdict.AC, Verdict.TLE):
                own.append((items, trial.run.cpu_ms))
                reference.append((items, answer.reference_ms))
            if trial.failed:
                too_slow = trial if trial.verdict is Verdict.TLE else None
                break
        hint = growth_hint(own, reference, cut_off=too_slow is not None)
        if too_slow is None and self.space:
            found = find_failure(self.oracle, self.space, rng, timeouts_count=True)
            too_slow = found if found and found.verdict is Verdict.TLE else None
        # A valid input can be harder than any test, even for a right program.
        spare_ms = self.subject.limits.time_ms / 2
        if too_slow and too_slow.answer.reference_ms <= spare_ms:
            return hint, too_slow if self.jury.vouches_for(too_slow.answer) else None
        return hint, None

    def _growing_inputs(self, rng: Random) -> Iterator[tuple[int, Answer]]:
        """Each with its number of items: a number is one, and so is each letter of a word."""
        before = 0
        for size in GROWING_SIZES:
            if not (self.space and self.oracle.budget.has_time):
                break
            text = self.space.generate(rng, size, largest=True) or ""
            items = sum(1 if NUMERAL.fullmatch(each) else len(each) for each in text.split())
            is_usable = items > 1.05 * before and self.jury.group_of(text)
            if is_usable and (answer := self.jury.answer(text)):
                before = items
                yield items, answer

    def behaviour_hints(self, failing: Trial[str], rng: Random) -> list[Hint]:
        if failing.verdict is Verdict.WA and not self.subject.rules.validators:
            known = [*self.subject.samples, *self.jury.setup.pool[::-4]]
            others = self._trials([Answer(**dict(each)) for each in known[:FORMAT_PROBES]])
            ended = [failing, *(each for each in others if each.run.succeeded)]
            arguments = self.subject.rules.validator_args_of(failing.answer.like_case)
            return format_hints(
                [(each.expected, each.run.stdout.decode(errors="replace")) for each in ended],
                TokenChecker.from_arguments(arguments),
            )
        tokens = failing.input.split()
        is_small = len(tokens) <= SMALL_TOKENS and all(len(each) <= 2 for each in tokens)
        if failing.verdict is Verdict.OLE and is_small:
            return [Hint("endless-output", ENDLESS_OUTPUT)]
        if failing.verdict is Verdict.MLE and is_small:
            return [output_hints.MEMORY_HINT]
        if failing.verdict is Verdict.TLE and all(len(each) == 1 for each in tokens) and is_small:
            return [Hint("endless-loop", output_hints.ENDLESS_LOOP)]
        return []

    def _trials(self, answers: Sequence[Answer]) -> Iterator[Trial[str]]:
        for answer in answers:
            if self.oracle.budget.has_time:
                trial = self.oracle.try_answered(answer.input, answer)
                if trial.verdict is not Verdict.JE:
                    yield trial


@contextmanager
def open_inquiry(sandbox: BackgroundSandbox, subject: Subject) -> Iterator[Inquiry[Any]]:
    """In a new sandbox, which has never held a hidden input."""
    budget, problem = Budget(), subject.problem
    with (
        open_program(sandbox.host, subject.build) as program,
        open_validators(sandbox.host, subject.task) as validators,
    ):
        if isinstance(problem, GridProblem):
            maps = GridSpace(problem, subject.withheld)
            oracle = Oracle(sandbox, budget, maps, program, validators)
            yield GridInquiry(oracle, maps, Lab(oracle, maps))
            return
        with open_jury(sandbox, budget, validators, problem or InputSetup()) as jury:
            samples = [each.input for each in subject.samples]
            space = TextSpace(jury, samples, subject.withheld) if problem else None
            yield PackageInquiry(
                Oracle(sandbox, budget, jury, program, validators), space, jury, subject
            )
