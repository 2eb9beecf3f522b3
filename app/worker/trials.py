"""The job that runs a program on its author's own input. Whatever goes wrong, it ends."""

import logging
from functools import partial

from app.domain.limits import KIB
from app.domain.text import excerpt
from app.domain.verdicts import Verdict
from app.domain.wording import say
from app.explain.code_hints import compile_hints
from app.judge.compiling import compile_submission
from app.judge.failures import diagnose
from app.judge.running import open_program
from app.services.core.context import Context
from app.services.core.jobs import Attempt
from app.services.submissions import trial_jobs
from app.services.submissions.trial_jobs import TrialResult, TrialWork
from app.worker.attempts import Handler, Record

SHOWN_BYTES = 64 * KIB
ENDED_NORMALLY = say("The program ended normally. Its output is not checked.")
JUDGE_FAILED = TrialResult(
    Verdict.JE,
    say("The judge could not run the program. That is not your fault; try again."),
)

log = logging.getLogger(__name__)


def trial_handler(context: Context) -> Handler:
    def run(attempt: Attempt) -> Record:
        result = _run(context, trial_jobs.work_of(context, attempt.row_id))
        return partial(trial_jobs.record, result)

    return Handler(run, lambda _: partial(trial_jobs.record, JUDGE_FAILED))


def _run(context: Context, work: TrialWork) -> TrialResult:
    host, toolchain = context.machine.host, context.machine.toolchains.get(work.language)
    if host is None or toolchain is None:
        log.warning("This worker cannot run %s.", work.language)
        return JUDGE_FAILED
    compilation = compile_submission(
        host, toolchain, work.files, work.task, work.entry_point, context.machine.compiler_cache
    )
    if compilation.build is None:
        source, *others = work.files.values()
        # Hints name lines, and know of one file only.
        alone = not others and not work.task.rules.included_for(work.language)
        explained = alone and compilation.verdict is Verdict.CE
        hints = compile_hints(toolchain.language, source, compilation.output) if explained else []
        return TrialResult(compilation.verdict, compilation.message, compilation.output, hints)
    with open_program(host, compilation.build) as program:
        run = program.run(work.stdin, work.task.limits)
    failure = diagnose(run, toolchain.language, work.task.limits)
    return TrialResult(
        failure.verdict if failure else None,
        failure.message if failure else ENDED_NORMALLY,
        compilation.output,
        stdout=excerpt(run.stdout, SHOWN_BYTES),
        stderr=excerpt(run.stderr, SHOWN_BYTES),
        time_ms=run.cpu_ms,
        memory_kb=run.peak_kb,
        exit_code=None if run.signal else run.exit_code,
        signal=run.signal or None,
    )
