"""Temporary folders that the next process can tell from those that a killed one left behind."""

import fcntl
import os
import secrets
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path


class HeldFolder:
    """A new private folder, locked until `close`. Abandoned ones with its prefix are removed."""

    def __init__(self, parent: Path, prefix: str, remove: Callable[[Path], None]) -> None:
        self._remove = remove
        for folder in parent.glob(f"{prefix}*"):
            with suppress(OSError):
                self._remove_if_abandoned(folder)
        # Under another name until it is locked, so that nobody takes it for abandoned.
        unlocked = Path(tempfile.mkdtemp(prefix=".gridjudge-new-", dir=parent))
        # The lock also tells systemd-tmpfiles that the folder is in use.
        self._lock = os.open(unlocked, os.O_RDONLY | os.O_DIRECTORY)
        # A file system without locks refuses them to everybody, so nothing is removed there.
        with suppress(OSError):
            fcntl.flock(self._lock, fcntl.LOCK_EX)
        self.path = unlocked.rename(parent / f"{prefix}{secrets.token_hex(8)}")

    def close(self) -> None:
        self._remove(self.path)
        os.close(self._lock)

    def _remove_if_abandoned(self, folder: Path) -> None:
        lock = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        try:
            if os.fstat(lock).st_uid == os.geteuid():
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                self._remove(folder)
        finally:
            os.close(lock)
