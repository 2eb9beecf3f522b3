"""Shares this process's slots, so that long judgings cannot keep a first submission waiting.

Between two runs, a judging whose turn is over steps aside: it keeps its sandbox and its results,
runs nothing, and gets the next slot that comes free.
"""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from app.jobs.queue import Job

TURN_SECONDS = 2.0
# How long a slot stays empty for the job that waited, which another worker may have taken.
OFFER_SECONDS = 1.0
# Spares a judging of many small cases a look at the queue for each.
LOOK_SECONDS = 0.2
# Each holds a few threads and an idle sandbox.
MOST_ASIDE_PER_SLOT = 2


@dataclass(eq=False)
class _Holder:
    job: Job
    turn_ends: float = math.inf


class Places:
    def __init__(
        self,
        slots: int,
        newcomer_waits: Callable[[], bool],
        take_extra_jobs: Callable[[int], None],
        turn_seconds: float = TURN_SECONDS,
    ) -> None:
        """`take_extra_jobs` is told how many jobs are here without a slot."""
        self._slots, self._turn_seconds = slots, turn_seconds
        self._newcomer_waits, self._take_extra_jobs = newcomer_waits, take_extra_jobs
        self._changed = threading.Condition()
        self._running: list[_Holder] = []
        # The longest there first.
        self._aside: list[_Holder] = []
        self._extra_jobs = 0
        # Until then, one slot is kept for a job that is still in the queue.
        self._offer_ends = -math.inf

    @contextmanager
    def holding(self, job: Job) -> Iterator[None]:
        holder = _Holder(job)
        try:
            with self._changed:
                self._offer_ends = -math.inf
                self._aside.insert(0, holder)
                self._wait_for_slot(holder)
            yield
        finally:
            with self._changed:
                (self._running if holder in self._running else self._aside).remove(holder)
                self._hand_out()

    def give_way(self, job: Job) -> None:
        """Returns once the job may start its next run."""
        with self._changed:
            holder = next((each for each in self._running if each.job == job), None)
        if holder is None or time.monotonic() < holder.turn_ends:
            return
        holder.turn_ends = time.monotonic() + LOOK_SECONDS
        is_wanted = self._newcomer_waits()
        with self._changed:
            if holder not in self._running:
                return
            has_room = len(self._aside) < MOST_ASIDE_PER_SLOT * self._slots
            if is_wanted and has_room and not self._is_offering():
                self._offer_ends = time.monotonic() + OFFER_SECONDS
            elif not self._aside:
                return
            self._running.remove(holder)
            self._aside.append(holder)
            self._wait_for_slot(holder)

    def _wait_for_slot(self, holder: _Holder) -> None:
        self._hand_out()
        while holder in self._aside:
            self._changed.wait(OFFER_SECONDS / 4)
            self._hand_out()

    def _is_offering(self) -> bool:
        return time.monotonic() < self._offer_ends

    def _hand_out(self) -> None:
        free = max(0, self._slots - len(self._running) - self._is_offering())
        for holder in self._aside[:free]:
            self._aside.remove(holder)
            self._running.append(holder)
            holder.turn_ends = time.monotonic() + self._turn_seconds
            self._changed.notify_all()
        if self._extra_jobs != len(self._aside):
            self._extra_jobs = len(self._aside)
            self._take_extra_jobs(self._extra_jobs)
