"""Judges stored submissions again, on the problem's current revision."""

from collections.abc import Sequence

from pydantic import BaseModel, Field
from sqlalchemy import select

from app.db.models import Submission
from app.domain.people import Actor
from app.services import judgings, revisions
from app.services.context import Context
from app.services.history import visible_submission

# Far behind every live submission.
REJUDGE_PRIORITY = 1_000_000
# Per transaction, so that new submissions get the database in between.
BATCH = 100


class RejudgeView(BaseModel):
    queued: int = Field(description="How many submissions will be judged again.", examples=[1])


def rejudge_submission(context: Context, actor: Actor, submission_id: int) -> RejudgeView:
    actor.require_instructor("rejudge")
    with context.database.read() as session:
        problem_id = visible_submission(session, actor, submission_id).problem_id
    return _queue_again(context, problem_id, [submission_id])


def rejudge_problem(context: Context, actor: Actor, slug: str) -> RejudgeView:
    actor.require_instructor("rejudge")
    with context.database.read() as session:
        problem_id = revisions.find_problem(session, slug).id
        ids = select(Submission.id).filter_by(problem_id=problem_id).order_by(Submission.id)
        submission_ids = session.scalars(ids).all()
    return _queue_again(context, problem_id, submission_ids)


def _queue_again(context: Context, problem_id: int, submission_ids: Sequence[int]) -> RejudgeView:
    for start in range(0, len(submission_ids), BATCH):
        with context.database.write() as session:
            revision = revisions.current_revision(session, problem_id)
            for submission_id in submission_ids[start : start + BATCH]:
                judgings.schedule(context, session, submission_id, revision.id, REJUDGE_PRIORITY)
        context.queue.wake()
    return RejudgeView(queued=len(submission_ids))
