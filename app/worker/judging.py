"""The job that judges one submission. Whatever goes wrong, it ends in one verdict."""

import logging
import time
from functools import partial

from sqlalchemy.orm import Session

from app.db.database import after_commit
from app.db.models import Judging
from app.domain.verdicts import Verdict
from app.domain.wording import say
from app.judge.build_store import BuildStore
from app.judge.results import Judgement
from app.sandbox import SandboxError
from app.services.core.context import Context
from app.services.core.jobs import Attempt
from app.services.submissions import judgings, pauses
from app.worker import progress, room
from app.worker.attempts import Handler, PausedError
from app.worker.fair_turn import FairTurn, TurnOverError
from app.worker.patience import patiently
from app.worker.verdicts import Sharing, judge_error, reach_verdict

SANDBOX_TRIES = 3

log = logging.getLogger(__name__)


def judging_handler(context: Context, builds: BuildStore, sharing: Sharing) -> Handler:
    def record(judgement: Judgement, session: Session, judging: Judging) -> None:
        judgings.record(context, judgement, session, judging)
        fields = {"judging": judging.id, "attempt": judging.attempts, "verdict": judgement.verdict}
        message = f"Judging {judging.id} ended as {judgement.verdict}."
        after_commit(session, partial(log.info, message, extra={"fields": fields}))

    return Handler(
        lambda attempt: partial(record, _judge(context, builds, sharing, attempt)),
        lambda cause: partial(record, judge_error(cause)),
    )


def _judge(context: Context, builds: BuildStore, sharing: Sharing, attempt: Attempt) -> Judgement:
    work = judgings.work_of(context, attempt.row_id)
    for tries in range(SANDBOX_TRIES):
        time.sleep(tries / 2)
        room.require_room(context.machine)
        # Read for each try: what a failing sandbox has measured is not to be trusted.
        checkpoint, is_rejudge = pauses.start_of(context, attempt.row_id)
        turn = FairTurn(checkpoint, sharing.waits_ahead_of, is_rejudge=is_rejudge)
        try:
            with progress.reporting(context, attempt) as report:
                judgement = reach_verdict(context, builds, work, report, sharing.spare_core, turn)
            if judgement.verdict is not Verdict.AC:
                room.check_blame(context.machine, judgement)
            return judgement
        except TurnOverError:
            # On a full disk, a case may have failed through no fault of the program.
            room.require_room(context.machine)
            patiently(partial(pauses.pause, context, attempt, checkpoint, turn.priority))
            raise PausedError from None
        except SandboxError as error:
            log.warning("Judging %d: %s", attempt.row_id, error)
    return judge_error(say("The sandbox failed; the judge's log has the cause."))
