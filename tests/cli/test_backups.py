"""gridjudge backup, restore and copy-database."""

import signal
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest

from app.domain.errors import SetupError
from app.services.operations import backups, startup
from app.settings import Settings
from tests.support.api import CASES, all_items
from tests.support.databases import POSTGRESQL, empty_database, run_sql
from tests.support.operating import verdicts
from tests.support.processes import allow_long_waits, gated_program, release
from tests.support.programs import ACCEPTED, BROKEN, GATED, SLUG
from tests.support.server import ROOT, Server, run_command


def succeeds(*arguments, **settings):
    result = run_command(*arguments, **settings)
    assert result.returncode == 0, result.stderr
    return result.stdout.decode()


def cases_of(instructor):
    """Without their warnings, which come in the background."""
    return [case | {"warnings": None} for case in all_items(instructor, CASES)]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Backed up while one submission runs and one waits. Then it is killed."""
    folder = tmp_path_factory.mktemp("original")
    with Server(folder, languages="c", workers=1) as server:
        allow_long_waits(server)
        student = server.new_user()
        server.student_token = student.token
        server.done = [student.judged(SLUG, **body) for body in (BROKEN, {"answers": {"3": "零"}})]
        server.unfinished = [student.submit(SLUG, **GATED)]
        gated_program(server)
        server.unfinished.append(student.submit(SLUG, **ACCEPTED))
        server.cases = cases_of(server.admin)
        succeeds("backup", folder, data_dir=server.data_dir)
        [server.backup] = folder.glob("gridjudge-*")
        with pytest.raises(SetupError, match="A judge is running"):
            backups.move_to_postgresql(
                settings_of(server.data_dir, empty_database(POSTGRESQL)), None
            )
        server.kill()
    return server


def settings_of(data_dir, url=None):
    return Settings(data_dir=data_dir, database_url=url)


def assert_carries_on(original, server):
    student = server.client(original.student_token)
    assert [student.verdict_of(each["id"]) for each in original.done] == original.done
    assert cases_of(server.client(original.admin_token)) == original.cases
    release(gated_program(server))
    assert [verdicts(student, each) for each in original.unfinished] == [["AC"], ["AC"]]
    assert student.judged(SLUG, **BROKEN)["id"] == original.unfinished[-1]["id"] + 1


def test_a_restored_backup_finishes_what_was_unfinished(original, tmp_path):
    said = succeeds("restore", original.backup, data_dir=tmp_path / "data")
    assert "2 accounts and 4 submissions" in said
    for file in (original.backup, tmp_path / "data/gridjudge.db"):
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
    with Server(tmp_path, languages="c", heartbeat_timeout_seconds=3600) as server:
        assert_carries_on(original, server)


@pytest.mark.slow
def test_to_postgresql_and_through_its_backup_into_another(original, tmp_path):
    first, second = empty_database(POSTGRESQL), empty_database(POSTGRESQL)
    succeeds("copy-database", data_dir=original.data_dir, database_url=first)
    with pytest.raises(SetupError, match="is not empty"):
        backups.restore(settings_of(tmp_path / "data", first), original.backup)
    backup = backups.back_up(settings_of(tmp_path / "data", first), tmp_path / "backup.db")
    backups.restore(settings_of(tmp_path / "data", second), backup)
    assert list((tmp_path / "data").iterdir()) == []
    with Server(tmp_path, languages="c", database_url=second) as server:
        assert_carries_on(original, server)


def test_a_copy_that_fails_leaves_nothing(original, tmp_path):
    odd = tmp_path / "odd.db"
    odd.write_bytes(original.backup.read_bytes())
    with closing(sqlite3.connect(odd)) as database, database:
        database.execute("UPDATE judgings SET compile_output = ?", ["\0"])
    url = empty_database(POSTGRESQL)
    with pytest.raises(SetupError, match="A row of judgings"):
        backups.restore(settings_of(tmp_path / "data", url), odd)
    assert run_sql(url, None, "SELECT 1 FROM pg_tables WHERE schemaname = 'public'") == []


def test_nothing_is_overwritten(original):
    with pytest.raises(SetupError, match="exists already"):
        backups.back_up(settings_of(original.data_dir), original.backup)
    with pytest.raises(SetupError, match="exists already"):
        backups.restore(settings_of(original.data_dir), original.backup)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda whole: whole[: len(whole) // 2], "malformed|damaged"),
        (lambda _: b"notes\n" * 100, "not a database"),
        (lambda _: b"", "not a database of gridjudge"),
    ],
    ids=["cut off", "text", "empty"],
)
def test_a_bad_backup_is_refused(original, tmp_path, spoil, cause):
    (tmp_path / "bad.db").write_bytes(spoil(original.backup.read_bytes()))
    with pytest.raises(SetupError, match=cause):
        backups.restore(settings_of(tmp_path / "data"), tmp_path / "bad.db")
    assert list((tmp_path / "data").iterdir()) == []


def test_an_index_that_disagrees_with_its_table_fails_the_backup(tmp_path):
    with closing(sqlite3.connect(tmp_path / "gridjudge.db")) as database:
        database.executescript(
            """CREATE TABLE pairs (a, b); CREATE INDEX by_a ON pairs (a);
            INSERT INTO pairs VALUES (1, 2); PRAGMA writable_schema=ON;
            UPDATE sqlite_master SET sql = replace(sql, '(a)', '(b)') WHERE name = 'by_a';"""
        )
    with pytest.raises(SetupError, match=r"is damaged: .*by_a"):
        backups.back_up(settings_of(tmp_path), tmp_path / "backup.db")
    assert not (tmp_path / "backup.db").exists()


# Backs up, and waits for its input just before the copy would get its name.
UNFINISHED_BACKUP = """import sys, pathlib
from app.services.operations import backups
from app.settings import Settings
backups._publish = lambda *_: input("copied\\n")
backups.back_up(Settings(data_dir=sys.argv[1], database_url=None), pathlib.Path(sys.argv[2]))
"""


def test_the_next_backup_removes_a_killed_ones_copy_but_not_a_running_ones(original, tmp_path):
    command = [sys.executable, "-c", UNFINISHED_BACKUP, original.data_dir, tmp_path]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=ROOT
    ) as other:
        assert other.stdout.readline() == b"copied\n"
        [draft] = tmp_path.glob(".*/*/draft.db")
        first = backups.back_up(settings_of(original.data_dir), tmp_path / "first.db")
        other.send_signal(signal.SIGKILL)
    assert draft.exists()
    second = backups.back_up(settings_of(original.data_dir), tmp_path / "second.db")
    assert sorted(tmp_path.iterdir()) == [first, second]


def test_a_wrong_data_folder_gives_no_empty_backup(tmp_path):
    with pytest.raises(SetupError, match="no database file"):
        backups.back_up(settings_of(tmp_path / "typo"), tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_missing_driver_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(SetupError, match="extra `postgresql`"):
        startup.connect(settings_of(tmp_path, "postgresql:///judge"))
