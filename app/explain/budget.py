"""Where background work runs, and how much of it one phase may do."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from app.judge.compiler_cache import CompilerCache
from app.sandbox import RunResult, SandboxHost


@dataclass(frozen=True)
class BackgroundSandbox:
    host: SandboxHost
    # Called before each run. Returns when live judging can spare the processor.
    give_way: Callable[[], None] = lambda: None
    # For builds with sanitizers, which otherwise take longer than the whole search.
    compiler_cache: CompilerCache | None = None


class Budget:
    """Counts seconds of work, not of the clock, so a busy host finds no less."""

    def __init__(self) -> None:
        self._program_seconds = 0.0
        self._deadline = 0.0

    def allow(self, seconds: float) -> None:
        """Starts the next phase."""
        self._deadline = self._spent() + seconds

    def charge(self, run: RunResult) -> None:
        # A program that sleeps must use the budget up too.
        self._program_seconds += max(run.cpu_ms, run.wall_ms / 3) / 1000

    @property
    def has_time(self) -> bool:
        return self._spent() < self._deadline

    def _spent(self) -> float:
        return time.thread_time() + self._program_seconds
