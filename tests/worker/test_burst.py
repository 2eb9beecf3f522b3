"""A whole class submits at the same moment."""

from concurrent.futures import ThreadPoolExecutor

from tests.support.api import right_answers, sql
from tests.support.programs import SLUG, WRONG
from tests.support.server import Server


def test_a_hundred_submissions_at_once(tmp_path):
    with Server(tmp_path, languages="c") as server, ThreadPoolExecutor(100) as pool:
        students = [server.new_user() for _ in range(10)] * 10
        bodies = [WRONG] * 10 + [{"answers": right_answers(server)}] * 90
        judged = list(pool.map(lambda who, body: who.judged(SLUG, **body), students, bodies))
        assert [each["verdict"] for each in judged] == ["WA"] * 10 + ["AC"] * 90
        assert [each["user"] for each in judged] == [each.username for each in students]
        assert sql(server, "SELECT count(*), max(attempts) FROM judgings") == [(100, 1)]
        assert "locked" not in server.log
        assert "Traceback" not in server.log
