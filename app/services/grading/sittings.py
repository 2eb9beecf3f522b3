"""A student starts an exam, and hands it in."""

from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models.assignments import Assignment, Sitting
from app.domain.errors import ConflictError, ForbiddenError
from app.domain.permissions import Actor, Permission
from app.domain.wording import say
from app.services.accounts import memberships, users
from app.services.core import news_marks
from app.services.core.context import Context
from app.services.courses import enrolment, exams
from app.services.courses.enrolment import Member
from app.services.grading import assignments
from app.services.grading.assignment_views import AssignmentView


def start(context: Context, actor: Actor, slug: str) -> AssignmentView:
    """Starts the student's clock. A second call leaves it as it is."""
    with context.database.write() as session:
        assignment, member = _own_exam(session, actor, slug)
        moment = now()
        if member.sitting is None:
            if moment < member.window.opens_at:
                raise ConflictError("not-open-yet", "The assignment has not opened yet.")
            if moment > member.window.closes_at:
                raise ConflictError("exam-over", "It has closed, so it can no longer be started.")
            session.add(Sitting(assignment_id=assignment.id, user_id=actor.id, started_at=moment))
            session.flush()
            news_marks.renew(session, news_marks.of_student(actor.id))
        actor = exams.restricted(actor, exams.record_visit(session, actor, moment))
    return assignments.get_assignment(context, actor, slug)


def hand_in(context: Context, actor: Actor, slug: str) -> AssignmentView:
    """Ends the exam for the student now. Only an invigilator can undo it."""
    with context.database.write() as session:
        _, member = _own_exam(session, actor, slug)
        if member.sitting is None:
            raise ConflictError("not-started", "You have not started it.")
        if member.window.holds(moment := now()):
            member.sitting.handed_in_at = moment
            news_marks.renew(session, news_marks.of_student(actor.id))
    with context.database.read() as session:
        actor = exams.at_moment(session, actor, max(now(), moment + moment.resolution))
    return assignments.get_assignment(context, actor, slug)


def _own_exam(session: Session, actor: Actor, slug: str) -> tuple[Assignment, Member]:
    users.lock_user(session, actor.id)
    assignment = assignments.find(session, actor, slug)
    memberships.require_unarchived(assignment.course)
    if not (found := enrolment.members(session, assignment, actor.id)):
        if actor.may(Permission.VIEW_ALL_ASSIGNMENTS):
            raise ForbiddenError("not-a-student", "Only a student can sit an exam.")
        raise assignments.missing(slug)
    if not assignment.is_exam:
        cause = say("{title} is no exam, so there is nothing to start or hand in.")
        raise ConflictError("not-an-exam", cause, title=assignment.title)
    if refusal := exams.at_moment(session, actor, now()).restrictions.barred.get(assignment.id):
        raise refusal
    return assignment, found[0]
