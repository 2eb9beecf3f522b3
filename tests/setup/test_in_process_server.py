"""The in-process server that other tests rely on."""

import pytest

from tests.support.databases import BOTH, SQLITE
from tests.support.in_process import InProcessServer
from tests.support.programs import SLUG, WRONG


@pytest.mark.parametrize("database", BOTH)
def test_it_stores_in_the_chosen_database_and_judges_nothing(database, tmp_path):
    with InProcessServer(tmp_path, database) as server:
        student = server.new_user()
        response = student.post(f"/problems/{SLUG}/submissions?wait=true", json=WRONG)

        assert (response.status_code, response.json()["status"]) == (202, "queued")
        assert server.sql("SELECT id FROM submissions") == [(response.json()["id"],)]
    assert (server.data_dir / "gridjudge.db").exists() == (database == SQLITE)


def test_it_takes_the_given_settings_and_none_from_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("GRIDJUDGE_PROBLEMS_DIR", str(tmp_path / "missing"))

    with InProcessServer(tmp_path, languages="python") as server:
        languages = server.admin.get("/languages").json()["items"]

    assert [each["id"] for each in languages] == ["python"]
