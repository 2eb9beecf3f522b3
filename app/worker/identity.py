"""A worker's id, and its folder, whose lock shows the machine that it is still running."""

import fcntl
import os
import re
import secrets
import shutil
import socket
from contextlib import suppress
from pathlib import Path

from app.db.database import Database
from app.services.workers import heartbeats

FOLDER = "workers"


class Identity:
    """New at each start, so that copies of one machine never share it."""

    def __init__(self, data_dir: Path) -> None:
        """Make it in `Database.exclusively`, or another start could find the folder unlocked."""
        host = re.sub(r"[^\w.-]", "-", socket.gethostname(), flags=re.ASCII)[:64]
        self.id = f"{host}-{secrets.token_hex(4)}"
        self.folder = data_dir / FOLDER / self.id
        self.folder.mkdir(parents=True)
        # Held until the process ends.
        fcntl.flock(os.open(self.folder, os.O_RDONLY), fcntl.LOCK_EX)


def sign_out_ended_workers(database: Database, data_dir: Path) -> None:
    """Those that used this folder. So a restart need not wait for their heartbeats to run out."""
    for folder in filter(_is_unlocked, (data_dir / FOLDER).glob("*")):
        heartbeats.sign_out(database, [folder.name])
        shutil.rmtree(folder, ignore_errors=True)


def _is_unlocked(folder: Path) -> bool:
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        finally:
            os.close(descriptor)
    return False
