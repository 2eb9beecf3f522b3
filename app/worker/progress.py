"""Stores a judging's progress at a steady pace, from a thread of its own."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from sqlalchemy.exc import OperationalError

from app.judge.results import CaseResult
from app.services.core.context import Context
from app.services.core.jobs import Attempt, SupersededError
from app.services.submissions import judgings
from app.worker import watchdog

# Also keeps the stream of progress from timing each hidden case.
PROGRESS_SECONDS = 0.25


@contextmanager
def reporting(
    context: Context, attempt: Attempt
) -> Iterator[Callable[[Sequence[CaseResult]], None]]:
    """The function raises `SupersededError` once another attempt has taken over."""
    latest: Sequence[CaseResult] = ()
    over, superseded = threading.Event(), threading.Event()

    def report(results: Sequence[CaseResult]) -> None:
        nonlocal latest
        watchdog.sign_of_life()
        if superseded.is_set():
            raise SupersededError
        latest = results

    def store_changes() -> None:
        stored = 0
        while not over.wait(PROGRESS_SECONDS):
            results = latest
            try:
                # The next round tries again.
                with suppress(OperationalError):
                    if len(results) > stored:
                        judgings.report_progress(context, attempt, results)
                        stored = len(results)
            except SupersededError:
                superseded.set()
                return

    threading.Thread(target=store_changes, name="progress", daemon=True).start()
    try:
        yield report
    finally:
        over.set()
