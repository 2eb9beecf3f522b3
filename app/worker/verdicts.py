"""One try at a submission's verdict. It stores nothing in the database."""

import json
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from app.domain.cases import Visibility
from app.domain.submissions import SubmissionKind
from app.domain.verdicts import Verdict
from app.domain.wording import Wording, say
from app.judge.answers import judge_answers
from app.judge.build_store import BuildStore
from app.judge.compiling import Compilation, compile_submission
from app.judge.grading import judge_program
from app.judge.lookahead import SpareCore
from app.judge.results import CaseResult, Judgement
from app.judge.task import Task
from app.judge.turn import Turn
from app.languages.projects import is_source
from app.services.core.context import Context
from app.services.submissions.judgings import Work
from app.worker.fair_turn import TurnOverError


@dataclass(frozen=True)
class Sharing:
    """How a judging shares the worker's cores with other jobs."""

    spare_core: SpareCore
    # Whether a job that this worker would take waits ahead of that priority.
    waits_ahead_of: Callable[[int], bool]


def reach_verdict(
    context: Context,
    builds: BuildStore,
    work: Work,
    on_progress: Callable[[Sequence[CaseResult]], None],
    spare_core: SpareCore,
    turn: Turn,
) -> Judgement:
    files = work.files
    if work.kind is SubmissionKind.ANSWERS:
        return _judge_answers(next(iter(files.values())), work.task)
    host, toolchain = context.machine.host, context.machine.toolchains.get(work.language or "")
    if host is None or toolchain is None:
        return judge_error(say("This judge no longer offers {name}.", name=work.language))
    if not work.task.cases:
        return judge_error(say("The problem has no test case."))
    main = next((name for name in files if is_source(toolchain.language, name)), None)
    checkpoint = turn.checkpoint
    if build := builds.take(checkpoint.build_key):
        compilation = Compilation(checkpoint.compile_output, build)
    else:
        compilation = compile_submission(
            host, toolchain, files, work.task, main, context.machine.compiler_cache
        )
    try:
        judgement = judge_program(
            host, compilation, work.task, on_progress, spare_core=spare_core, turn=turn
        )
    except TurnOverError:
        assert compilation.build
        checkpoint.compile_output, checkpoint.build_key = compilation.output, secrets.token_hex()
        builds.keep(checkpoint.build_key, compilation.build)
        raise
    has_failed = judgement.verdict is not Verdict.AC or judgement.score < 100
    if compilation.build and work.will_be_explained and has_failed:
        builds.keep(work.submission_id, compilation.build)
    return judgement


def _judge_answers(content: bytes, task: Task) -> Judgement:
    if not task.rules.takes_answers:
        return judge_error(say("This version of the problem cannot grade typed answers."))
    answers = {int(case_id): text for case_id, text in json.loads(content).items()}
    cases = [case for case in task.cases if case.visibility is Visibility.OPEN]
    if not cases or not task.rules.cases:
        return judge_answers(answers, task)
    # Each case may have a tolerance of its own.
    singles = (replace(task, cases=[case], checker=task.checker_for(case)) for case in cases)
    return Judgement.of_cases([judge_answers(answers, single).cases[0] for single in singles])


def judge_error(cause: Wording) -> Judgement:
    message = say("{cause} This is not your fault: ask an instructor to rejudge.", cause=cause)
    return Judgement(Verdict.JE, message=message)
