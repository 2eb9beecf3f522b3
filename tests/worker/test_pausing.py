"""Judgings that pause go behind new ones, hold nothing meanwhile, and go on anywhere."""

import json

import pytest

from tests.support.api import events
from tests.support.databases import POSTGRESQL, SQLITE
from tests.support.operating import status
from tests.support.processes import gated_program, release
from tests.support.programs import ACCEPTED, GATED, SLUG
from tests.support.server import Server, Worker

ENDLESS = {"language": "c", "source": "int main(void) { for (;;); }"}
TIMED_OUT = ["TLE"] * 3 + [None] * 17
PAUSED = "SELECT checkpoint FROM judgings WHERE status = 'queued' AND checkpoint IS NOT NULL"


@pytest.fixture
def server(tmp_path, request):
    with Server(tmp_path / "server", languages="c", workers=0, database=request.param) as server:
        server.sql("UPDATE problems SET explanations = false")
        yield server


@pytest.fixture
def worker(server, tmp_path):
    def new(name):
        return Worker(server, tmp_path / name, workers=1, drain_seconds=0)

    return new


def limit_to(server, ms):
    server.sql("UPDATE revisions SET time_limit_ms = ?", ms)


def verdicts(judged):
    return [case["verdict"] for case in judged["cases"]]


@pytest.mark.parametrize("server", [SQLITE], indirect=True)
def test_a_right_program_overtakes_a_class_of_endless_loops(server, worker):
    limit_to(server, 200)
    ids = [server.new_user().submit(SLUG, **ENDLESS)["id"] for _ in range(3)]
    right = server.new_user().submit(SLUG, **ACCEPTED)["id"]
    with worker("only"):
        for each in ids:
            assert verdicts(server.admin.verdict_of(each)) == TIMED_OUT
    assert server.admin.verdict_of(right)["verdict"] == "AC"
    rows = server.sql(
        "SELECT submission_id, attempts, checkpoint FROM judgings ORDER BY finished_at"
    )
    assert rows[0][0] == right
    assert {tuple(row[1:]) for row in rows} == {(1, None)}


@pytest.mark.parametrize("server", [POSTGRESQL], indirect=True)
def test_another_worker_goes_on_from_the_stored_cases(server, worker):
    limit_to(server, 1000)
    student = server.new_user()
    endless = student.submit(SLUG, **ENDLESS)["id"]
    gated = student.submit(SLUG, **GATED)["id"]
    # As a third submission: too far back to cause a probe, but ahead of a whole timeout.
    server.sql("UPDATE workflow_status SET priority = 3 WHERE priority = 2")
    with worker("first") as first:
        gated_program(first)
        taken = [job["submission_id"] for each in status(server)["workers"] for job in each["jobs"]]
        assert taken == [gated]
    with student.stream("GET", f"/submissions/{endless}/events") as response:
        state = {"status": "queued", "verdicts": ["TLE"], "cases_total": 20}
        assert next(events(response)) == ("progress", state)

    [(stored,)] = server.sql(PAUSED)
    checkpoint = json.loads(stored)
    [case] = checkpoint["cases"].values()
    case["result"]["time_ms"] = 4321
    server.sql(
        "UPDATE judgings SET checkpoint = ? WHERE checkpoint = ?", json.dumps(checkpoint), stored
    )
    limit_to(server, 200)
    with worker("second") as second:
        release(gated_program(second))
        judged = server.admin.verdict_of(endless)
    assert (verdicts(judged), judged["cases"][0]["time_ms"]) == (TIMED_OUT, 4321)
