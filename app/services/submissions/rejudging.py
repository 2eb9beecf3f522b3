"""Judges stored submissions again, on the problem's current revision."""

from collections.abc import Sequence
from functools import partial

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.models import Submission
from app.db.models.assignments import Rejudge, RejudgedSubmission
from app.domain.permissions import Actor, Permission
from app.jobs.queue import LAST_PRIORITY
from app.services.core.context import Context
from app.services.problems import revisions
from app.services.submissions import judgings
from app.services.submissions.history import visible_submission


class RejudgeView(BaseModel):
    queued: int = Field(description="How many submissions will be judged again.", examples=[1])
    id: int | None = Field(default=None, description="Of the report, for a whole problem.")


def rejudge_submission(context: Context, actor: Actor, submission_id: int) -> RejudgeView:
    actor.require(Permission.REJUDGE)
    with context.database.write() as session:
        problem_id = visible_submission(session, actor, submission_id).problem_id
        revision = revisions.current_revision(session, problem_id)
        judgings.schedule(context, session, submission_id, revision.id, LAST_PRIORITY)
    return RejudgeView(queued=1)


def rejudge_problem(context: Context, actor: Actor, slug: str) -> RejudgeView:
    actor.require(Permission.REJUDGE)
    with context.database.read() as session:
        problem_id = revisions.find_problem(session, slug).id
        ids = select(Submission.id).filter_by(problem_id=problem_id).order_by(Submission.id)
        submission_ids = session.scalars(ids).all()
        revision_id = revisions.current_revision(session, problem_id).id
    rejudge = Rejudge(
        revision_id=revision_id, user_id=actor.id, submission_count=len(submission_ids)
    )
    with context.database.write() as session:
        session.add(rejudge)
    queue_again = partial(_queue_again, context, rejudge.id, problem_id)
    context.database.write_in_batches(submission_ids, queue_again)
    return RejudgeView(queued=len(submission_ids), id=rejudge.id)


def _queue_again(
    context: Context,
    rejudge_id: int,
    problem_id: int,
    session: Session,
    submission_ids: Sequence[int],
) -> None:
    standing = select(Submission.id, Submission.current_judging_id).where(
        Submission.id.in_(submission_ids)
    )
    # Read for each batch: the newest judging stands, so it must never have an older revision.
    revision_id = revisions.current_revision(session, problem_id).id
    session.add_all(
        [
            RejudgedSubmission(
                rejudge_id=rejudge_id,
                submission_id=submission_id,
                before_id=before_id,
                after_id=judgings.schedule(
                    context, session, submission_id, revision_id, LAST_PRIORITY
                ).id,
            )
            for submission_id, before_id in session.execute(standing).all()
        ]
    )
