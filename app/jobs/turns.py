"""When a job that this process has taken may begin."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from app.jobs.queue import LIVE_QUEUE, Job

# No job keeps the others waiting for longer, so one that hangs cannot stop the worker.
ALONE_SECONDS = 60.0


@dataclass(eq=False)
class _Turn:
    job: Job
    alone: bool
    began: float | None = None

    def is_recent(self, seconds: float) -> bool:
        return self.began is not None and time.monotonic() - self.began < seconds


class Turns:
    def __init__(
        self, take_jobs: Callable[[bool], None], alone_seconds: float = ALONE_SECONDS
    ) -> None:
        """`take_jobs` is told whether more could begin. If not, other workers should get them."""
        self._take_jobs, self._alone_seconds = take_jobs, alone_seconds
        self._changed = threading.Condition()
        self._turns: list[_Turn] = []
        self._stopping = False

    @contextmanager
    def turn(self, job: Job, *, alone: bool) -> Iterator[None]:
        turn = _Turn(job, alone)
        expiry = threading.Timer(self._alone_seconds, self._stop_being_alone, [turn])
        with self._changed:
            self._turns.append(turn)
            self._tell()
            while not self._may_begin(turn):
                self._changed.wait(self._alone_seconds / 10)
            turn.began = time.monotonic()
        if alone:
            expiry.start()
        try:
            yield
        finally:
            expiry.cancel()
            with self._changed:
                self._turns.remove(turn)
                self._tell()

    def holds(self, job: Job) -> bool:
        with self._changed:
            return any(turn.job == job for turn in self._turns)

    def begun(self) -> list[Job]:
        with self._changed:
            return [turn.job for turn in self._turns if turn.began]

    def take_no_more(self) -> None:
        with self._changed:
            self._stopping = True
            self._tell()

    def wait_for_live_jobs(self, seconds: float) -> bool:
        """False if some still run."""
        with self._changed:
            return self._changed.wait_for(
                lambda: all(job.kind.queue != LIVE_QUEUE for job in self.begun()), seconds
            )

    def _may_begin(self, turn: _Turn) -> bool:
        # Returning would mark the job as done. Left pending, it is handed back.
        if self._stopping:
            return False
        loners = [each for each in self._turns if each.alone]
        if not turn.alone:
            return not loners
        busy = any(each.is_recent(self._alone_seconds) for each in self._turns)
        return loners[0] is turn and not busy

    def _stop_being_alone(self, turn: _Turn) -> None:
        with self._changed:
            turn.alone = False
            self._tell()

    def _tell(self) -> None:
        self._take_jobs(not self._stopping and not any(turn.alone for turn in self._turns))
        self._changed.notify_all()
