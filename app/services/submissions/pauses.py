"""Puts a judging that has begun back into the queue, with what it has found out."""

from typing import NamedTuple

from sqlalchemy import bindparam, select

from app.db.database import after_commit
from app.db.models import Judging, Submission
from app.judge.turn import Checkpoint
from app.services.core import jobs
from app.services.core.context import Context
from app.services.core.jobs import Attempt

_START = (
    select(Judging.checkpoint, Submission.current_judging_id != Judging.id)
    .join(Judging.submission)
    .where(Judging.id == bindparam("id"))
)


class Start(NamedTuple):
    checkpoint: Checkpoint
    is_rejudge: bool


def start_of(context: Context, judging_id: int) -> Start:
    with context.database.read() as session:
        stored, is_rejudge = session.connection().execute(_START, {"id": judging_id}).one()
    return Start(Checkpoint.loads(stored), is_rejudge)


def pause(context: Context, attempt: Attempt, checkpoint: Checkpoint, priority: int) -> None:
    """Ends the attempt, which does not count against the judging."""
    stored = checkpoint.dumps()
    with jobs.updating(context, attempt) as (session, judging):
        judging.pause(stored, [each.ruling.verdict for each in checkpoint.cases.values()])
        context.queue.add_again(session, attempt.job, priority=priority)
        after_commit(session, context.queue.waker_for(attempt.job.kind))
