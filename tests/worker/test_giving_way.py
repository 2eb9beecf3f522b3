"""Background work waits while live judging needs every core."""

import os

import pytest

from tests.support import faulty
from tests.support.api import refusal, sql
from tests.support.processes import gated_program, release
from tests.support.programs import ACCEPTED, GATED, SLUG
from tests.support.server import GRIDJUDGE, Server, wait_until

pytestmark = pytest.mark.slow


def test_a_search_waits_for_a_spare_core_and_delays_no_verdict(tmp_path):
    on_one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0))), *GRIDJUDGE]
    with Server(tmp_path, on_one_core, languages="c", wait_seconds=1) as server:
        # Not through the API, whose timing of every case would take the search's place.
        sql(server, "UPDATE revisions SET time_limit_ms = 60000")
        student = server.new_user()
        student.submit(SLUG, **GATED)
        gated_program(server)
        wrong = student.verdict_of(student.submit(SLUG, **faulty.BRICKS_COST_ONE)["id"])
        path = f"/submissions/{wrong['id']}/explanation"
        wait_until(lambda: sql(server, "SELECT attempts FROM explanations") == [(1,)], "the job")

        assert student.verdict_of(student.submit(SLUG, **ACCEPTED)["id"])["verdict"] == "AC"
        waiting = student.get(f"{path}?wait=true")
        assert (waiting.status_code, waiting.json()["state"]) == (202, "searching")
        assert "no counterexample yet" in refusal(student.get(f"{path}/picture"), 404)
        assert server.admin.post(f"/problems/{SLUG}/stress").json()["submissions"] == 1
        assert "not finished" in refusal(server.admin.post(f"/problems/{SLUG}/stress"), 409)

        release(gated_program(server))
        wait_until(lambda: student.get(path).status_code == 200, "the explanation")
        assert student.get(path).json()["hints"][0]["code"] == "bricks-cost-one"
