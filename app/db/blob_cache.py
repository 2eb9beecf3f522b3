"""Copies of blobs on this machine's disk, shared by its threads and processes."""

import fcntl
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from app.domain.limits import MIB

MAX_BYTES = 4096 * MIB
# Longer than any case runs. A file that was asked for this recently stays, even past the bound.
IN_USE_SECONDS = 15 * 60
JUST_USED_SHARE = 1 / 15
# What even a tiny file takes up.
BLOCK_BYTES = 4096
# Looking at every file after each new one would take minutes for a problem of many small cases.
SHARE_BETWEEN_EVICTIONS = 1 / 64


@dataclass(frozen=True)
class BlobCache:
    folder: Path
    max_bytes: int = MAX_BYTES
    in_use_seconds: float = IN_USE_SECONDS

    def path(self, sha256: str, fetch: Callable[[], Iterable[bytes]]) -> Path:
        """`fetch` must raise if the data is damaged. It runs once, however many ask at a time."""
        path = self.folder / f"files/{sha256}"
        if self._was_just_used(path):
            return path
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if self._mark_used(path):
            return path
        with self._locked(f"fetch-{sha256[0]}", fcntl.LOCK_EX):
            if not self._mark_used(path):
                self._store(path, self.folder / f"partial-{sha256[0]}", fetch())
                if self._is_eviction_due(path):
                    self._evict(keep=path)
        return path

    def _was_just_used(self, path: Path) -> bool:
        """Then nothing can evict it yet, and a case need not pay for a lock."""
        try:
            return time.time() - path.stat().st_mtime < self.in_use_seconds * JUST_USED_SHARE
        except FileNotFoundError:
            return False

    def _mark_used(self, path: Path) -> bool:
        with self._locked("evict", fcntl.LOCK_SH):
            try:
                os.utime(path)
            except FileNotFoundError:
                return False
        return True

    def _store(self, path: Path, partial: Path, chunks: Iterable[bytes]) -> None:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        try:
            with partial.open("wb") as file:
                file.writelines(chunks)
                file.flush()
                # Or a power cut could leave a short file under the name of the whole.
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    def _is_eviction_due(self, new: Path) -> bool:
        """The length of a sparse file counts the bytes added by all processes."""
        with self._locked("tally", fcntl.LOCK_EX), (self.folder / "tally").open("ab") as tally:
            added = tally.tell() + max(new.stat().st_size, BLOCK_BYTES)
            is_due = added >= self.max_bytes * SHARE_BETWEEN_EVICTIONS
            tally.truncate(0 if is_due else added)
        return is_due

    def _evict(self, keep: Path) -> None:
        with self._locked("evict", fcntl.LOCK_EX), os.scandir(keep.parent) as entries:
            files = sorted(
                (entry.stat().st_mtime, max(entry.stat().st_size, BLOCK_BYTES), entry.name)
                for entry in entries
            )
            excess = sum(size for _, size, _ in files) - self.max_bytes
            for used_at, size, name in files:
                if excess <= 0 or used_at > time.time() - self.in_use_seconds:
                    break
                if name != keep.name:
                    keep.with_name(name).unlink()
                    excess -= size

    @contextmanager
    def _locked(self, name: str, mode: int) -> Iterator[None]:
        with (self.folder / f"{name}.lock").open("ab") as lock:
            fcntl.flock(lock, mode)
            yield
