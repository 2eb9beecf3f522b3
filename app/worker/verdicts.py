"""One try at a submission's verdict. It stores nothing in the database."""

import json
from collections.abc import Callable, Sequence

from app.domain.submissions import SubmissionKind
from app.domain.verdicts import Verdict
from app.domain.wording import Wording
from app.judge.answers import judge_answers
from app.judge.build_store import BuildStore
from app.judge.compiling import compile_source
from app.judge.grading import judge_program
from app.judge.results import CaseResult, Judgement
from app.services.context import Context
from app.services.judgings import Work
from app.services.stored_data import read_blob


def reach_verdict(
    context: Context,
    builds: BuildStore,
    work: Work,
    on_progress: Callable[[Sequence[CaseResult]], None],
) -> Judgement:
    content = read_blob(context, next(iter(work.files.values())))
    if work.kind is SubmissionKind.ANSWERS:
        answers = {int(case_id): text for case_id, text in json.loads(content).items()}
        return judge_answers(answers, work.task)
    host, toolchain = context.machine.host, context.machine.toolchains.get(work.language or "")
    if host is None or toolchain is None:
        return judge_error(f"This judge no longer offers {work.language}.")
    if not work.task.cases:
        return judge_error("The problem has no test case.")
    compilation = compile_source(host, toolchain, content)
    judgement = judge_program(host, compilation, work.task, on_progress)
    if compilation.build and work.will_be_explained and judgement.verdict is not Verdict.AC:
        builds.keep(work.submission_id, compilation.build)
    return judgement


def judge_error(cause: str) -> Judgement:
    message = Wording(
        f"{cause} This is not your fault: ask an instructor to rejudge.",
        f"评测机出错，这不是你的问题，请联系教师重新评测。原因：{cause}",
    )
    return Judgement(Verdict.JE, message=message)
