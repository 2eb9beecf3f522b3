"""Runs the next cases of a submission on cores that would be idle, each in a sandbox of its own.

Results are still handed out in order, so the verdict and the score are those of running one by one.
"""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager

from app.judge.case_runner import Attempt, CaseRunner
from app.judge.compiling import Build
from app.judge.running import open_program
from app.judge.task import Case
from app.judge.validating import Validators
from app.sandbox import Sandbox, SandboxHost

# Gives True and holds a core while it is open, or gives False.
SpareCore = Callable[[], AbstractContextManager[bool]]

MAX_HELPERS = 3
# Bounds the outputs that are held in memory, and the work that an early stop throws away.
MAX_CASES_AHEAD = 4

log = logging.getLogger(__name__)


class Lookahead:
    def __init__(
        self, judge_here: Callable[[Case], Attempt], cases: Sequence[Case], spare_core: SpareCore
    ) -> None:
        self._judge_here, self._cases, self._spare_core = judge_here, cases, spare_core
        self._positions = {case.id: position for position, case in enumerate(cases)}
        self._changed = threading.Condition()
        # The position that `judge` was last asked for.
        self._wanted = 0
        self._taken: set[int] = set()
        self._attempts: dict[int, Attempt] = {}
        self._sandboxes: set[Sandbox] = set()
        self._over = False

    @contextmanager
    def helping(self, host: SandboxHost, build: Build, validators: Validators) -> Iterator[None]:
        helpers = [
            threading.Thread(target=self._help, args=(host, build, validators), daemon=True)
            for _ in range(self._count_spare_cores(min(MAX_HELPERS, len(self._cases) - 1)))
        ]
        for helper in helpers:
            helper.start()
        try:
            yield
        finally:
            with self._changed:
                self._over = True
                for sandbox in self._sandboxes:
                    sandbox.abort()
                self._changed.notify_all()
            for helper in helpers:
                helper.join()

    def judge(self, case: Case) -> Attempt:
        """To be called for the cases in their order."""
        with self._changed:
            wanted = self._wanted = self._positions[case.id]
            self._changed.notify_all()
        while (position := self._take(unless=lambda: wanted in self._attempts)) is not None:
            self._finish(position, self._judge_here(self._cases[position]))
        return self._attempts.pop(wanted)

    def _count_spare_cores(self, most: int) -> int:
        if most <= 0:
            return 0
        with self._spare_core() as lent:
            return 1 + self._count_spare_cores(most - 1) if lent else 0

    def _help(self, host: SandboxHost, build: Build, validators: Validators) -> None:
        try:
            with open_program(host, build) as program, self._abortable(program.sandbox):
                runner = CaseRunner(program, validators, reruns=True)
                while self._help_once(runner):
                    pass
        except Exception as error:
            # The case goes back to `judge`, which meets the fault itself if it lasts.
            if not self._over:
                log.warning("A second sandbox failed: %s", error)

    def _help_once(self, runner: CaseRunner) -> bool:
        position = self._take(unless=lambda: self._over)
        if position is None:
            return False
        attempt = None
        try:
            with self._spare_core() as lent:
                attempt = runner.judge(self._cases[position]) if lent else None
        finally:
            self._finish(position, attempt)
        return attempt is not None

    @contextmanager
    def _abortable(self, sandbox: Sandbox) -> Iterator[None]:
        with self._changed:
            self._sandboxes.add(sandbox)
        try:
            yield
        finally:
            with self._changed:
                self._sandboxes.remove(sandbox)

    def _take(self, unless: Callable[[], bool]) -> int | None:
        with self._changed:
            while not unless():
                if (position := self._next_free()) is not None:
                    self._taken.add(position)
                    return position
                self._changed.wait()
        return None

    def _next_free(self) -> int | None:
        visibility = self._cases[self._wanted].visibility
        for position, case in enumerate(
            self._cases[self._wanted : self._wanted + 1 + MAX_CASES_AHEAD], self._wanted
        ):
            # Side by side, a run on a hidden case could signal to one whose output is shown.
            if case.visibility is visibility and position not in self._taken:
                return position
        return None

    def _finish(self, position: int, attempt: Attempt | None) -> None:
        with self._changed:
            if attempt is None:
                self._taken.remove(position)
            else:
                self._attempts[position] = attempt
            self._changed.notify_all()
