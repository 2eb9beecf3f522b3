"""Connections and transactions."""

import fcntl
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, func, select
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.orm import Session

from app.db.base import UtcDateTime, now
from app.db.checkpoints import checkpoint_between_writes

BUSY_TIMEOUT_SECONDS = 60
# A process that is frozen inside a transaction loses its locks after this long.
IDLE_TRANSACTION_SECONDS = 120
# Without these, a call to a machine that has vanished would hang for a quarter of an hour.
NETWORK_TIMEOUTS = {
    "connect_timeout": 10,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 30_000,
}
# For each connection to SQLite. The common pages and a judging need more than the driver's 128.
PREPARED_STATEMENTS = 400
ITEMS_PER_WRITE = 25
PAUSE_SECONDS = 0.01
BEFORE_COMMIT, AFTER_COMMIT = "before commit", "after commit"
SETUP_LOCK = int.from_bytes(b"gridjudg")

Item = TypeVar("Item")


class Database:
    def __init__(self, url: URL) -> None:
        self.url = url
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.engine = open_engine(url, durable=True)
        self._writer = self.engine.execution_options(writing=True)
        # SQLite's writers poll for its one lock, so in a burst some would wait for very long.
        self._turn: AbstractContextManager[object] = (
            threading.Lock() if self.is_sqlite else nullcontext()
        )
        if self.is_sqlite:
            event.listen(self.engine, "begin", _begin_explicitly)

    def __str__(self) -> str:
        """Without the password, which the URL's query may hold too."""
        if self.is_sqlite:
            return str(self.url.database)
        return str(self.url.set(drivername="postgresql", query={}))

    @property
    def file(self) -> Path:
        """Only SQLite has one."""
        return Path(str(self.url.database))

    @contextmanager
    def read(self) -> Iterator[Session]:
        with _waiting_for_the_pool(), Session(self.engine) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction, on disk when the block ends. Keep it short: other writers wait.

        A preview may end with `session.rollback()`.
        """
        with (
            _waiting_for_the_pool(),
            self._turn,
            Session(self._writer, expire_on_commit=False) as session,
            session.begin() as transaction,
        ):
            yield session
            if not transaction.is_active:
                return
            for last_step in session.info.get(BEFORE_COMMIT, ()):
                last_step(session)
        for action in session.info.get(AFTER_COMMIT, ()):
            action()

    def write_in_batches(
        self, items: Sequence[Item], write: Callable[[Session, Sequence[Item]], None]
    ) -> None:
        """Calls `write` on a few items at a time, each time in a transaction of its own."""
        for start in range(0, len(items), ITEMS_PER_WRITE):
            self.let_others_write()
            with self.write() as session:
                write(session, items[start : start + ITEMS_PER_WRITE])

    def let_others_write(self) -> None:
        """SQLite's lock is not fair: others would miss it if it were taken again at once."""
        if self.is_sqlite:
            time.sleep(PAUSE_SECONDS)

    @contextmanager
    def exclusively(self) -> Iterator[None]:
        """Makes processes that start together take turns. It cannot be nested."""
        if self.is_sqlite:
            folder = os.open(self.file.parent, os.O_RDONLY | os.O_DIRECTORY)
            try:
                fcntl.flock(folder, fcntl.LOCK_EX)
                yield
            finally:
                os.close(folder)
            return
        # In a transaction, a waiter would block the holder's CREATE INDEX CONCURRENTLY.
        with self.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            try:
                while not connection.scalar(select(func.pg_try_advisory_lock(SETUP_LOCK))):
                    time.sleep(0.05)
                yield
            finally:
                connection.invalidate()  # closing it releases the lock

    def close(self) -> None:
        self.engine.dispose()


def before_commit(session: Session, step: Callable[[Session], None]) -> None:
    """Calls it once, at the end of this `Database.write`, in its transaction."""
    session.info.setdefault(BEFORE_COMMIT, {})[step] = None


def after_commit(session: Session, action: Callable[[], None]) -> None:
    """Calls it once, if and when this `Database.write` has committed."""
    session.info.setdefault(AFTER_COMMIT, {})[action] = None


def database_time(session: Session) -> datetime:
    """The one clock that all machines agree on."""
    if session.get_bind().dialect.name == "sqlite":
        return now()
    return session.execute(select(func.clock_timestamp(type_=UtcDateTime))).scalar_one()


def open_engine(url: URL, *, durable: bool) -> Engine:
    """Without `durable`, a power cut may undo the last commits, though never damage the file."""
    if url.get_backend_name() != "sqlite":
        return _open_postgresql(url, *((8, 22) if durable else (3, 5)))
    engine = create_engine(
        url,
        pool_size=10,
        max_overflow=-1,
        # The one that was used last has the statements prepared and the pages cached.
        pool_use_lifo=True,
        # An error would otherwise carry sources and hashes of secrets into the log.
        hide_parameters=True,
        connect_args={
            "timeout": BUSY_TIMEOUT_SECONDS,
            "isolation_level": "IMMEDIATE",
            "cached_statements": PREPARED_STATEMENTS,
        },
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute(f"PRAGMA synchronous={'FULL' if durable else 'NORMAL'}")
        connection.execute("PRAGMA foreign_keys=ON")

    checkpoint_between_writes(engine)
    return engine


def _open_postgresql(url: URL, kept: int, more: int) -> Engine:
    engine = create_engine(
        url,
        pool_size=kept,
        max_overflow=more,
        pool_pre_ping=True,
        hide_parameters=True,
        connect_args={key: value for key, value in NETWORK_TIMEOUTS.items() if key not in url.query}
        | {"client_encoding": "utf8"},
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.execute(f"SET idle_in_transaction_session_timeout='{IDLE_TRANSACTION_SECONDS}s'")
        connection.execute("SET TIME ZONE 'UTC'")
        # Compiling a gradebook's query takes longer than running it.
        connection.execute("SET jit=off")
        connection.commit()

    @event.listens_for(engine, "handle_error")
    def name_lost_connections(failure: ExceptionContext) -> exc.OperationalError | None:
        """The driver reports some under other classes, and callers outwait only this one."""
        known = isinstance(failure.sqlalchemy_exception, exc.OperationalError)
        is_the_drivers = isinstance(failure.sqlalchemy_exception, exc.DBAPIError)
        if failure.is_disconnect and is_the_drivers and not known and not failure.is_pre_ping:
            return exc.OperationalError(None, None, failure.original_exception)
        return None

    return engine


@contextmanager
def _waiting_for_the_pool() -> Iterator[None]:
    try:
        yield
    except exc.TimeoutError as error:
        raise exc.OperationalError(None, None, error) from error


def _begin_explicitly(connection: Connection) -> None:
    """The driver would begin only at the first write, leaving the reads before it unprotected."""
    writing = connection.get_execution_options().get("writing")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
