"""Runs one program on maps of our choosing, and keeps count of what that costs."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache

from app.domain.grid import GridMap
from app.domain.limits import KIB, Limits
from app.domain.verdicts import Verdict
from app.domain.wording import Wording
from app.explain.fresh_maps import pack
from app.explain.patience import run_patiently
from app.explain.withheld import Withheld
from app.judge.checking import Checker
from app.judge.compiling import Build
from app.judge.grading import assess
from app.judge.running import Program, open_program
from app.problems.folder import GridProblem
from app.sandbox import RunResult, SandboxHost

HASTY_BASE_MS = 40


@dataclass(frozen=True)
class Workshop:
    """Where background work runs."""

    host: SandboxHost
    # Called before each run. Returns when live judging can spare the processor.
    give_way: Callable[[], None] = lambda: None


@dataclass(frozen=True)
class Subject:
    """A program and the terms that it was judged on. Nothing here comes from a hidden case."""

    problem: GridProblem
    build: Build
    limits: Limits
    checker: Checker
    withheld: Withheld = field(default_factory=Withheld)


@dataclass(frozen=True)
class Trial:
    maps: tuple[GridMap, ...]
    input: str
    answers: tuple[str, ...]
    run: RunResult
    verdict: Verdict
    message: Wording | None

    @property
    def failed(self) -> bool:
        return self.verdict is not Verdict.AC

    @property
    def expected(self) -> str:
        return "".join(f"{answer}\n" for answer in self.answers)

    @property
    def cells(self) -> int:
        return sum(grid.area for grid in self.maps)

    def printed_answers(self) -> list[str]:
        """The output, cut into what it says for each map as well as that can be told."""
        text = self.run.stdout[: 256 * KIB].decode(errors="replace")
        if len(tokens := text.split()) == len(self.maps):
            return tokens
        return [" ".join(line.split()) for line in text.splitlines() if line.strip()]

    def suspects(self) -> list[int]:
        """The maps that the output points at, by index."""
        printed = self.printed_answers()
        if self.verdict is Verdict.WA and len(printed) == len(self.maps):
            return [i for i, answer in enumerate(self.answers) if printed[i] != answer]
        # It stopped early, after answering everything before.
        if 0 < len(printed) < len(self.maps) and tuple(printed) == self.answers[: len(printed)]:
            return [len(printed)]
        return []


class Lab:
    def __init__(self, workshop: Workshop, subject: Subject, program: Program) -> None:
        self.problem = subject.problem
        self.subject = subject
        self._workshop = workshop
        self._program = program
        self._answer = lru_cache(maxsize=4096)(subject.problem.solve)
        self.effort = lru_cache(maxsize=4096)(subject.problem.effort)
        self._program_seconds = 0.0
        self._deadline = 0.0

    def allow(self, seconds: float) -> None:
        """Starts the next phase's budget. It counts work, so a busy host finds no less."""
        self._deadline = self._spent() + seconds

    @property
    def has_time(self) -> bool:
        return self._spent() < self._deadline

    def may_show(self, maps: Sequence[GridMap]) -> bool:
        return not self.subject.withheld.holds_input(self.problem.map_format, maps)

    def pack(self, maps: Iterable[GridMap], share: float = 1) -> Iterator[list[GridMap]]:
        """Inputs for trials, without any map that is withheld or that a generator got wrong."""
        map_format, withheld = self.problem.map_format, self.subject.withheld
        usable = (
            grid
            for grid in maps
            if map_format.allows(grid) and not withheld.holds_map(map_format, grid)
        )
        return pack(usable, self.effort, share)

    def try_maps(self, maps: Sequence[GridMap], *, hasty: bool = False) -> Trial:
        """A hasty trial has tight limits: it finds endless loops cheaply, but proves nothing."""
        self._workshop.give_way()
        answers = tuple(map(self._answer, maps))
        text, expected = self.problem.map_format.write(maps), "\n".join(answers).encode()
        if hasty:
            limits = self._hasty_limits(maps, len(expected))
            run = self._program.run(text.encode(), limits)
        else:
            limits = self.subject.limits
            run = run_patiently(self._program, text.encode(), limits)
        # A program that sleeps must use the budget up too.
        self._program_seconds += max(run.cpu_ms, run.wall_ms / 3) / 1000
        failure = assess(self._program, run, expected, limits, self.subject.checker)
        verdict, message = (failure.verdict, failure.message) if failure else (Verdict.AC, None)
        return Trial(tuple(maps), text, answers, run, verdict, message)

    def _hasty_limits(self, maps: Sequence[GridMap], expected_bytes: int) -> Limits:
        real = self.subject.limits
        time_ms = HASTY_BASE_MS + real.time_ms * sum(map(self.effort, maps)) / 4
        return replace(
            real,
            time_ms=int(min(real.time_ms, time_ms)),
            output_kb=min(real.output_kb, 16 + 16 * expected_bytes // KIB),
        )

    def _spent(self) -> float:
        return time.thread_time() + self._program_seconds


@contextmanager
def open_lab(workshop: Workshop, subject: Subject) -> Iterator[Lab]:
    """In a new sandbox, which has never held a hidden input."""
    with open_program(workshop.host, subject.build) as program:
        yield Lab(workshop, subject, program)
