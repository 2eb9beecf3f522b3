"""Moves SQLite's write-ahead log into the database, only ever while nobody can write.

SQLite's own checkpoints run beside writers. Before 3.51.3, one that starts just as another
connection resets the log can later lose a commit: the "WAL-reset bug" of sqlite.org/wal.html.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import Engine, event
from sqlalchemy.pool import ConnectionPoolEntry

# About SQLite's own threshold of 1,000 pages.
LOG_BYTES = 4 * 2**20
CHANGES_SEEN = "changes seen"


def checkpoint_between_writes(engine: Engine) -> None:
    # SQLite keeps the log beside the file that a link leads to.
    file = Path(str(engine.url.database)).resolve()

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.execute("PRAGMA wal_autocheckpoint=0")
        # The log is cut to this size when it starts over, so a larger one is due for a checkpoint.
        connection.execute(f"PRAGMA journal_size_limit={LOG_BYTES}")

    @event.listens_for(engine, "checkin")
    def after_use(connection: Any, entry: ConnectionPoolEntry) -> None:
        if connection is None or connection.total_changes == entry.info.get(CHANGES_SEEN, 0):
            return
        entry.info[CHANGES_SEEN] = connection.total_changes
        # The commit stands whatever fails here, and the next writer tries again.
        with suppress(OSError, sqlite3.Error):
            if Path(f"{file}-wal").stat().st_size > LOG_BYTES:
                _checkpoint(connection, file)


def _checkpoint(connection: sqlite3.Connection, file: Path) -> None:
    # Not the mode FULL, which goes on without the write lock if it cannot get it.
    with closing(sqlite3.connect(file, timeout=0, isolation_level=None)) as guard:
        guard.execute("BEGIN IMMEDIATE")
        connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
