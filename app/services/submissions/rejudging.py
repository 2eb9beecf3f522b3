"""Judges stored submissions again, on the problem's current revision."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.models import Submission
from app.db.models.assignments import Rejudge, RejudgedSubmission
from app.domain.errors import ConflictError
from app.domain.permissions import SOME_PROBLEM, Actor, Permission
from app.domain.wording import say
from app.jobs.queue import LAST_PRIORITY
from app.services.core import audit
from app.services.core.context import Context
from app.services.courses import enrolment
from app.services.problems import revisions
from app.services.submissions import archived, judgings
from app.services.submissions.history import visible_submission


class RejudgeView(BaseModel):
    queued: int = Field(description="How many submissions will be judged again.", examples=[1])
    id: int | None = Field(default=None, description="Of the report, for a whole problem.")


def rejudge_submission(context: Context, actor: Actor, submission_id: int) -> RejudgeView:
    """For an instructor of every course in which it counts."""
    actor.require(Permission.REJUDGE_ONE, SOME_PROBLEM)
    with context.database.write() as session:
        submission = visible_submission(session, actor, submission_id)
        problem_id, slug = submission.problem_id, submission.problem.slug
        actor.require(Permission.REJUDGE_ONE, problem_id)
        if not archived.rejudgeable(session, problem_id, Submission.id == submission_id):
            cause = say("This submission counts in an archived course, whose grades cannot change.")
            raise ConflictError("course-archived", cause)
        for assignment, member in enrolment.own_assignments(
            session, submission.user_id, enrolment.candidates(enrolment.has_problem(problem_id))
        ).items():
            if member.window.holds(submission.created_at):
                replace(actor, course=assignment.course.slug).require(Permission.MANAGE_ASSIGNMENTS)
        before = {
            "submission": submission_id,
            "verdict": submission.verdict,
            "score": submission.score,
        }
        audit.record(
            session, actor, "submission.rejudged", before, user_id=submission.user_id, problem=slug
        )
        revision = revisions.current_revision(session, problem_id)
        judgings.schedule(context, session, submission_id, revision.id, LAST_PRIORITY)
    return RejudgeView(queued=1)


def rejudge_problem(context: Context, actor: Actor, slug: str) -> RejudgeView:
    """Leaves out those that count in an archived course."""
    actor.require(Permission.REJUDGE, slug)
    with context.database.read() as session:
        problem_id = revisions.find_problem(session, slug).id
        submission_ids = archived.rejudgeable(session, problem_id)
        revision_id = revisions.current_revision(session, problem_id).id
    rejudge = Rejudge(
        revision_id=revision_id, user_id=actor.id, submission_count=len(submission_ids)
    )
    with context.database.write() as session:
        session.add(rejudge)
        audit.record(
            session,
            actor,
            "problem.rejudged",
            None,
            {"submissions": len(submission_ids)},
            problem=slug,
        )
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
