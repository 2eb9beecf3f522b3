"""Lets background work wait while live judging needs every core."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class LiveLoad:
    def __init__(self, cores: int) -> None:
        self._cores = cores
        self._judging = 0
        self._changed = threading.Condition()

    @contextmanager
    def judging(self) -> Iterator[None]:
        self._add(1)
        try:
            yield
        finally:
            self._add(-1)

    def wait_for_spare_core(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._judging < self._cores)

    def _add(self, jobs: int) -> None:
        with self._changed:
            self._judging += jobs
            self._changed.notify_all()
