"""gridjudge demo."""

import re

import pytest

from tests.support import databases
from tests.support.server import Server, run_command

pytestmark = pytest.mark.slow


def test_the_class_is_judged_explained_and_graded(tmp_path):
    data_dir = tmp_path / "data"
    result = run_command("demo", "--data-dir", data_dir, languages="c", submissions_per_minute=1)
    assert result.returncode == 0, result.stderr
    printed = result.stdout.decode()
    passwords = dict(re.findall(r"(?m)^ +(admin|student\d\d) +(\S+)", printed))
    assert len(passwords) == 13
    assert f"gridjudge serve --data-dir {data_dir}" in printed
    searches = databases.run_sql(None, data_dir, "SELECT DISTINCT finding FROM explanations")
    assert ("found",) in searches
    assert (None,) not in searches

    with Server(tmp_path, languages="c", workers=0) as server:

        def week_1(name):
            login = {"username": name, "password": passwords[name]}
            token = server.client().post("/login", json=login).json()["token"]
            return server.client(token).get("/assignments/week-1").json()

        assert week_1("admin")["students"] == 12
        in_time, late, extended = map(week_1, ("student01", "student04", "student05"))
        assert (in_time["total"], in_time["scores"][0]["attempts"]) == (100, 2)
        assert (late["total"], late["state"]) == (90, "late")
        assert (extended["total"], extended["state"]) == (100, "open")


def test_a_folder_that_holds_anything_is_left_alone(tmp_path):
    (tmp_path / ".notes").write_text("Mine.")

    for place, cause in ((tmp_path, b"is not empty"), (tmp_path / ".notes", b"cannot be used")):
        result = run_command("demo", "--data-dir", place)
        assert (result.returncode, result.stdout) == (1, b"")
        assert cause in result.stderr

    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(".notes", "Mine.")]


def test_a_database_that_is_set_is_left_alone(tmp_path):
    url = f"sqlite:///{tmp_path}/course.db"

    result = run_command("demo", "--data-dir", tmp_path / "new", database_url=url)

    assert b"Unset GRIDJUDGE_DATABASE_URL" in result.stderr
    assert list(tmp_path.iterdir()) == []
