"""Backing up, restoring, and moving to PostgreSQL. A backup is a SQLite file, whatever it is of."""

import fcntl
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from sqlalchemy import URL, delete, func, select

from app.db.base import now
from app.db.copying import copy_everything
from app.db.database import BUSY_TIMEOUT_SECONDS, Database
from app.db.migrate import migrate, schema_of
from app.db.models import Submission, User
from app.db.models.workers import Worker
from app.domain.errors import SetupError
from app.domain.wording import plural, say
from app.held_folders import HeldFolder
from app.services.operations import startup
from app.services.operations.startup import naming_failures
from app.settings import Settings

DRAFT_PREFIX = ".gridjudge-partial-"


def mark_in_use(database: Database) -> None:
    """Until this process ends. A copy that is taken meanwhile would miss what comes after."""
    if database.is_sqlite:
        fcntl.flock(_open_lock(database.file), fcntl.LOCK_SH)


def back_up(settings: Settings, destination: Path) -> Path:
    if destination.is_dir():
        destination /= f"gridjudge-{now():%Y%m%dT%H%M%SZ}.db"
    if destination.exists():
        cause = say("{path} exists already, and a backup replaces nothing.")
        raise SetupError("file-exists", cause, path=destination)
    if not destination.parent.is_dir():
        raise SetupError("no-folder", "There is no folder {path}.", path=destination.parent)
    with (
        naming_failures(say("The backup failed")),
        closing(startup.connect(settings)) as source,
        _draft_in(destination.parent) as draft,
    ):
        if source.is_sqlite:
            _snapshot(source.file, draft)
        else:
            with closing(_open(draft)) as copy:
                copy_everything(source, copy)
        _publish(draft, destination)
    return destination


def restore(settings: Settings, backup: Path) -> str:
    """Returns what was restored, in words. Workers queue its unfinished jobs when they start."""
    with naming_failures(say("Nothing was stored")), closing(startup.connect(settings)) as target:
        # A log that is left over would be replayed into the restored file.
        for taken in (target.file, Path(f"{target.file}-wal")) if target.is_sqlite else ():
            if taken.exists():
                cause = say("{path} exists already. Restore into a new --data-dir.")
                raise SetupError("file-exists", cause, path=taken)
        startup.make_private(settings.data_dir)
        with _draft_in(target.file.parent if target.is_sqlite else settings.data_dir) as draft:
            _snapshot(backup, draft)
            with closing(_open(draft)) as source:
                contents = _bring_up_to_date(source, backup)
                if not target.is_sqlite:
                    copy_everything(source, target)
            if target.is_sqlite:
                _publish(draft, target.file)
        return f"{contents} into {target}"


def move_to_postgresql(settings: Settings, source: Path | None) -> str:
    """Leaves the SQLite file as it is."""
    if startup.connect(settings).is_sqlite:
        cause = say("Set GRIDJUDGE_DATABASE_URL to the PostgreSQL database to copy into.")
        raise SetupError("database-url", cause)
    source = source or settings.data_dir / startup.DATABASE_FILE
    _require_file(source)
    with naming_failures(say("Nothing was stored")), os.fdopen(_open_lock(source)) as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            cause = say("A judge is running on {path}. Stop it first.")
            raise SetupError("in-use", cause, path=source) from error
        return restore(settings, source)


def _bring_up_to_date(copy: Database, original: Path) -> str:
    with copy.read() as session:
        if schema_of(session.connection()) is None:
            raise SetupError("no-database", "{path} is not a database of gridjudge.", path=original)
    migrate(copy)
    with copy.write() as session:
        session.execute(delete(Worker))
        users, submissions = (
            session.execute(select(func.count()).select_from(table)).scalar_one()
            for table in (User, Submission)
        )
    accounts = plural("{count:,} account", "{count:,} accounts", users)
    return f"{accounts} and {plural('{count:,} submission', '{count:,} submissions', submissions)}"


def _snapshot(source: Path, draft: Path) -> None:
    """One moment's state, with what is still in the log. Writers go on meanwhile."""
    _require_file(source)
    with (
        naming_failures(say("{path} cannot be copied", path=source)),
        closing(sqlite3.connect(source, timeout=BUSY_TIMEOUT_SECONDS)) as reader,
        closing(sqlite3.connect(draft)) as writer,
    ):
        reader.backup(writer)
        [verdict] = writer.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        cause = say("{path} is damaged: {why}")
        raise SetupError("database-damaged", cause, path=source, why=" ".join(verdict.split()))


@contextmanager
def _draft_in(folder: Path) -> Iterator[Path]:
    """Also removes the drafts that killed commands have left there."""
    remove = partial(shutil.rmtree, ignore_errors=True)
    with closing(HeldFolder(folder, DRAFT_PREFIX, remove)) as private:
        # One level down, because migrating a database locks its folder too.
        draft = private.path / "database" / "draft.db"
        draft.parent.mkdir()
        draft.touch(mode=0o600)
        yield draft


def _publish(draft: Path, destination: Path) -> None:
    """The file appears whole or not at all, and needs no log beside it."""
    with closing(sqlite3.connect(draft)) as connection:
        connection.execute("PRAGMA journal_mode=DELETE")
    _sync(draft)
    draft.rename(destination)
    _sync(destination.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _require_file(path: Path) -> None:
    if not path.is_file():
        raise SetupError("no-database", "There is no database file {path}.", path=path)


def _open(file: Path) -> Database:
    return Database(URL.create("sqlite", database=str(file)))


def _open_lock(database_file: Path) -> int:
    return os.open(database_file.with_suffix(".lock"), os.O_RDONLY | os.O_CREAT, 0o600)
