"""Wakes requests that wait on a submission when a worker in this process has news."""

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
        self._lock = threading.Lock()
        self._listeners: defaultdict[int, set[Listener]] = defaultdict(set)
        # Set when the server shuts down, so that no waiting request holds it up.
        self.closing = False

    def announce(self, submission_id: int) -> None:
        with self._lock:
            listeners = list(self._listeners.get(submission_id, ()))
        for listener in listeners:
            listener.wake()

    @contextmanager
    def listen(self, submission_id: int) -> Iterator[Listener]:
        listener = Listener()
        with self._lock:
            self._listeners[submission_id].add(listener)
        try:
            yield listener
        finally:
            with self._lock:
                self._listeners[submission_id].discard(listener)
                if not self._listeners[submission_id]:
                    del self._listeners[submission_id]
