"""The job that judges one submission. Whatever goes wrong, it ends in one verdict."""

import logging
import time
from collections.abc import Callable, Sequence

from app.judge.build_store import BuildStore
from app.judge.results import CaseResult, Judgement
from app.sandbox import SandboxError
from app.services import judgings
from app.services.context import Context
from app.services.judgings import Work
from app.worker.patience import patiently
from app.worker.verdicts import judge_error, reach_verdict

# A job that was started this often without finishing may be what brings the judge down.
MAX_ATTEMPTS = 5
SANDBOX_TRIES = 3
# Also keeps the stream of progress from timing each hidden case.
PROGRESS_SECONDS = 0.25

log = logging.getLogger(__name__)


def judge(context: Context, builds: BuildStore, judging_id: int) -> None:
    try:
        work = patiently(lambda: judgings.begin(context, judging_id))
        if work is not None:
            judgement = patiently(lambda: _judge_with_retries(context, builds, work))
            patiently(lambda: judgings.finish(context, judging_id, judgement))
    except Exception:
        log.exception("Judging %d failed.", judging_id)
        failure = judge_error("The judge failed; its log has the cause.")
        patiently(lambda: judgings.finish(context, judging_id, failure))


def _judge_with_retries(context: Context, builds: BuildStore, work: Work) -> Judgement:
    if work.attempt > MAX_ATTEMPTS:
        return judge_error(f"The judge stopped {MAX_ATTEMPTS} times while it worked on this.")
    for attempt in range(SANDBOX_TRIES):
        time.sleep(attempt / 2)
        try:
            return reach_verdict(context, builds, work, _progress_reporter(context, work))
        except SandboxError as error:
            log.warning("Judging %d: %s", work.judging_id, error)
    return judge_error("The sandbox failed; the judge's log has the cause.")


def _progress_reporter(context: Context, work: Work) -> Callable[[Sequence[CaseResult]], None]:
    last_report = time.monotonic()

    def report(results: Sequence[CaseResult]) -> None:
        nonlocal last_report
        if time.monotonic() - last_report >= PROGRESS_SECONDS:
            judgings.report_progress(context, work, results)
            last_report = time.monotonic()

    return report
