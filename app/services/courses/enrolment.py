"""Who has an assignment, and with which times."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import BindParameter, ColumnElement, and_, exists, func, or_, select
from sqlalchemy.orm import Session

from app.db.models import Submission, User
from app.db.models.assignments import (
    Assignment,
    AssignmentProblem,
    AssignmentSection,
    Extension,
    FormerSection,
)
from app.domain.deadlines import Window
from app.domain.permissions import Role


@dataclass(frozen=True)
class Member:
    user: User
    window: Window
    extended: bool
    # Has moved to a section without this assignment. The window ends when they moved.
    moved: bool = False


def is_assigned_to(user_id: int | BindParameter[int]) -> ColumnElement[bool]:
    """A condition on `Assignment`."""
    section = select(User.section).filter_by(id=user_id, role=Role.STUDENT).correlate(None)
    return and_(
        section.exists(),
        or_(
            ~Assignment.sections.any(),
            Assignment.sections.any(AssignmentSection.section == section.scalar_subquery()),
            Assignment.extensions.any(Extension.user_id == user_id),
        ),
    )


def is_open_to(user_id: BindParameter[int], moment: BindParameter[datetime]) -> ColumnElement[bool]:
    """A condition on `Assignment`."""
    extended = and_(Extension.user_id == user_id, Extension.closes_at >= moment)
    return and_(
        is_assigned_to(user_id),
        Assignment.opens_at <= moment,
        or_(Assignment.closes_at >= moment, Assignment.extensions.any(extended)),
    )


def has_yet_to_close(moment: BindParameter[datetime]) -> ColumnElement[bool]:
    """A condition on `Assignment`: it is open to somebody, or has yet to open."""
    return or_(
        Assignment.closes_at >= moment, Assignment.extensions.any(Extension.closes_at >= moment)
    )


def has_problem(problem_id: int | BindParameter[int]) -> ColumnElement[bool]:
    """A condition on `Assignment`."""
    return Assignment.problems.any(AssignmentProblem.problem_id == problem_id)


def members(session: Session, assignment: Assignment, user_id: int | None = None) -> list[Member]:
    """All of them by id, or the one asked for."""
    students = select(User).filter_by(role=Role.STUDENT).order_by(User.id)
    if user_id is not None:
        students = students.filter_by(id=user_id)
    return members_among(session, assignment, session.scalars(students).all())


def members_among(
    session: Session, assignment: Assignment, students: Iterable[User]
) -> list[Member]:
    """One who has left its sections, or was deactivated before it opened, is a member only if they
    submitted to it.
    """
    sections = {each.section for each in assignment.sections}
    extensions = {each.user_id: each for each in assignment.extensions}
    left_at = _departures(session, sections) if sections else {}
    usual, found = assignment.window, []
    for user in students:
        window = usual
        if extension := extensions.get(user.id):
            window = window.extended(extension.due_at, extension.closes_at)
        moved = bool(sections) and user.section not in sections and not extension
        member = Member(user, window, window != usual, moved)
        if moved:
            if user.id not in left_at:
                continue
            member = replace(member, window=window.ended(left_at[user.id]))
        gone = user.deactivated_at is not None and user.deactivated_at < window.opens_at
        if not (moved or gone) or _has_submitted(session, assignment, member):
            found.append(member)
    return found


def _departures(session: Session, sections: set[str]) -> dict[int, datetime]:
    latest = (
        select(FormerSection.user_id, func.max(FormerSection.left_at))
        .where(FormerSection.section.in_(sections))
        .group_by(FormerSection.user_id)
    )
    return dict(session.execute(latest).all())


def _has_submitted(session: Session, assignment: Assignment, member: Member) -> bool:
    submitted = exists().where(
        Submission.user_id == member.user.id,
        Submission.problem_id.in_(each.problem_id for each in assignment.problems),
        Submission.created_at.between(member.window.opens_at, member.window.closes_at),
    )
    return bool(session.scalar(select(submitted)))
