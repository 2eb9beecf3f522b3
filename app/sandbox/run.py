"""A program that has been started and not yet waited for."""

import os
import signal
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from app.domain.wording import say
from app.sandbox.files import read_output
from app.sandbox.launcher_link import LauncherLink
from app.sandbox.process import RunLimits, RunResult, SandboxError, StopReason


@dataclass(frozen=True)
class Pipes:
    """Joins a program to a partner. The caller owns both descriptors."""

    incoming: int
    outgoing: int
    # Whether the output is kept and held to its limit on the way. If not, the partner sees the
    # end of its input as soon as the program closes its output.
    relayed: bool


@dataclass
class Run:
    link: LauncherLink
    limits: RunLimits
    stdout: int
    stderr: int
    note_files_left: Callable[[], None]
    result: RunResult | None = None
    _asked_to_stop: bool = False

    def fileno(self) -> int:
        """Becomes readable when the program has ended."""
        return self.link.fileno()

    def stop(self, *, when_idle: bool = False) -> None:
        """With `when_idle`, only once all its threads wait for something."""
        if self.result is None:
            self._asked_to_stop = True
            self.link.send(b"i" if when_idle else b"k")

    def wait(self) -> RunResult:
        if self.result is None:
            report = self.link.receive(self.limits.wall_ms / 1000)
            if report["files_left"]:
                self.note_files_left()
            self.result = self._result(report)
            if report["killed_from_outside"]:
                cause = say("The program was sent a signal from outside its sandbox.")
                raise SandboxError("killed-from-outside", cause)
        return self.result

    def _result(self, report: dict[str, Any]) -> RunResult:
        stopped_for = StopReason(report["stopped_for"]) if report["stopped_for"] else None
        was_killed = report["signal"] == signal.SIGKILL and stopped_for is None
        return RunResult(
            stopped_for=stopped_for,
            exit_code=report["exit_code"],
            signal=report["signal"],
            cpu_ms=-(-report["cpu_us"] // 1000),
            wall_ms=-(-report["wall_us"] // 1000),
            peak_kb=report["peak_kb"],
            allocation_refused=bool(report["allocation_refused"]),
            stack_overflow=bool(report["stack_overflow"]),
            null_pointer=bool(report["null_pointer"]),
            stdout=read_output(self.stdout, self.limits.stdout_bytes),
            stderr=read_output(self.stderr, self.limits.stderr_bytes),
            interrupted=self._asked_to_stop and was_killed,
            relayed_bytes=report["relayed_bytes"],
            forked=bool(report["forked"]),
        )


def open_pipe() -> tuple[int, int]:
    """The ends to read and to write."""
    ends = os.pipe()
    # A program of another user may open it again as /dev/stdin.
    os.fchmod(ends[0], 0o666)
    return ends
