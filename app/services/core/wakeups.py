"""Wakes requests that wait on a submission when there is news of it.

A worker in this process announces it. `remote_updates.relay_news` finds that of other processes.
"""

import asyncio
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress


class Listener:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._event = asyncio.Event()

    def wake(self) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._event.set)

    async def wait(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._event.wait(), seconds)
        self._event.clear()


class Changes:
    def __init__(self) -> None:
        self._lock = threading.Condition()
        self._listeners: defaultdict[int, set[Listener]] = defaultdict(set)
        # Set when the server shuts down, so that no waiting request holds it up.
        self.closing = False

    def announce(self, submission_id: int) -> None:
        with self._lock:
            listeners = list(self._listeners.get(submission_id, ()))
        for listener in listeners:
            listener.wake()

    def wake_all(self) -> None:
        with self._lock:
            submission_ids = list(self._listeners)
        for submission_id in submission_ids:
            self.announce(submission_id)

    def awaited(self) -> list[int]:
        """The submissions that requests wait on. Blocks until there is one."""
        with self._lock:
            self._lock.wait_for(lambda: self._listeners)
            return list(self._listeners)

    @contextmanager
    def listen(self, submission_id: int) -> Iterator[Listener]:
        listener = Listener()
        with self._lock:
            self._listeners[submission_id].add(listener)
            self._lock.notify()
        try:
            yield listener
        finally:
            with self._lock:
                self._listeners[submission_id].discard(listener)
                if not self._listeners[submission_id]:
                    del self._listeners[submission_id]
