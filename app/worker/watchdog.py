"""Notices a job that is stuck in a worker that is otherwise well.

A thread cannot be ended from outside. So the job runs in a thread of its own, which is left behind
if it stays silent, and whose result then comes too late to count.
"""

import logging
import math
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from app.jobs.queue import Job

log = logging.getLogger(__name__)


class StuckError(Exception):
    pass


@dataclass
class _Watch:
    job: Job
    last_sign: float
    thread_id: int = 0


_watch: ContextVar[_Watch | None] = ContextVar("watch", default=None)
# Its threads stay, for a child process may be bound to die with the thread that started it.
_threads = ThreadPoolExecutor(sys.maxsize, thread_name_prefix="job")


def run_watched(job: Job, action: Callable[[], None], seconds: float) -> None:
    watch = _Watch(job, time.monotonic())

    def run() -> None:
        watch.thread_id = threading.get_ident()
        _watch.set(watch)
        action()

    future = _threads.submit(run)
    while not wait([future], seconds / 10).done:
        if time.monotonic() - watch.last_sign > seconds:
            place = "".join(traceback.format_stack(sys._current_frames().get(watch.thread_id)))
            log.error(
                "The job %s has made no progress for %g s. It is at:\n%s", job, seconds, place
            )
            raise StuckError(str(job))
    future.result()


def current_job() -> Job | None:
    watch = _watch.get()
    return watch.job if watch else None


def sign_of_life() -> None:
    if watch := _watch.get():
        watch.last_sign = time.monotonic()


@contextmanager
def excused() -> Iterator[None]:
    """For a wait that is meant, however long it takes."""
    if watch := _watch.get():
        watch.last_sign = math.inf
    try:
        yield
    finally:
        sign_of_life()
