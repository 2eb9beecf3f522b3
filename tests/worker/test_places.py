"""Jobs that step aside never exceed the slots, and always come back."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

from app.jobs.queue import Job, JobKind
from app.worker import places
from app.worker.places import MOST_ASIDE_PER_SLOT, Places
from tests.support.server import wait_until

JOBS = [Job(JobKind.JUDGE, number) for number in range(30)]


def test_a_job_keeps_its_slot_during_its_turn_or_if_nobody_waits():
    for waits, turn_seconds in ((True, 1000), (False, 0)):
        extra = []
        shared = Places(1, lambda waits=waits: waits, extra.append, turn_seconds)
        with shared.holding(JOBS[0]):
            shared.give_way(JOBS[0])
        assert extra == []


def test_a_slot_that_nobody_takes_goes_back(monkeypatch):
    monkeypatch.setattr(places, "OFFER_SECONDS", 0.2)
    extra = []
    shared = Places(1, lambda: True, extra.append, 0)
    with shared.holding(JOBS[0]):
        shared.give_way(JOBS[0])
        assert extra == [1, 0]


def test_a_job_that_was_left_behind_takes_no_slot():
    extra = []
    shared = Places(1, lambda: True, extra.append, 0)
    with shared.holding(JOBS[0]):
        pass
    shared.give_way(JOBS[0])
    assert extra == []


def test_all_finish_and_no_more_run_than_there_are_slots():
    slots, waiting, extra, running, seen = 2, list(JOBS), [0], set(), []
    shared = Places(slots, lambda: bool(waiting), extra.append, 0)

    def judge(job):
        with shared.holding(job):
            for _ in range(random.Random(job.subject_id).randint(1, 20)):
                shared.give_way(job)
                running.add(job)
                seen.append(len(running))
                time.sleep(0.002)
                running.remove(job)
        return job

    with ThreadPoolExecutor(len(JOBS)) as pool:
        taken = []
        while waiting:
            wait_until(lambda: sum(not each.done() for each in taken) < slots + extra[-1])
            taken.append(pool.submit(judge, waiting.pop(0)))
        assert [each.result() for each in taken] == JOBS
    assert max(seen) <= slots
    assert 0 < max(extra) <= MOST_ASIDE_PER_SLOT * slots + 1
    assert extra[-1] == 0
