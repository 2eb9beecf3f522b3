"""Judges one case: runs the program, again if the machine may be to blame, and validates."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial

from app.domain.verdicts import Verdict
from app.judge.failures import diagnose
from app.judge.interacting import interact
from app.judge.running import Program, wall_limit_ms
from app.judge.task import Case, Data, Task
from app.judge.turn import Turn
from app.judge.validating import Ruling, Validators
from app.sandbox import Pipes, Run, RunResult, StopReason

# A run that ends within this share of the limit past it is borderline.
OVERTIME_SHARE = 0.25
RERUNS_OF_A_CASE = 2
# How many reruns of one submission may change nothing.
VAIN_RERUNS = {StopReason.CPU: 4, StopReason.WALL: 1}
# The share of the CPU limit that a probe gets.
PROBE_SHARE = 0.25
# A validator that used this share of the wall-clock limit may be why it ran out.
BUSY_VALIDATOR_SHARE = 0.05
# The wall-clock time that is then added, for each millisecond of the validator's CPU time.
WALL_PER_VALIDATOR_MS = 6


@dataclass(frozen=True)
class Attempt:
    run: RunResult
    ruling: Ruling
    validator_cpu_ms: int = 0


class CaseRunner:
    def __init__(
        self, program: Program, validators: Validators, turn: Turn | None = None, *, reruns: bool
    ) -> None:
        self._turn = turn or Turn()
        self._checkpoint = self._turn.checkpoint
        self._program = program
        self._validators = validators
        self._task: Task = validators.task
        self._cpu_ms = program.cpu_limit_ms(self._task.limits)
        self._overtime_ms = int(self._cpu_ms * OVERTIME_SHARE) if reruns else 0
        self._reruns = reruns
        self._is_probing = False

    def judge(self, case: Case) -> Attempt:
        """The turn may end before any run, so what the runs have shown is in the checkpoint."""
        checkpoint = self._checkpoint
        doubts = checkpoint.doubts.setdefault(case.id, [])
        while True:
            attempt = self._attempt(case)
            if not doubts and self._waited_for_validator(attempt):
                checkpoint.validator_cpu_ms = attempt.validator_cpu_ms
                continue
            if doubts and attempt.ruling.verdict is Verdict.TLE:
                checkpoint.vain_reruns.append(doubts[-1])
            doubt = self._doubt(attempt) if self._reruns else None
            if (
                doubt is None
                or len(doubts) == RERUNS_OF_A_CASE
                or checkpoint.vain_reruns.count(doubt) >= VAIN_RERUNS[doubt]
            ):
                del checkpoint.doubts[case.id]
                return attempt
            doubts.append(doubt)

    @property
    def _extra_wall_ms(self) -> int:
        """The validator's thinking is not the submission's waiting."""
        return WALL_PER_VALIDATOR_MS * self._checkpoint.validator_cpu_ms

    def _doubt(self, attempt: Attempt) -> StopReason | None:
        run = attempt.run
        if attempt.ruling.verdict is not Verdict.TLE:
            return None
        if run.stopped_for is StopReason.CPU:
            return StopReason.CPU if run.cpu_ms <= self._cpu_ms + self._overtime_ms else None
        return StopReason.WALL if run.cpu_ms <= self._cpu_ms else None

    def _waited_for_validator(self, attempt: Attempt) -> bool:
        """In a deadlock, more time does not make the validator do more, which ends the tries."""
        return (
            attempt.validator_cpu_ms > 1.25 * self._checkpoint.validator_cpu_ms
            and attempt.ruling.verdict is Verdict.TLE
            and attempt.run.stopped_for is StopReason.WALL
            and attempt.validator_cpu_ms > BUSY_VALIDATOR_SHARE * wall_limit_ms(self._cpu_ms)
        )

    def _attempt(self, case: Case) -> Attempt:
        while True:
            self._is_probing = self._turn.begin_run()
            attempt = self._run(case)
            if attempt.run.stopped_for in (StopReason.CPU, StopReason.WALL):
                self._turn.note_timeout()
            if not (self._is_probing and attempt.run.stopped_for is StopReason.CPU):
                return attempt

    def _run(self, case: Case) -> Attempt:
        if self._task.rules.interactive:
            return self._interact(case)
        with self._start(case, case.input()) as started:
            run = self._program.finish(started, self._task.limits)
        ruling = self._validators.check(case, run.stdout) if run.succeeded else None
        return Attempt(run, self._final(run, ruling))

    def _interact(self, case: Case) -> Attempt:
        attempt = self._converse(case, lambda run: run.succeeded)
        rejected = attempt.run.succeeded and attempt.ruling.verdict is Verdict.WA
        if rejected and self._failure(attempt.run):
            # A thread's crash may have caused the rejection, or followed from it. Taking the
            # crash for a failure from the start tells which.
            return self._converse(case, lambda run: not self._failure(run))
        return attempt

    def _converse(self, case: Case, ended_well: Callable[[RunResult], bool]) -> Attempt:
        validator = self._validators.programs[0]
        ruling_of = partial(self._validators.ruling_of, validator, case)
        ended, said = interact(
            lambda pipes: self._start(case, pipes),
            validator,
            self._validators.arguments(validator, case),
            wall_limit_ms(self._cpu_ms) + self._extra_wall_ms,
            ended_well,
            lambda said: ruling_of(said).earns_something,
        )
        run = self._program.finish(ended, self._task.limits)
        ruling = None if said.interrupted else ruling_of(said)
        if ruling and ruling.verdict is Verdict.AC and run.succeeded:
            ruling = self._validators.check_after_interaction(case, ruling)
        if ruling is None or ruling.earns_something:
            ruling = self._final(run, ruling if run.succeeded else None)
        return Attempt(run, ruling, said.cpu_ms)

    def _start(self, case: Case, stdin: Data | Pipes) -> AbstractContextManager[Run]:
        rules = self._task.rules.of_case(case.name)
        cut_ms = int(self._cpu_ms * (1 - PROBE_SHARE))
        return self._program.start(
            stdin,
            self._task.limits,
            args=rules.args,
            files={name: self._task.fetch(sha256) for name, sha256 in rules.files.items()},
            overtime_ms=-cut_ms if self._is_probing else self._overtime_ms,
            extra_wall_ms=self._extra_wall_ms,
        )

    def _final(self, run: RunResult, on_output: Ruling | None) -> Ruling:
        """`on_output` is None for a run that failed. A thread's crash explains a wrong output."""
        if on_output and on_output.verdict is not Verdict.WA:
            return on_output
        ruling = self._failure(run) or on_output
        if ruling is None:
            raise AssertionError("Only the output of a run that failed goes unchecked.")
        return ruling

    def _failure(self, run: RunResult) -> Ruling | None:
        failure = diagnose(run, self._program.build.toolchain.language, self._task.limits)
        return Ruling(failure.verdict, failure.message) if failure else None
