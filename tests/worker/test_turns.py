"""A job that runs alone holds up the others, but not for ever."""

from app.jobs.queue import Job, JobKind
from app.jobs.turns import Turns

FIRST, SECOND = Job(JobKind.JUDGE, 1), Job(JobKind.EXPLAIN, 2)


def test_no_job_is_taken_while_one_runs_alone():
    told = []
    with Turns(told.append).turn(FIRST, alone=True):
        assert told == [False]
    assert told == [False, True]


def test_one_that_hangs_stops_neither_a_loner_nor_the_others():
    turns = Turns(lambda _: None, alone_seconds=0.05)
    for alone in (True, False):
        with turns.turn(FIRST, alone=alone), turns.turn(SECOND, alone=not alone):
            assert turns.begun() == [FIRST, SECOND]
    assert turns.begun() == []
