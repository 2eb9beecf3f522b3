"""The temporary folder that holds the launcher and the sandboxes' files.

It lies outside the data folder, which the sandbox user must not be able to enter.
"""

import os
import secrets
import shutil
import stat
import tempfile
from contextlib import suppress
from pathlib import Path

from app.domain.wording import joined, say
from app.held_folders import HeldFolder
from app.sandbox.process import SandboxUnavailableError

PREFIX = "gridjudge-run-"


class RuntimeDir(HeldFolder):
    def __init__(self, parent: Path | None = None) -> None:
        super().__init__(_choose_parent(parent), PREFIX, remove_tree)
        # Passable but not listable, so that one sandbox cannot find another's folder.
        self.path.chmod(0o711)

    def new_folder(self) -> Path:
        folder = self.path / secrets.token_hex(16)
        folder.mkdir(mode=0o700)
        return folder


def remove_tree(path: Path) -> None:
    """Removes a folder that a sandbox wrote to, following no link."""
    shutil.rmtree(path, ignore_errors=True)
    if not path.exists():
        return
    # What is left was made without permissions, which stops even its owner.
    for parent, folders, _ in os.walk(path):
        for name in folders:
            folder = Path(parent, name)
            with suppress(OSError):
                if not folder.is_symlink():
                    folder.chmod(0o700)
    shutil.rmtree(path, ignore_errors=True)


def is_passable_for_others(folder: Path) -> bool:
    return all(each.stat().st_mode & stat.S_IXOTH for each in (folder, *folder.parents))


def _choose_parent(wanted: Path | None) -> Path:
    usual = (tempfile.gettempdir(), "/tmp", "/var/tmp", "/dev/shm")
    faults = []
    for candidate in [wanted] if wanted else map(Path, dict.fromkeys(usual)):
        folder = candidate.resolve()
        if not folder.is_dir() or not os.access(folder, os.W_OK | os.X_OK):
            faults.append(say("{folder} is not a writable folder", folder=folder))
        elif os.statvfs(folder).f_flag & os.ST_NOEXEC:
            faults.append(say("{folder} is mounted noexec", folder=folder))
        elif os.geteuid() == 0 and not is_passable_for_others(folder):
            faults.append(say("{folder} is closed to the sandbox user", folder=folder))
        else:
            return folder
    cause = say(
        "There is no folder to run programs in: {why}. Set GRIDJUDGE_RUNTIME_DIR to one that works."
    )
    raise SandboxUnavailableError("no-runtime-folder", cause, why=joined(faults, "; "))
