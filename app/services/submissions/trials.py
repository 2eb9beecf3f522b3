"""Trial runs: a program on its author's own input. No answer is computed, and nothing graded."""

import asyncio
import re
import time
from datetime import datetime

from anyio import to_thread
from pydantic import BaseModel, Field
from sqlalchemy import func, select

from app.db.models.trials import TrialFile, TrialRun
from app.domain.errors import NotFoundError
from app.domain.limits import MIB
from app.domain.permissions import Actor, Permission
from app.domain.submissions import Status
from app.domain.text import printable
from app.domain.verdicts import Verdict
from app.domain.wording import Wording, say
from app.languages.sources import as_utf8
from app.services.accounts import users
from app.services.core import jobs
from app.services.core.context import Context
from app.services.problems import availability, revisions
from app.services.submissions import quota
from app.services.submissions.drafts import Draft, check_size, fit_to_rules
from app.services.submissions.explanations import HintView

MAX_INPUT_BYTES = 1 * MIB
# A student's first submission has priority 1.
FIRST_PRIORITY = 2
LONGEST_POLL_SECONDS = 0.5
STREAM = "The first 64 KiB."


class TrialView(BaseModel):
    id: int
    user: str = Field(examples=["student1"])
    problem: str = Field(examples=["battle-city"])
    language: str = Field(examples=["cpp"])
    created_at: datetime
    status: Status
    failure: Verdict | None = Field(
        description="CE, RE, TLE, MLE, OLE or JE. Null until done, and if the program ended "
        "normally: its output is not checked.",
        examples=[None],
    )
    message: str | None = Field(description="What happened, in a sentence. Null until done.")
    compile_output: str
    stdout: str = Field(description=STREAM)
    stderr: str = Field(description=STREAM)
    time_ms: int | None = Field(description="CPU time.")
    memory_kb: int | None
    exit_code: int | None
    signal: int | None
    hints: list[HintView] = Field(description="For a program that does not compile.")


COPIED = TrialView.model_fields.keys() - {"user", "problem", "status", "message", "hints"}


def start_trial(context: Context, actor: Actor, slug: str, draft: Draft, typed: str) -> int:
    """`draft` is from `source_draft` or `files_draft`. Returns the trial's id."""
    stdin = _as_test_data(typed)
    with context.database.write() as session:
        users.lock_user(session, actor.id)
        problem = availability.visible_problem(session, actor, slug)
        revision = revisions.current_revision(session, problem.id)
        draft = fit_to_rules(draft, revision.rules, problem.slug)
        quota.check(context, session, actor, TrialRun)
        unfinished = select(func.count()).where(
            TrialRun.user_id == actor.id, TrialRun.finished_at.is_(None)
        )
        priority = FIRST_PRIORITY + session.execute(unfinished).scalar_one()
        trial = TrialRun(
            user_id=actor.id,
            revision_id=revision.id,
            language=draft.language,
            entry_point=draft.entry_point and printable(draft.entry_point),
            input=stdin,
            files=[
                TrialFile(
                    position=position, name=name, data=as_utf8(data, draft.encodings.get(data))
                )
                for position, (name, data) in enumerate(draft.files.items())
            ],
        )
        jobs.enqueue(context, session, trial, priority)
    return trial.id


def get_trial(context: Context, actor: Actor, trial_id: int) -> TrialView:
    with context.database.read() as session:
        trial = session.get(TrialRun, trial_id)
        if trial is None or not (
            actor.may(Permission.VIEW_ALL_SUBMISSIONS) or _is_theirs(actor, trial)
        ):
            cause = say("There is no trial run {id}. Old ones are deleted.")
            raise NotFoundError("no-trial", cause, id=trial_id)
        helps = actor.may(
            Permission.VIEW_ALL_EXPLANATIONS, trial.revision.problem_id
        ) or availability.explanations_allowed(session, trial.user_id, trial.revision.problem)
        return _view(trial, actor.language, with_hints=helps)


def _is_theirs(actor: Actor, trial: TrialRun) -> bool:
    is_in_reach = actor.restrictions.allows_work(trial.revision.problem_id, trial.created_at)
    return trial.user_id == actor.id and is_in_reach


async def wait_for_trial(context: Context, actor: Actor, trial_id: int) -> TrialView:
    """The trial once it is done, or as it is after the configured wait."""
    deadline = time.monotonic() + context.settings.wait_seconds
    pause = 0.05
    while True:
        view = await to_thread.run_sync(get_trial, context, actor, trial_id)
        if view.status is Status.DONE or context.changes.closing or time.monotonic() >= deadline:
            return view
        await asyncio.sleep(pause)
        pause = min(1.3 * pause, LONGEST_POLL_SECONDS)


def _as_test_data(typed: str) -> bytes:
    """Browsers and Windows editors add what no test case has, and leave off the last newline."""
    check_size(len(typed.encode(errors="replace")), say("The input is"), MAX_INPUT_BYTES)
    text = re.sub(r"\r\n?", "\n", typed.removeprefix("\ufeff"))
    return (text.removesuffix("\n") + "\n").encode(errors="replace") if text else b""


def _view(trial: TrialRun, language: str, *, with_hints: bool) -> TrialView:
    waiting = Status.JUDGING if trial.attempts else Status.QUEUED
    return TrialView(
        **{name: getattr(trial, name) for name in COPIED},
        user=trial.user.username,
        problem=trial.revision.problem.slug,
        status=Status.DONE if trial.finished_at else waiting,
        message=trial.message.in_language(language) if trial.message else None,
        hints=[
            HintView(**hint | {"message": Wording(**hint["message"]).in_language(language)})
            for hint in trial.hints
            if with_hints
        ],
    )
