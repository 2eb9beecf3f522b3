"""Background runs have low priority, so on a busy host one can starve until its wall limit."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from app.domain.limits import Limits
from app.judge.case_runner import Attempt, CaseRunner
from app.judge.running import Program
from app.judge.task import Case
from app.judge.validating import Validators
from app.sandbox import RunResult, StopReason
from app.settings import usable_cores

Result = TypeVar("Result")

MORE_TIME = 4


def judge_patiently(
    program: Program, validators: Validators, case: Case, limits: Limits
) -> Attempt:
    """Judges one case with the ordinary case runner, under these limits."""

    def judge(allowed: Limits) -> Attempt:
        own = replace(validators, task=replace(validators.task, limits=allowed))
        return CaseRunner(program, own, reruns=False).judge(case)

    return _patiently(program, limits, judge, lambda attempt: attempt.run)


def run_patiently(
    program: Program, stdin: bytes, limits: Limits, args: Sequence[str] = ()
) -> RunResult:
    return _patiently(program, limits, partial(program.run, stdin, args=args), lambda run: run)


def _patiently(
    program: Program,
    limits: Limits,
    attempt: Callable[[Limits], Result],
    run_of: Callable[[Result], RunResult],
) -> Result:
    """Gives a starved run a second, longer chance, and holds it to the same processor time."""
    first = attempt(limits)
    if run_of(first).stopped_for is not StopReason.WALL or os.getloadavg()[0] < usable_cores():
        return first
    again = attempt(replace(limits, time_ms=MORE_TIME * limits.time_ms))
    run = run_of(again)
    in_time = run.stopped_for is not StopReason.WALL and run.cpu_ms <= program.cpu_limit_ms(limits)
    return again if in_time else first
