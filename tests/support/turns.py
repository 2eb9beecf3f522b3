"""Judges with a pause after every run."""

from contextlib import suppress

from app.judge.grading import judge_program
from app.judge.turn import Checkpoint, Turn
from app.worker.fair_turn import TurnOverError


class OneRun(Turn):
    has_run = False

    def begin_run(self):
        if self.has_run:
            raise TurnOverError
        self.has_run = True
        return False


def judge_in_turns(host, compilation, task, **options):
    """Nothing but the stored text passes from one turn to the next."""
    stored = None
    while True:
        turn = OneRun(Checkpoint.loads(stored))
        with suppress(TurnOverError):
            return judge_program(host, compilation, task, turn=turn, **options)
        stored = turn.checkpoint.dumps()
