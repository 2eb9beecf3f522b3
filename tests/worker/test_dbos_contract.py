"""What we use of DBOS beyond its public interface: its in-memory queues and its table of jobs.

If one of these fails after an upgrade of DBOS, app/jobs/slots.py or queue.py must follow it.
"""

import multiprocessing
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import timedelta

import pytest
from dbos import DBOS

from app.db.base import now
from app.db.database import open_engine
from app.jobs import slots
from app.jobs.consumer import Consumer
from app.jobs.queue import BACKGROUND_QUEUE, LAST_PRIORITY, LIVE_QUEUE, Job, JobKind, JobQueue
from app.services.operations import startup
from app.settings import Settings
from tests.support.databases import BOTH, empty_database
from tests.support.server import wait_until

FIRST, SECOND, THIRD = (Job(JobKind.JUDGE, number) for number in (1, 2, 3))
BACKGROUND = Job(JobKind.TIME_CASE, 1)
JOBS = (FIRST, SECOND, THIRD, BACKGROUND)


def in_a_new_process(function, *arguments):
    """DBOS allows one consumer a process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(function, *arguments).result()


@pytest.mark.parametrize("kind", BOTH)
def test_slots_bound_the_running_jobs_and_the_table_shows_them(kind, tmp_path):
    in_a_new_process(run_jobs, Settings(data_dir=tmp_path, database_url=empty_database(kind)))


def run_jobs(settings):
    database = startup.connect(settings)
    queue = JobQueue(open_engine(database.url, durable=False))
    gates = {job: threading.Event() for job in JOBS}
    try:
        follow_jobs(database, queue, gates)
    finally:
        for gate in gates.values():
            gate.set()
        DBOS.destroy()


def follow_jobs(database, queue, gates):
    def read(query):
        with database.read() as session:
            return query(session)

    def running():
        return {each.job for each in read(queue.running)}

    def settled(expected):
        wait_until(lambda: running() >= expected, f"{expected} to run")
        # Several polls, in which DBOS would take a job that it should not.
        time.sleep(10 * slots.POLL_SECONDS)
        assert running() == expected

    with database.write() as session:
        for job, priority in zip(JOBS, (1, 2, LAST_PRIORITY, 1), strict=True):
            queue.add(session, job.kind, job.subject_id, priority=priority)
    assert read(queue.unfinished) == set(JOBS)
    assert queue.queues_with_work() == {LIVE_QUEUE, BACKGROUND_QUEUE}
    assert queue.waits_ahead_of(2)
    backlog = read(queue.backlogs)[LIVE_QUEUE]
    assert backlog.waiting == 3
    assert abs(now() - backlog.oldest) < timedelta(minutes=5)

    slots.POLL_SECONDS = 0.03
    own = slots.Slots(1)
    own.take_jobs(False)
    Consumer(queue, lambda job: gates[job].wait(), lambda _: False, slots=own, executor_id="us")
    settled(set())
    own.take_jobs(True)
    settled({FIRST, BACKGROUND})
    assert not queue.waits_ahead_of(2)
    for each in read(queue.running):
        assert each.worker_id == "us"
        assert abs(now() - each.since) < timedelta(minutes=5)

    gates[FIRST].set()
    wait_until(lambda: FIRST not in read(queue.unfinished), "the job to end")
    settled({SECOND, BACKGROUND})
    assert queue.prune() == 1
    assert queue.queues_with_work() == {LIVE_QUEUE}

    # A job that is running can be queued again, and moves up once it has waited long enough.
    with database.write() as session:
        queue.add_again(session, SECOND, priority=5)
    queue.promote_longest_paused(after_seconds=3600)
    assert queue.waits_ahead_of(6) and not queue.waits_ahead_of(5)
    queue.promote_longest_paused(after_seconds=-1)
    assert queue.waits_ahead_of(2)
    assert read(queue.unfinished) == {SECOND, THIRD, BACKGROUND}
    gates[SECOND].set()
    settled({THIRD, BACKGROUND})
    assert queue.prune() == 2
