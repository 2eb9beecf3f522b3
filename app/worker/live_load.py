"""Knows whether live judging leaves a core spare, for background work or for its own cases."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class LiveLoad:
    def __init__(self, cores: int, workers: int) -> None:
        self._cores = cores
        self._programs_at_once = min(cores, workers)
        self._judging = 0
        self._lent = 0
        self._changed = threading.Condition()

    @contextmanager
    def judging(self) -> Iterator[None]:
        self._add(1)
        try:
            yield
        finally:
            self._add(-1)

    @contextmanager
    def spare_core(self) -> Iterator[bool]:
        """Lends the place of a worker that has nothing to do. False if there is none."""
        with self._changed:
            lent = self._judging + self._lent < self._programs_at_once
            self._lent += lent
        try:
            yield lent
        finally:
            with self._changed:
                self._lent -= lent

    def wait_for_spare_core(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._judging < self._cores)

    def _add(self, jobs: int) -> None:
        with self._changed:
            self._judging += jobs
            self._changed.notify_all()
