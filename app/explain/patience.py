"""Background runs have low priority, so on a busy host one can starve until its wall limit."""

import os
from dataclasses import replace

from app.domain.limits import Limits
from app.judge.running import Program
from app.sandbox import RunResult, StopReason
from app.settings import usable_cores

MORE_TIME = 4


def run_patiently(program: Program, stdin: bytes, limits: Limits) -> RunResult:
    """Gives such a run a second, longer chance, and holds it to the same processor time."""
    run = program.run(stdin, limits)
    if run.stopped_for is not StopReason.WALL or os.getloadavg()[0] < usable_cores():
        return run
    again = program.run(stdin, replace(limits, time_ms=MORE_TIME * limits.time_ms))
    allowed_ms = program.build.toolchain.language.allowance.apply(limits).time_ms
    return again if again.stopped_for is not StopReason.WALL and again.cpu_ms <= allowed_ms else run
