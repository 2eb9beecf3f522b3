"""Decides who reads which of an assignment's announcements and questions.

They can give the paper away, so a student reads them only while the assignment gives them its
problems. Before that, they do only if it is no exam and hides nothing.
"""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Select, false, select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models.announcements import Announcement, Question
from app.db.models.assignments import Assignment
from app.domain.deadlines import FIRST_MOMENT
from app.domain.errors import InvalidInputError, NotFoundError
from app.domain.permissions import Actor, Permission
from app.services.courses import enrolment
from app.services.courses.enrolment import Member
from app.services.grading import assignments, marks
from app.services.problems import availability


@dataclass(frozen=True)
class Board:
    """An assignment's announcements and questions, as one reader has them."""

    assignment: Assignment
    announcements: Select[Announcement]
    questions: Select[Question]
    # False for a student who may not read the paper now. Both queries then find nothing.
    is_shown: bool = True


def find(session: Session, actor: Actor, slug: str, *, to_change: bool = False) -> Board:
    if actor.may(Permission.ANNOUNCE):
        assignment = assignments.find_readable(session, actor, slug, to_change=to_change)
        return Board(
            assignment,
            select(Announcement).filter_by(assignment_id=assignment.id),
            select(Question)
            .filter_by(assignment_id=assignment.id)
            .where(*is_in_reach(session, actor, assignment.course_id)),
        )
    assignment = assignments.find(session, actor, slug, to_change=to_change)
    for member in enrolment.members(session, assignment, actor.id):
        return of_student(session, actor, assignment, member)
    raise assignments.missing(slug)


def is_in_reach(session: Session, actor: Actor, course_id: int) -> list[ColumnElement[bool]]:
    """SQL conditions on `Question`, for staff: an assistant may be limited to sections."""
    if not actor.section_limit:
        return []
    students = enrolment.students_in_reach(session, actor, course_id)
    return [Question.user_id.in_(each.id for each in students)]


def of_student(session: Session, actor: Actor, assignment: Assignment, member: Member) -> Board:
    limits, begun_at = actor.restrictions, member.window.opens_at
    # One that was taken off the assignment may be on its way into an exam.
    problem_ids = {each.problem_id for each in assignment.problems} - limits.barred_problems.keys()
    announced = select(Announcement).where(
        Announcement.assignment_id == assignment.id,
        Announcement.problem_id.is_(None) | Announcement.problem_id.in_(problem_ids),
        # In an exam, they cannot have read what was withdrawn before their start.
        Announcement.withdrawn_at.is_(None)
        | (Announcement.withdrawn_at >= (begun_at if _is_paper(assignment) else FIRST_MOMENT)),
    )
    asked = select(Question).where(
        Question.assignment_id == assignment.id,
        Question.user_id == actor.id,
        Question.created_at >= _own_words_since(actor, assignment, member),
    )
    if _is_shown(session, actor, assignment, member):
        return Board(assignment, announced, asked)
    return Board(assignment, announced.where(false()), asked.where(false()), is_shown=False)


def problem_id_of(assignment: Assignment, slug: str | None) -> int | None:
    """Of the problem that an announcement or a question is about, if any."""
    try:
        return marks.entry_named(assignment, slug).problem_id if slug else None
    except NotFoundError as error:
        raise InvalidInputError(error.code, error.message) from error


def _is_paper(assignment: Assignment) -> bool:
    return assignment.is_exam or assignment.hide_problems or assignment.hide_until_release


def _is_shown(session: Session, actor: Actor, assignment: Assignment, member: Member) -> bool:
    limits = actor.restrictions
    if (
        member.moved
        or assignment.id in limits.barred
        or not limits.allows_assignment(assignment.id)
    ):
        return False
    if member.has_begun(now()):
        return availability.gives_problems(assignment, member)
    if _is_paper(assignment):
        return False
    problem_ids = {each.problem_id for each in assignment.problems}
    return availability.visible_among(session, actor, problem_ids) == problem_ids


def _own_words_since(actor: Actor, assignment: Assignment, member: Member) -> datetime:
    """An earlier question could hold notes for a lock-down, or be of their first sitting."""
    locks = [each.work.since for each in actor.restrictions.running if each.locks_down]
    is_sealed = assignment.hide_until_release and assignment.awaits_release
    return max([*locks, member.window.opens_at if is_sealed else FIRST_MOMENT])
