"""An acknowledged submission is never lost."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from app.jobs.queue import JobKind
from app.services.core.jobs import JOB_TYPES
from tests.support.api import right_answers, sql
from tests.support.operating import verdicts
from tests.support.packages import legacy, send_package
from tests.support.processes import (
    allow_long_waits,
    descendants,
    gated_program,
    is_alive,
    release,
)
from tests.support.programs import ACCEPTED, GATED, SLUG, WRONG
from tests.support.server import Server, wait_until

# A restart must not need the heartbeat to run out.
PATIENT = {"heartbeat_timeout_seconds": 3600, "drain_seconds": 0.2}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("restarts"), languages="c", workers=1, **PATIENT) as server:
        allow_long_waits(server)
        yield server


@pytest.mark.parametrize("end", [Server.kill, Server.stop], ids=["SIGKILL", "SIGTERM"])
def test_running_and_queued_submissions_finish_after_a_restart(server, end):
    student = server.new_user()
    running = student.submit(SLUG, **GATED)
    gated_program(server)
    queued = student.submit(SLUG, **WRONG)
    sandbox = descendants(server)
    end(server)
    wait_until(lambda: not any(map(is_alive, sandbox)), "the sandbox to end")

    server.start()
    release(gated_program(server))
    assert verdicts(student, running) == ["AC"]
    assert verdicts(student, queued) == ["WA"]
    # An orderly stop does not count against a job.
    attempts = sql(server, "SELECT attempts FROM judgings WHERE submission_id = ?", running["id"])
    assert attempts == [(2 if end is Server.kill else 1,)]


@pytest.mark.slow
def test_what_a_server_without_workers_took_is_judged_later(tmp_path):
    with Server(tmp_path, languages="c,python", workers=0) as server:
        student = server.new_user()
        program, deadly, damaged = (student.submit(SLUG, **b) for b in (ACCEPTED, ACCEPTED, WRONG))
        answers = student.submit(SLUG, answers=right_answers(server))
        withdrawn = student.submit(SLUG, language="python", source="print(1)")
        assert (program["status"], program["verdict"], program["cases"]) == ("queued", None, [])
        server.kill()
        worn_out = "UPDATE judgings SET attempts = ? WHERE submission_id = ?"
        sql(server, worn_out, JOB_TYPES[JobKind.JUDGE].max_attempts, deadly["id"])
        sql(server, "UPDATE blob_chunks SET data = x'00' WHERE data = ?", WRONG["source"].encode())

        server.start(workers=2, languages="c")
        assert verdicts(student, program) == verdicts(student, answers) == ["AC"]
        for submission, cause in ((deadly, "5 times"), (damaged, "log"), (withdrawn, "python")):
            assert verdicts(student, submission) == ["JE"]
            assert cause in student.verdict_of(submission["id"])["message"]


@pytest.mark.slow
def test_finished_jobs_are_pruned_and_their_results_kept(server):
    student = server.new_user()
    done = student.judged(SLUG, **WRONG)
    wait_until(lambda: sql(server, "SELECT DISTINCT status FROM workflow_status") == [("SUCCESS",)])
    server.stop()
    server.start()
    wait_until(lambda: not sql(server, "SELECT 1 FROM workflow_status"), "the pruning")
    assert sql(server, "SELECT 1 FROM operation_outputs") == []
    assert student.verdict_of(done["id"]) == done


def test_a_stop_during_an_import_hands_back_every_job(tmp_path):
    slow = {"submissions/accepted/sum.py": "import time\ntime.sleep(60)\n"}
    with (
        Server(tmp_path, languages="c,python", workers=1, **PATIENT) as server,
        ThreadPoolExecutor(1) as pool,
    ):
        allow_long_waits(server)
        student = server.new_user()
        importing = pool.submit(send_package, server.admin, "sums", legacy(slow))
        wait_until(lambda: sql(server, "SELECT 1 FROM preparations WHERE attempts > 0"))
        running = student.submit(SLUG, **GATED)
        wait_until(lambda: sql(server, "SELECT 1 FROM judgings WHERE attempts > 0"))
        server.stop()

        assert importing.result().json()["code"] == "shutting-down"
        assert "Traceback" not in server.log
        assert sql(server, "SELECT id FROM workers") == []
        assert sql(server, "SELECT status, attempts FROM judgings") == [("queued", 0)]
        server.start()
        release(gated_program(server))
        assert verdicts(student, running) == ["AC"]
