"""Copies every table from one database to another, of either kind, and checks the copy."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, LargeBinary, Row, Table, delete, func, inspect, select
from sqlalchemy.exc import DataError

from app.db.base import Base
from app.db.database import Database
from app.db.migrate import known_schemas, schema_of, upgrade
from app.db.models import User
from app.db.models.courses import Course
from app.db.models.workers import Worker
from app.domain.errors import SetupError
from app.domain.wording import say

ROWS_AT_ONCE = 2000
# A row of bytes may hold a megabyte.
BINARY_ROWS_AT_ONCE = 16


def copy_everything(source: Database, target: Database) -> None:
    """One moment's state, in one transaction. The queue is left out: the rows tell its jobs."""
    tables = [each for each in Base.metadata.sorted_tables if each.name != Worker.__tablename__]
    with _snapshot(source) as reader, target.exclusively(), target.write() as session:
        if (schema := schema_of(reader)) != known_schemas()[0]:
            raise SetupError(
                "schema-differs",
                "{source} has schema {found}, not this version's {own}. Use the version of "
                "gridjudge that runs on it.",
                source=source,
                found=schema or "none",
                own=known_schemas()[0],
            )
        writer = session.connection()
        _allow_pauses(writer)
        upgrade(writer)
        # The migrations made an empty course, and the source has its own.
        if writer.scalar(select(User.id).limit(1)) is None:
            writer.execute(delete(Course))
        for table in sorted(tables, key=lambda each: each.name == Course.__tablename__):
            if writer.scalar(select(1).select_from(table).limit(1)):
                cause = say("{target} is not empty: it has {name}. Create a new one.")
                raise SetupError("not-empty", cause, target=target, name=table.name)
        with _references_checked_last(writer, tables):
            for table in tables:
                _copy_table(reader, writer, table)


@contextmanager
def _snapshot(database: Database) -> Iterator[Connection]:
    with database.engine.connect() as connection:
        if not database.is_sqlite:
            connection.execution_options(isolation_level="REPEATABLE READ")
            _allow_pauses(connection)
        yield connection


def _allow_pauses(connection: Connection) -> None:
    """It is idle while the other side works."""
    if connection.dialect.name != "sqlite":
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")


@contextmanager
def _references_checked_last(writer: Connection, tables: Sequence[Table]) -> Iterator[None]:
    """No order of tables suits them all: a submission and its judging point at each other."""
    if writer.dialect.name == "sqlite":
        writer.exec_driver_sql("PRAGMA defer_foreign_keys=ON")
        yield
        return
    names, quote = [table.name for table in tables], writer.dialect.identifier_preparer.quote
    forward = [
        f"ALTER TABLE {quote(name)} ALTER CONSTRAINT {quote(str(key['name']))}"
        for position, name in enumerate(names)
        for key in inspect(writer).get_foreign_keys(name)
        if key["referred_table"] in names[position:]
    ]
    for constraint in forward:
        writer.exec_driver_sql(f"{constraint} DEFERRABLE INITIALLY DEFERRED")
    yield
    writer.exec_driver_sql("SET CONSTRAINTS ALL IMMEDIATE")
    for constraint in forward:
        writer.exec_driver_sql(f"{constraint} NOT DEFERRABLE")


def _copy_table(reader: Connection, writer: Connection, table: Table) -> None:
    sent = 0
    for rows in _batches(reader, table):
        try:
            writer.execute(table.insert(), [row._asdict() for row in rows])
        except DataError as error:
            cause = say("A row of {name} cannot be copied: {why}")
            raise SetupError("copy-failed", cause, name=table.name, why=error.orig) from error
        sent += _digest(rows)
    if sum(map(_digest, _batches(writer, table))) != sent:
        cause = say("The copy of {name} differs from the original, so nothing is kept.")
        raise SetupError("copy-failed", cause, name=table.name)
    key = table.autoincrement_column
    if key is not None and writer.dialect.name != "sqlite":
        sequence = func.pg_get_serial_sequence(table.name, key.name)
        writer.execute(select(func.setval(sequence, func.coalesce(func.max(key), 0) + 1, False)))


def _batches(connection: Connection, table: Table) -> Iterator[Sequence[Row[Any]]]:
    is_binary = any(isinstance(column.type, LargeBinary) for column in table.columns)
    size = BINARY_ROWS_AT_ONCE if is_binary else ROWS_AT_ONCE
    yield from connection.execute(select(table).execution_options(yield_per=size)).partitions()


def _digest(rows: Sequence[Row[Any]]) -> int:
    """A sum, so that the rows' order does not matter."""
    texts = (json.dumps(tuple(row), sort_keys=True, default=_describe) for row in rows)
    return sum(int.from_bytes(hashlib.sha256(text.encode()).digest()) for text in texts)


def _describe(value: object) -> str:
    return hashlib.sha256(value).hexdigest() if isinstance(value, bytes) else repr(value)
