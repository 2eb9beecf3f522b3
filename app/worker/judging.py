"""The job that judges one submission. Whatever goes wrong, it ends in one verdict."""

import logging
import time

from app.domain.verdicts import Verdict
from app.judge.build_store import BuildStore
from app.judge.results import Judgement
from app.sandbox import SandboxError
from app.services.core.context import Context
from app.services.submissions import judgings
from app.services.submissions.judgings import SupersededError
from app.worker import progress, room
from app.worker.patience import patiently
from app.worker.verdicts import Sharing, judge_error, reach_verdict

# A job that was started this often without finishing may be what brings the judge down.
MAX_ATTEMPTS = 5
SANDBOX_TRIES = 3

log = logging.getLogger(__name__)


def judge(context: Context, builds: BuildStore, sharing: Sharing, judging_id: int) -> None:
    attempt = patiently(lambda: judgings.claim(context, judging_id))
    if attempt is None:
        return

    def store(judgement: Judgement) -> None:
        patiently(lambda: judgings.finish(context, judging_id, attempt, judgement))
        fields = {"judging": judging_id, "attempt": attempt, "verdict": judgement.verdict.value}
        log.info("Judging %d ended as %s.", judging_id, fields["verdict"], extra={"fields": fields})

    try:
        try:
            store(
                patiently(
                    lambda: _judge_with_retries(context, builds, sharing, judging_id, attempt)
                )
            )
        except SupersededError:
            raise
        except Exception:
            log.exception("Judging %d failed.", judging_id)
            store(judge_error("The judge failed; its log has the cause."))
    except SupersededError:
        log.warning("Judging %d has gone to another attempt. This one is discarded.", judging_id)


def _judge_with_retries(
    context: Context, builds: BuildStore, sharing: Sharing, judging_id: int, attempt: int
) -> Judgement:
    if attempt > MAX_ATTEMPTS:
        return judge_error(f"The judge stopped {MAX_ATTEMPTS} times while it worked on this.")
    work = judgings.work_of(context, judging_id, attempt)
    for tries in range(SANDBOX_TRIES):
        time.sleep(tries / 2)
        room.require_room(context.machine)
        try:
            with progress.reporting(context, work) as report:
                judgement = reach_verdict(context, builds, work, report, sharing)
            if judgement.verdict is not Verdict.AC:
                room.check_blame(context.machine, judgement)
            return judgement
        except SandboxError as error:
            log.warning("Judging %d: %s", judging_id, error)
    return judge_error("The sandbox failed; the judge's log has the cause.")
