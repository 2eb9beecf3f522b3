"""Keeps builds on disk during a pause, or until an explanation. Losing one only costs a compile."""

import pickle
import shutil
import threading
from contextlib import suppress
from pathlib import Path

from app.domain.limits import MIB
from app.judge.compiling import Build

MAX_BYTES = 1024 * MIB

# A submission's id, or a checkpoint's `build_key`.
Key = int | str


class BuildStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        # Oldest first.
        self._sizes: dict[Key, int] = {}
        # What an earlier start left may be from other compilers.
        shutil.rmtree(folder, ignore_errors=True)

    def keep(self, key: Key, build: Build) -> None:
        data = pickle.dumps(build)
        with self._lock, suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            while self._sizes and sum(self._sizes.values()) + len(data) > MAX_BYTES:
                self._forget(next(iter(self._sizes)))
            self._sizes.pop(key, None)
            self._path(key).write_bytes(data)
            self._sizes[key] = len(data)

    def take(self, key: Key) -> Build | None:
        with self._lock, suppress(OSError):
            if key in self._sizes:
                # Written by this process, in the private data folder.
                build: Build = pickle.loads(self._path(key).read_bytes())
                self._forget(key)
                return build
        return None

    def _forget(self, key: Key) -> None:
        del self._sizes[key]
        self._path(key).unlink(missing_ok=True)

    def _path(self, key: Key) -> Path:
        return self._folder / str(key)
