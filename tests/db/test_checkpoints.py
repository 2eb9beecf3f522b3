"""SQLite's log stays small, and is never checkpointed beside a writer."""

import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import URL, event

from app.db.checkpoints import LOG_BYTES
from app.db.database import open_engine


@pytest.fixture(params=[True, False], ids=["application", "queue"])
def engine(request, tmp_path):
    engine = open_engine(
        URL.create("sqlite", database=str(tmp_path / "a.db")), durable=request.param
    )
    with engine.begin() as connection:
        connection.exec_driver_sql("CREATE TABLE rows (data BLOB)")
    yield engine
    engine.dispose()


def write(engine, size):
    with engine.begin() as connection:
        connection.exec_driver_sql("INSERT INTO rows VALUES (zeroblob(?))", (size,))


def test_the_log_stays_small(engine, tmp_path):
    for _ in range(40):
        write(engine, LOG_BYTES // 8)
        assert (tmp_path / "a.db-wal").stat().st_size < 1.25 * LOG_BYTES
    assert (tmp_path / "a.db").stat().st_size > 4 * LOG_BYTES


def test_nobody_can_write_during_a_checkpoint(engine, tmp_path):
    refusals = []

    def try_to_write(statement):
        if "wal_checkpoint" in statement:
            with closing(sqlite3.connect(tmp_path / "a.db", timeout=0)) as other:
                try:
                    other.execute("BEGIN IMMEDIATE")
                except sqlite3.OperationalError as error:
                    refusals.append(str(error))

    event.listen(engine, "checkout", lambda raw, *_: raw.set_trace_callback(try_to_write))
    write(engine, 2 * LOG_BYTES)
    assert refusals == ["database is locked"]


def test_a_checkpoint_is_left_to_whoever_writes_now(engine, tmp_path):
    with closing(sqlite3.connect(tmp_path / "a.db")) as other:
        with engine.connect() as connection:
            connection.exec_driver_sql("INSERT INTO rows VALUES (zeroblob(?))", (2 * LOG_BYTES,))
            connection.commit()
            other.execute("BEGIN IMMEDIATE")
        assert (tmp_path / "a.db").stat().st_size < LOG_BYTES
    write(engine, 1)
    assert (tmp_path / "a.db").stat().st_size > 2 * LOG_BYTES
