"""The import of a bank goes on after the server was killed."""

import pytest

from tests.support.api import all_items
from tests.support.banks import fps, item
from tests.support.databases import BOTH
from tests.support.server import Server, wait_until

pytestmark = pytest.mark.slow
COUNT = 40


@pytest.mark.parametrize("database", BOTH)
def test_each_problem_is_stored_once(tmp_path, database):
    bank = fps(*(item(f"Sum {number}") for number in range(COUNT)))
    with Server(tmp_path, database=database, languages="c") as server:
        made = server.admin.post("/problems/import-many?wait=false", content=bank).json()

        def status():
            return server.admin.get(f"/problem-imports/{made['id']}").json()

        wait_until(lambda: status()["done"] > 2, "the first problems")
        server.kill()
        assert server.sql("SELECT count(*) FROM problems")[0][0] < COUNT
        server.start()
        wait_until(lambda: status()["state"] == "done", "the import")
        expected = [f"sum-{number}" for number in range(COUNT)]
        assert [each["slug"] for each in status()["items"]] == expected
        stored = all_items(server.admin, "/problem-summaries", q="sum-")
        assert [each["slug"] for each in stored] == expected
