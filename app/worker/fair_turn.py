"""Decides when a judging pauses, so that its slot goes to a job that has used less time."""

import math
import time
from collections.abc import Callable

from app.jobs.queue import FIRST_PRIORITY, LAST_PRIORITY
from app.judge.turn import Checkpoint, Turn
from app.worker import watchdog

TURN_SECONDS = 2.0
# Spares a judging of many small cases a look at the queue for each.
LOOK_SECONDS = 0.2
# Behind a student's second submission, which may well be the mended program.
PAUSED_PRIORITY = FIRST_PRIORITY + 2


class TurnOverError(Exception):
    """The judging is to wait in the queue again, and go on from its checkpoint."""


class FairTurn(Turn):
    def __init__(
        self, checkpoint: Checkpoint, waits_ahead_of: Callable[[int], bool], *, is_rejudge: bool
    ) -> None:
        """`waits_ahead_of` says whether a job with a lower priority than this one waits."""
        super().__init__(checkpoint)
        self._waits_ahead_of, self._is_rejudge = waits_ahead_of, is_rejudge
        self._began, self._ends = time.monotonic(), math.inf
        self._last_run_began: float | None = None

    @property
    def priority(self) -> int:
        """With which it would wait again: one more for each doubling of its time."""
        if self._is_rejudge:
            return LAST_PRIORITY
        return PAUSED_PRIORITY + int(math.log2(1 + self.checkpoint.seconds))

    def begin_run(self) -> bool:
        """Raises `TurnOverError`, but never before a turn's first run."""
        watchdog.sign_of_life()
        moment = time.monotonic()
        previous, self._last_run_began = self._last_run_began, moment
        if previous is None:
            # Another worker would compile again, which must not take most of the time.
            self._ends = moment + max(TURN_SECONDS, moment - self._began)
            return not self.checkpoint.seconds and self._waits_ahead_of(self.priority)
        self.checkpoint.seconds += moment - previous
        if moment >= self._ends:
            self._ends = moment + LOOK_SECONDS
            if self._waits_ahead_of(self.priority):
                raise TurnOverError
        return False

    def note_timeout(self) -> None:
        self._ends = -math.inf
