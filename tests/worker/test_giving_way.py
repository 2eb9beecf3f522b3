"""Background work waits while live judging needs every core, and survives a restart."""

import os

from tests.support import faulty
from tests.support.api import refusal, sql
from tests.support.processes import allow_long_waits, gated_program, release
from tests.support.programs import ACCEPTED, GATED, SLUG
from tests.support.server import GRIDJUDGE, Server, wait_until


def test_a_search_waits_for_a_spare_core_and_delays_no_verdict(tmp_path):
    on_one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0))), *GRIDJUDGE]
    with Server(tmp_path, on_one_core, languages="c", wait_seconds=1) as server:
        allow_long_waits(server)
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
        assert server.admin.post(f"/problems/{SLUG}/stress").status_code == 202
        assert "not finished" in refusal(server.admin.post(f"/problems/{SLUG}/stress"), 409)

        # The compiled program is lost with the process, and the search is not.
        first = gated_program(server)
        server.kill()
        server.start()
        release(gated_program(server, other_than=first))
        wait_until(lambda: student.get(path).status_code == 200, "the explanation")
        assert student.get(path).json()["hints"][0]["code"] == "bricks-cost-one"
