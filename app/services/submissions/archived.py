"""Keeps rejudges away from the submissions that count in an archived course."""

from collections import defaultdict

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from app.db.models import Submission
from app.db.models.assignments import Assignment
from app.db.models.courses import Course
from app.services.courses import enrolment


def assignments_with(session: Session, problem_id: int) -> list[Assignment]:
    is_archived = Assignment.course.has(Course.archived_at.is_not(None))
    return list(
        session.scalars(enrolment.WITH_PARTS.where(is_archived, enrolment.has_problem(problem_id)))
    )


def rejudgeable(session: Session, problem_id: int, *conditions: ColumnElement[bool]) -> list[int]:
    """The ids of the problem's submissions that meet the conditions and count in no such course."""
    windows = defaultdict(list)
    for assignment in assignments_with(session, problem_id):
        for member in enrolment.members(session, assignment):
            windows[member.user.id].append(member.window)
    sent = select(Submission.id, Submission.user_id, Submission.created_at).filter_by(
        problem_id=problem_id
    )
    return [
        submission_id
        for submission_id, user_id, created_at in session.execute(
            sent.where(*conditions).order_by(Submission.id)
        )
        if not any(window.holds(created_at) for window in windows[user_id])
    ]
