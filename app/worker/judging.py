"""The job that judges one submission. Whatever goes wrong, it ends in one verdict."""

import json
import logging
import time
from collections.abc import Callable, Sequence

from app.domain.submissions import SubmissionKind
from app.domain.verdicts import Verdict
from app.domain.wording import Wording
from app.judge.answers import judge_answers
from app.judge.build_store import BuildStore
from app.judge.compiling import compile_source
from app.judge.grading import judge_program
from app.judge.results import CaseResult, Judgement
from app.sandbox import SandboxError
from app.services import judgings
from app.services.context import Context
from app.services.judgings import Work
from app.worker.patience import patiently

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
        failure = _judge_error("The judge failed; its log has the cause.")
        patiently(lambda: judgings.finish(context, judging_id, failure))


def _judge_with_retries(context: Context, builds: BuildStore, work: Work) -> Judgement:
    if work.attempt > MAX_ATTEMPTS:
        return _judge_error(f"The judge stopped {MAX_ATTEMPTS} times while it worked on this.")
    for attempt in range(SANDBOX_TRIES):
        time.sleep(attempt / 2)
        try:
            return _judge_once(context, builds, work)
        except SandboxError as error:
            log.warning("Judging %d: %s", work.judging_id, error)
    return _judge_error("The sandbox failed; the judge's log has the cause.")


def _judge_once(context: Context, builds: BuildStore, work: Work) -> Judgement:
    content = judgings.read_blob(context, work.file_sha256)
    if work.kind is SubmissionKind.ANSWERS:
        answers = {int(case_id): text for case_id, text in json.loads(content).items()}
        return judge_answers(answers, work.task)
    host, toolchain = context.machine.host, context.machine.toolchains.get(work.language or "")
    if host is None or toolchain is None:
        return _judge_error(f"This judge no longer offers {work.language}.")
    if not work.task.cases:
        return _judge_error("The problem has no test case.")
    compilation = compile_source(host, toolchain, content)
    judgement = judge_program(host, compilation, work.task, _progress_reporter(context, work))
    if compilation.build and work.will_be_explained and judgement.verdict is not Verdict.AC:
        builds.keep(work.submission_id, compilation.build)
    return judgement


def _progress_reporter(context: Context, work: Work) -> Callable[[Sequence[CaseResult]], None]:
    last_report = time.monotonic()

    def report(results: Sequence[CaseResult]) -> None:
        nonlocal last_report
        if time.monotonic() - last_report >= PROGRESS_SECONDS:
            judgings.report_progress(context, work, results)
            last_report = time.monotonic()

    return report


def _judge_error(cause: str) -> Judgement:
    message = Wording(
        f"{cause} This is not your fault: ask an instructor to rejudge.",
        f"评测机出错，这不是你的问题，请联系教师重新评测。原因：{cause}",
    )
    return Judgement(Verdict.JE, message=message)
