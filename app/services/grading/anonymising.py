"""Takes the students' identities out of an archived course, and keeps its grades and sources."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, and_, delete, false, or_, select, update
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models import Submission, Token, User
from app.db.models.accounts import BrowserSession, Identity
from app.db.models.announcements import Question
from app.db.models.assignments import Assignment, ExamVisit, Extension, RevealedCase, Sitting
from app.db.models.audit import AuditEntry
from app.db.models.courses import Course, Membership, SectionStay
from app.db.models.lti import LtiContext, LtiMember
from app.db.models.marks import Comment, Excusal, Mark, RegradeRequest, Snapshot, SnapshotRow
from app.domain.errors import ConflictError
from app.domain.permissions import Actor, CourseRole, Permission, Role
from app.services.accounts import users
from app.services.accounts.memberships import find_course
from app.services.core import audit
from app.services.core.context import Context
from app.services.grading import final_grades


class Anonymised(BaseModel):
    anonymised: int
    kept: list[str] = Field(description="Those with a submission that another course counts too.")


def anonymise(context: Context, actor: Actor) -> Anonymised:
    """It cannot be undone. Each student has a transaction, so a second call finishes a broken one.

    An account that is in no other course loses its names and its ways in. One that is in another
    stays, and its work in this course moves to a new account without a name.
    """
    actor.require(Permission.MANAGE_COURSE)
    with context.database.read() as session:
        course = find_course(session, actor.course)
        if not course.archived_at:
            raise ConflictError("course-running", "Archive the course before you anonymise it.")
        students = select(Membership.user_id).filter_by(
            course_id=course.id, role=CourseRole.STUDENT, anonymised=False
        )
        user_ids = list(session.scalars(students.join(User).where(User.role == Role.STUDENT)))
    # New accounts would otherwise be numbered in the order of the roster.
    secrets.SystemRandom().shuffle(user_ids)
    kept = []
    for user_id in user_ids:
        with context.database.write() as session:
            users.lock_user(session, user_id)
            user = session.get_one(User, user_id)
            if not _anonymise(session, actor, course, user):
                kept.append(user.username)
    result = Anonymised(anonymised=len(user_ids) - len(kept), kept=sorted(kept))
    with context.database.write() as session:
        # Also those of the students who are kept, and of the staff.
        session.execute(update(Membership).filter_by(course_id=course.id).values(lms_ids=None))
        audit.record(
            session,
            actor,
            "course.anonymised",
            None,
            {"students": result.anonymised},
            course_id=course.id,
        )
    return result


def _anonymise(session: Session, actor: Actor, course: Course, user: User) -> bool:
    own = final_grades.by_due_time(session, course)
    work = and_(Submission.user_id == user.id, _sent_to(own, user))
    places = session.scalars(select(Membership).filter_by(user_id=user.id)).all()
    others = [each for each in places if each.course_id != course.id]
    counting = select(Assignment).where(
        Assignment.course_id.in_(each.course_id for each in others if not each.removed_at)
    )
    is_shared = session.scalar(
        select(Submission.id).where(work, _sent_to(session.scalars(counting).all(), user)).limit(1)
    )
    if is_shared and not all(_may_anonymise(actor, each) for each in others):
        return False
    if others and not is_shared:
        nameless, ended = User(role=Role.STUDENT, deactivated_at=user.deactivated_at), [course]
        session.add(nameless)
    else:
        nameless, ended = user, [each.course for each in places]
        for table in (Token, BrowserSession, Identity):
            session.execute(delete(table).filter_by(user_id=user.id))
    nameless.username = nameless.username_key = f"anonymous-{secrets.token_hex(5)}"
    nameless.name = nameless.email = ""
    nameless.password_hash, nameless.deactivated_at = None, nameless.deactivated_at or now()
    session.flush()
    for each in ended:
        _hand_over(session, each, user.id, nameless.id)
    session.execute(
        update(Submission).where(work).values(user_id=nameless.id, idempotency_key=None)
    )
    # An entry about a rejudge names a submission, which would lead back to its author.
    rejudged = update(AuditEntry).filter_by(user_id=user.id, action="submission.rejudged")
    slugs = [entry.problem.slug for each in own for entry in each.problems]
    session.execute(rejudged.where(AuditEntry.problem.in_(slugs)).values(user_id=nameless.id))
    return True


def _may_anonymise(actor: Actor, place: Membership) -> bool:
    is_theirs = replace(actor, course=place.course.slug).may(Permission.MANAGE_COURSE)
    return is_theirs and place.role is CourseRole.STUDENT and place.course.archived_at is not None


def _sent_to(assignments: Sequence[Assignment], user: User) -> ColumnElement[bool]:
    """SQL condition on `Submission`: to one of their problems, between opening and last closing."""

    def last_closing(assignment: Assignment) -> datetime:
        extended = [
            each.extra_until or each.closes_at
            for each in assignment.extensions
            if each.user_id == user.id
        ]
        return max(
            [
                assignment.closes_at,
                *extended,
                *(each.closes_at for each in assignment.section_deadlines),
            ]
        )

    return or_(
        false(),
        *(
            Submission.problem_id.in_([entry.problem_id for entry in each.problems])
            & Submission.created_at.between(each.opens_at, last_closing(each))
            for each in assignments
        ),
    )


def _hand_over(session: Session, course: Course, old_id: int, new_id: int) -> None:
    """Moves the course's rows to the nameless account, without texts about the person."""
    assignment_ids = select(Assignment.id).filter_by(course_id=course.id)
    own_work = select(Submission.id).filter_by(user_id=old_id)
    session.execute(
        delete(Comment).where(
            Comment.assignment_id.in_(assignment_ids), Comment.submission_id.in_(own_work)
        )
    )
    for gone in (RegradeRequest, ExamVisit, RevealedCase, Question):
        session.execute(
            delete(gone).where(gone.assignment_id.in_(assignment_ids), gone.user_id == old_id)
        )
    for table in (Extension, Mark, Excusal):
        rows = update(table).where(table.assignment_id.in_(assignment_ids), table.user_id == old_id)
        session.execute(rows.values(user_id=new_id, reason=""))
    known_to_lms = delete(LtiMember).filter_by(user_id=old_id)
    if old_id != new_id:
        linked = select(LtiContext.id).filter_by(course_id=course.id)
        known_to_lms = known_to_lms.where(LtiMember.context_id.in_(linked))
    session.execute(known_to_lms)
    sat = update(Sitting).where(
        Sitting.assignment_id.in_(assignment_ids), Sitting.user_id == old_id
    )
    session.execute(sat.values(user_id=new_id, login=None))
    frozen = SnapshotRow.snapshot_id.in_(select(Snapshot.id).filter_by(course_id=course.id))
    session.execute(
        update(SnapshotRow).where(frozen, SnapshotRow.user_id == old_id).values(user_id=new_id)
    )
    place = {"course_id": course.id, "user_id": old_id}
    session.execute(update(SectionStay).filter_by(**place).values(user_id=new_id))
    session.execute(update(AuditEntry).filter_by(**place).values(user_id=new_id, reason=""))
    session.execute(
        update(Membership).filter_by(**place).values(user_id=new_id, anonymised=True, lms_ids=None)
    )
