"""Trial runs: a program on its author's own input. No answer is computed, and nothing graded."""

import asyncio
import math
import re
import time
from datetime import datetime

from anyio import to_thread
from pydantic import BaseModel, Field
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models.trials import TrialFile, TrialRun
from app.domain.errors import NotFoundError, RateLimitedError, TooLargeError
from app.domain.limits import MIB, describe_size
from app.domain.people import Actor
from app.domain.permissions import Permission
from app.domain.submissions import Status
from app.domain.text import printable
from app.domain.verdicts import Verdict
from app.domain.wording import Wording
from app.files.encoding import decode_text
from app.jobs.queue import JobKind
from app.services.accounts import users
from app.services.core.context import Context
from app.services.problems import availability, revisions
from app.services.submissions.drafts import Draft, fit_to_rules
from app.services.submissions.explanations import HintView
from app.services.submissions.submitting import QUOTA_WINDOW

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


def start_trial(context: Context, actor: Actor, slug: str, draft: Draft, stdin: bytes) -> int:
    """`draft` is from `source_draft` or `files_draft`. Returns the trial's id."""
    stdin = _as_test_data(stdin)
    with context.database.write() as session:
        users.lock_user(session, actor.id)
        problem = availability.visible_problem(session, actor, slug)
        revision = revisions.current_revision(session, problem.id)
        draft = fit_to_rules(draft, revision.rules, problem.slug)
        _check_quota(session, actor, context.settings.submissions_per_minute)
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
                TrialFile(position=position, name=name, data=data)
                for position, (name, data) in enumerate(draft.files.items())
            ],
        )
        session.add(trial)
        session.flush()
        context.queue.add(session, JobKind.TRIAL, trial.id, priority=priority)
    context.queue.wake()
    return trial.id


def get_trial(context: Context, actor: Actor, trial_id: int) -> TrialView:
    with context.database.read() as session:
        trial = session.get(TrialRun, trial_id)
        if trial is None or not (
            actor.may(Permission.VIEW_ALL_SUBMISSIONS) or trial.user_id == actor.id
        ):
            raise NotFoundError(f"There is no trial run {trial_id}. Old ones are deleted.")
        helps = actor.may(Permission.VIEW_ALL_EXPLANATIONS) or availability.explanations_allowed(
            session, trial.user_id, trial.revision.problem
        )
        return _view(trial, actor.language, with_hints=helps)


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


def _as_test_data(stdin: bytes) -> bytes:
    """Browsers and Windows editors add what no test case has, and leave off the last newline."""
    if len(stdin) > MAX_INPUT_BYTES:
        raise TooLargeError(
            f"The input is {len(stdin):,} bytes; the limit is {describe_size(MAX_INPUT_BYTES)}."
        )
    text = re.sub(r"\r\n?", "\n", decode_text(stdin).text)
    return (text.removesuffix("\n") + "\n").encode() if text else b""


def _check_quota(session: Session, actor: Actor, per_minute: int) -> None:
    if actor.may(Permission.EXCEED_QUOTA) or not per_minute:
        return
    times = select(TrialRun.created_at).filter_by(user_id=actor.id).order_by(TrialRun.id.desc())
    oldest_counted = session.scalar(times.offset(per_minute - 1).limit(1))
    if oldest_counted and (wait := (oldest_counted + QUOTA_WINDOW - now()).total_seconds()) > 0:
        raise RateLimitedError(
            f"You may start {per_minute} trial runs a minute. Try again in {math.ceil(wait)} s.",
            seconds=math.ceil(wait),
        )


def _view(trial: TrialRun, language: str, *, with_hints: bool) -> TrialView:
    waiting = Status.JUDGING if trial.attempts else Status.QUEUED
    return TrialView(
        id=trial.id,
        user=trial.user.username,
        problem=trial.revision.problem.slug,
        language=trial.language,
        created_at=trial.created_at,
        status=Status.DONE if trial.finished_at else waiting,
        failure=trial.failure,
        message=trial.message.in_language(language) if trial.message else None,
        compile_output=trial.compile_output,
        stdout=trial.stdout,
        stderr=trial.stderr,
        time_ms=trial.time_ms,
        memory_kb=trial.memory_kb,
        exit_code=trial.exit_code,
        signal=trial.signal,
        hints=[
            HintView(**hint | {"message": Wording(**hint["message"]).in_language(language)})
            for hint in trial.hints
            if with_hints
        ],
    )
