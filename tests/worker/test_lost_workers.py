"""Workers die, freeze and stop, and the database restarts. Each judging gets one verdict."""

import signal

import pytest

from tests.support.api import SUBMIT, refusal
from tests.support.databases import POSTGRESQL
from tests.support.operating import readiness, status, verdicts, worker_states
from tests.support.postgresql import cluster
from tests.support.processes import (
    allow_long_waits,
    descendants,
    gated_program,
    is_alive,
    kill_and_outlive,
    release,
)
from tests.support.programs import ACCEPTED, GATED, SLUG
from tests.support.server import PATIENCE_SECONDS, Server, Worker, wait_until

ANSWERS = {"answers": {"3": "0"}}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """It judges too, one at a time, and outlives the workers."""
    settings = {"languages": "c", "workers": 1, "heartbeat_timeout_seconds": 3}
    with Server(tmp_path_factory.mktemp("lost"), database=POSTGRESQL, **settings) as server:
        allow_long_waits(server)
        yield server


@pytest.fixture
def student(server):
    return server.new_user()


@pytest.fixture
def start_busy_worker(server, student, tmp_path):
    """Returns a worker, its submission and that one's program. The server's own slot is free."""
    worker = Worker(server, tmp_path)

    def start(**settings):
        student.submit(SLUG, **GATED)
        blocker = gated_program(server)
        submission = student.submit(SLUG, **GATED)
        worker.start(**settings)
        program = gated_program(worker)
        release(blocker)
        wait_until(lambda: not is_alive(blocker))
        return worker, submission, program

    yield start
    worker.stop()


def test_the_jobs_of_a_worker_that_never_returns_go_to_another(server, student, start_busy_worker):
    worker, submission, _ = start_busy_worker()
    kill_and_outlive(worker)
    release(gated_program(server))
    assert verdicts(student, submission) == ["AC"]
    assert worker_states(server)[worker.id] == "lost"


def test_a_worker_that_returns_late_changes_nothing(server, student, start_busy_worker):
    worker, submission, stale_program = start_busy_worker()
    worker.process.send_signal(signal.SIGSTOP)
    try:
        program = gated_program(server)
    finally:
        worker.process.send_signal(signal.SIGCONT)
    release(stale_program)
    wait_until(lambda: "is discarded" in worker.log)
    assert student.get(f"/submissions/{submission['id']}").json()["status"] == "judging"

    release(program)
    assert verdicts(student, submission) == ["AC"]
    wait_until(lambda: worker_states(server)[worker.id] == "alive")


def test_sigterm_finishes_what_runs_and_takes_no_more(server, student, start_busy_worker):
    patient = {"drain_seconds": PATIENCE_SECONDS, "heartbeat_timeout_seconds": PATIENCE_SECONDS}
    worker, running, program = start_busy_worker(**patient)
    student.submit(SLUG, **GATED)
    blocker = gated_program(server)
    waiting = student.submit(SLUG, **ANSWERS)
    family = descendants(worker)
    worker.process.terminate()
    wait_until(lambda: "Stopping" in worker.log)
    release(program)

    assert worker.process.wait(PATIENCE_SECONDS) == 0
    assert not any(map(is_alive, family))
    assert student.get(f"/submissions/{running['id']}").json()["verdict"] == "AC"
    assert student.get(f"/submissions/{waiting['id']}").json()["status"] == "queued"
    assert worker.id not in worker_states(server)
    release(blocker)
    assert verdicts(student, waiting) == ["WA"]


@pytest.mark.parametrize(
    "accident",
    [
        "DELETE FROM workflow_status WHERE status = 'ENQUEUED'",
        "UPDATE workflow_status SET status = 'ERROR' WHERE status = 'ENQUEUED'",
        "UPDATE workflow_status SET status = 'PENDING', executor_id = "
        "(SELECT id FROM workers ORDER BY started_at LIMIT 1) WHERE status = 'ENQUEUED'",
    ],
    ids=["vanished", "failed", "taken but never begun"],
)
def test_a_submission_whose_job_is_lost_is_judged(server, student, accident):
    student.submit(SLUG, **GATED)
    blocker = gated_program(server)
    submission = student.submit(SLUG, **ANSWERS)
    assert server.sql(f"{accident} RETURNING 1")
    release(blocker)
    assert verdicts(student, submission) == ["WA"]


def test_a_restart_of_the_database(server, student):
    running = student.submit(SLUG, **GATED)
    program = gated_program(server)
    queued = student.submit(SLUG, **ACCEPTED)
    cluster().crash()
    try:
        refused = student.post(SUBMIT, json=ACCEPTED)
        assert "database" in refusal(refused, 503)
        assert refused.headers["retry-after"]
        assert readiness(server).status_code == 503
        assert student.get(f"{server.url}/healthz").status_code == 200
        release(program)
        wait_until(lambda: "Trying again" in server.log)
    finally:
        cluster().start()

    assert verdicts(student, running) == verdicts(student, queued) == ["AC"]
    assert readiness(server).status_code == 200
    wait_until(lambda: not status(server)["queues"][0]["running"])
    assert cluster().password not in server.log
