import pytest

from app.jobs.queue import FIRST_PRIORITY, LAST_PRIORITY
from app.judge.turn import Checkpoint
from app.worker import fair_turn
from app.worker.fair_turn import FairTurn, TurnOverError


def turn_with(waiting, seconds=0, is_rejudge=False):
    return FairTurn(Checkpoint(seconds=seconds), lambda own: waiting < own, is_rejudge=is_rejudge)


def test_only_a_first_run_is_a_probe_and_only_if_somebody_waits():
    turn = turn_with(FIRST_PRIORITY)
    assert [turn.begin_run(), turn.begin_run()] == [True, False]
    assert not turn_with(FIRST_PRIORITY, seconds=0.3).begin_run()
    assert not turn_with(LAST_PRIORITY).begin_run()


@pytest.mark.parametrize("cause", ["timeout", "long turn"])
def test_a_turn_ends_after_one_run_at_the_earliest(cause, monkeypatch):
    turn = turn_with(FIRST_PRIORITY)
    if cause == "long turn":
        monkeypatch.setattr(fair_turn, "TURN_SECONDS", 0)
        monkeypatch.setattr(fair_turn.time, "monotonic", lambda: turn._began)
    turn.begin_run()
    if cause == "timeout":
        turn.note_timeout()
    with pytest.raises(TurnOverError):
        turn.begin_run()


def test_who_has_used_less_goes_first_and_rejudges_last():
    priorities = [turn_with(0, seconds).priority for seconds in (0.3, 1.5, 60)]
    assert FIRST_PRIORITY + 1 < priorities[0] < priorities[1] < priorities[2] < LAST_PRIORITY
    assert turn_with(0, is_rejudge=True).priority == LAST_PRIORITY


def test_equals_do_not_make_way_for_each_other():
    turn = turn_with(LAST_PRIORITY, is_rejudge=True)
    turn.begin_run()
    turn.note_timeout()
    assert not turn.begin_run()
