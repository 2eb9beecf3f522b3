"""What holds while a program runs."""

import os
import signal
import time

import pytest

from app.worker.fair_turn import TURN_SECONDS
from tests.support.api import SUBMIT, all_items, events, finished_judgings, sql
from tests.support.processes import allow_long_waits, gated_program, release, sandbox_of
from tests.support.programs import GATED, SLUG, WRONG
from tests.support.server import Server, wait_until


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("running")
    with Server(folder, languages="c", workers=1, wait_seconds=0.2) as server:
        allow_long_waits(server)
        yield server


@pytest.fixture
def student(server):
    return server.new_user()


def test_the_wait_is_bounded_and_events_end_with_the_verdict(server, student):
    response = student.post(f"{SUBMIT}?wait=true", json=GATED)
    assert (response.status_code, response.json()["verdict"]) == (202, None)
    path = f"/submissions/{response.json()['id']}"
    program = gated_program(server)
    with student.stream("GET", f"{path}/events") as response:
        assert response.headers["content-type"].startswith("text/event-stream")
        stream = events(response)
        first = next(stream)
        release(program)
        *progress, last = stream
    assert first == ("progress", {"status": "judging", "verdicts": [], "cases_total": 20})
    assert all(set(state["verdicts"]) <= {"AC"} for _, state in progress)
    assert last == ("verdict", student.get(path).json())
    assert last[1]["verdict"] == "AC"


def test_no_transaction_is_open_while_a_program_runs(server, student):
    submission = student.submit(SLUG, **GATED)
    program = gated_program(server)
    server.new_user()
    # An older reader or any writer would keep the log from being emptied.
    wait_until(lambda: sql(server, "PRAGMA wal_checkpoint(TRUNCATE)") == [(0, 0, 0)])
    release(program)
    assert student.verdict_of(submission["id"])["verdict"] == "AC"


def test_the_old_result_stands_during_a_rejudge(server, student):
    path = f"/submissions/{(submission_id := student.submit(SLUG, **GATED)['id'])}"
    release(gated_program(server))
    old = student.verdict_of(submission_id)

    assert server.admin.post(f"{path}/rejudge").status_code == 202
    program = gated_program(server)
    assert student.get(path).json() == old
    during = all_items(student, f"{path}/judgings")
    assert [(each["verdict"], each["current"]) for each in during] == [("AC", True), (None, False)]
    assert during[1]["started_at"]
    assert during[1]["finished_at"] is None
    release(program)
    assert [each["current"] for each in finished_judgings(student, submission_id)] == [False, True]


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_program_killed_from_outside_is_judged_again(server, student, number):
    submission = student.submit(SLUG, **GATED)
    first = gated_program(server)
    os.kill(first, number)
    release(gated_program(server, other_than=first))
    assert student.verdict_of(submission["id"])["verdict"] == "AC"


def test_a_sandbox_that_keeps_dying_gives_je_which_a_rejudge_replaces(server, student):
    submission_id = student.submit(SLUG, **GATED)["id"]
    program = None
    for _ in range(3):
        program = gated_program(server, other_than=program)
        os.kill(sandbox_of(server, program), signal.SIGKILL)
    failed = student.verdict_of(submission_id)
    assert failed["verdict"] == "JE"
    assert "not your fault" in failed["message"]

    server.admin.post(f"/submissions/{submission_id}/rejudge")
    release(gated_program(server, other_than=program))
    finished_judgings(student, submission_id)
    assert student.verdict_of(submission_id)["verdict"] == "AC"


def test_students_take_turns_and_rejudges_come_last(server):
    blocker, eager, other = (server.new_user() for _ in range(3))
    old = other.verdict_of(other.submit(SLUG, **WRONG)["id"])["id"]
    blocker.submit(SLUG, **GATED)
    program = gated_program(server)
    server.admin.post(f"/submissions/{old}/rejudge")
    first, second, third, late = (
        each.submit(SLUG, answers={"3": "1"})["id"] for each in (eager, eager, eager, other)
    )
    release(program)
    finished_judgings(other, old)
    newest = sql(server, "SELECT submission_id FROM judgings ORDER BY started_at DESC LIMIT 5")
    assert [row[0] for row in reversed(newest)] == [first, late, second, third, old]


def test_a_long_judging_makes_way_for_those_that_have_used_less(server):
    slow, other = server.new_user(), server.new_user()
    long = slow.submit(SLUG, **GATED)["id"]
    program = gated_program(server)
    second, newcomer = (each.submit(SLUG, answers={"3": "1"})["id"] for each in (slow, other))
    time.sleep(TURN_SECONDS)
    release(program)
    slow.verdict_of(second)
    judged = slow.verdict_of(long)
    assert [case["verdict"] for case in judged["cases"]] == ["AC"] * 20
    newest = sql(
        server, "SELECT submission_id, attempts FROM judgings ORDER BY finished_at DESC LIMIT 3"
    )
    assert newest[::-1] == [(newcomer, 1), (second, 1), (long, 1)]
