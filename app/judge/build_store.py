"""Keeps builds on disk from a verdict until its explanation. Losing one only costs a compile."""

import pickle
import shutil
import threading
from contextlib import suppress
from pathlib import Path

from app.domain.limits import MIB
from app.judge.compiling import Build

MAX_BYTES = 1024 * MIB


class BuildStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        # Oldest first.
        self._sizes: dict[int, int] = {}
        # What an earlier start left may be from other compilers.
        shutil.rmtree(folder, ignore_errors=True)

    def keep(self, submission_id: int, build: Build) -> None:
        data = pickle.dumps(build)
        with self._lock, suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            while self._sizes and sum(self._sizes.values()) + len(data) > MAX_BYTES:
                self._forget(next(iter(self._sizes)))
            self._sizes.pop(submission_id, None)
            self._path(submission_id).write_bytes(data)
            self._sizes[submission_id] = len(data)

    def take(self, submission_id: int) -> Build | None:
        with self._lock, suppress(OSError):
            if submission_id in self._sizes:
                # Written by this process, in the private data folder.
                build: Build = pickle.loads(self._path(submission_id).read_bytes())
                self._forget(submission_id)
                return build
        return None

    def _forget(self, submission_id: int) -> None:
        del self._sizes[submission_id]
        self._path(submission_id).unlink(missing_ok=True)

    def _path(self, submission_id: int) -> Path:
        return self._folder / str(submission_id)
