"""Jobs that kill or block their worker, which shares a SQLite folder with the server."""

import pytest

from app.jobs.queue import JobKind
from app.services.core.jobs import JOB_TYPES
from app.worker.runner import ALONE_AFTER_ATTEMPTS
from tests.support.operating import verdicts
from tests.support.processes import (
    allow_long_waits,
    gated_program,
    gated_programs,
    kill_and_outlive,
    release,
)
from tests.support.programs import GATED, SLUG
from tests.support.server import Server, Worker, wait_until


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("bad"), languages="c", workers=0) as server:
        allow_long_waits(server)
        yield server


def leave_one_attempt(server, submission):
    statement = "UPDATE judgings SET attempts = ? WHERE submission_id = ?"
    server.sql(statement, JOB_TYPES[JobKind.JUDGE].max_attempts - 1, submission["id"])


def being_judged(server):
    return [
        row[0] for row in server.sql("SELECT submission_id FROM judgings WHERE status='judging'")
    ]


def test_a_job_that_kills_its_worker_takes_no_other_with_it(server, tmp_path):
    student = server.new_user()
    deadly, innocent = (student.submit(SLUG, **GATED) for _ in range(2))
    with Worker(server, tmp_path, workers=2) as worker:
        for _ in range(ALONE_AFTER_ATTEMPTS):
            gated_programs(worker, 2)
            kill_and_outlive(worker)
            if server.sql("SELECT max(attempts) FROM judgings") == [(ALONE_AFTER_ATTEMPTS,)]:
                # One more death beside the other would now be the end of either.
                leave_one_attempt(server, deadly)
                leave_one_attempt(server, innocent)
            worker.start()

        program, seen = None, []
        for _ in range(2):
            program = gated_program(worker, other_than=program)
            seen += being_judged(server)
            if seen[-1] == deadly["id"]:
                kill_and_outlive(worker)
                worker.start()
            else:
                release(program)

        assert sorted(seen) == [deadly["id"], innocent["id"]]
        assert verdicts(student, innocent) == ["AC"]
        assert verdicts(student, deadly) == ["JE"]
        assert [each.name for each in (server.data_dir / "workers").iterdir()] == [worker.id]


def test_a_job_that_is_stuck_frees_its_slot_and_ends(server, tmp_path):
    student = server.new_user()
    stuck = student.submit(SLUG, **GATED)
    leave_one_attempt(server, stuck)
    with Worker(server, tmp_path, job_timeout_seconds=1, heartbeat_timeout_seconds=3) as worker:
        program = gated_program(worker)
        assert verdicts(student, stuck) == ["JE"]
        assert "has made no progress" in worker.log
        assert student.judged(SLUG, answers={"3": "0"})["verdict"] == "WA"
        release(program)
        wait_until(lambda: "is discarded" in worker.log)
        assert verdicts(student, stuck) == ["JE"]
