"""Who has an assignment, and with which times. domain/seats.py has the rules for moves."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cache, partial
from typing import Any, NamedTuple

from sqlalchemy import (
    BindParameter,
    ColumnElement,
    Select,
    SQLColumnExpression,
    bindparam,
    exists,
    func,
    or_,
    select,
)
from sqlalchemy.orm import Session, selectinload

from app.db.base import ID, now
from app.db.models import Submission, User
from app.db.models.assignments import (
    Assignment,
    AssignmentProblem,
    Extension,
    SectionDeadline,
    Sitting,
)
from app.db.models.courses import Membership, SectionStay
from app.db.models.marks import Excusal, Mark
from app.domain.deadlines import LAST_MOMENT, NEVER, Window
from app.domain.errors import InvalidInputError, NotFoundError
from app.domain.permissions import Actor, CourseRole, Permission, Role
from app.domain.seats import Seat, Stay, Timeline, seat_of, timeline
from app.domain.text import quoted
from app.domain.wording import say
from app.services.accounts import users

USER = bindparam("asking_user", type_=ID)
# SQL conditions on `Membership`, and on the `User` that it is joined to.
IS_STUDENT = (
    Membership.role == CourseRole.STUDENT,
    Membership.removed_at.is_(None),
    User.role == Role.STUDENT,
)
WITH_PARTS = select(Assignment).options(
    selectinload(Assignment.sections),
    selectinload(Assignment.section_deadlines),
    selectinload(Assignment.problems),
)
_SITTINGS = select(Sitting).filter_by(assignment_id=bindparam("assignment_id")).order_by(Sitting.id)
_OWN_COURSES = select(Membership.course_id).join(User).where(User.id == USER, *IS_STUDENT)


class ExtraTime(NamedTuple):
    """An extension's times."""

    opens_at: datetime | None
    due_at: datetime
    closes_at: datetime
    minutes: int

    @classmethod
    def of(cls, extension: Extension) -> "ExtraTime":
        return cls(
            extension.opens_at, extension.due_at, extension.closes_at, extension.extra_minutes
        )

    def applied_to(self, usual: Window) -> Window:
        own = usual.extended(self.due_at, self.closes_at)
        if self.opens_at:
            opens_at = min(max(self.opens_at, usual.opens_at), own.due_at)
            own = Window(opens_at, max(opens_at, self.due_at), max(opens_at, self.closes_at))
        return own.lengthened(timedelta(minutes=self.minutes))


@dataclass(frozen=True)
class Student:
    """An account as a student of one course."""

    course_id: int
    id: int
    username: str
    name: str
    deactivated_at: datetime | None
    # Where they are now.
    sections: list[str]
    history: Timeline
    # By the assignment's id.
    extensions: Mapping[int, ExtraTime] = field(default_factory=dict)

    @property
    def active(self) -> bool:
        return self.deactivated_at is None


@dataclass(frozen=True)
class Member:
    """A student who has an assignment."""

    user: Student
    window: Window
    extended: bool
    # Has moved to a section without this assignment. The window ends when they moved.
    moved: bool
    # None if they have it only through an extension, or through a clock that they have started.
    seat: Seat | None
    # Their start of an exam. A personal clock, or handing in, has then narrowed the window.
    sitting: Sitting | None = None
    # It has a personal clock, which they have not started. The window is when they may.
    has_yet_to_start: bool = False

    @property
    def counted(self) -> Window:
        """When their submissions count."""
        return NEVER if self.has_yet_to_start else self.window

    def has_begun(self, moment: datetime) -> bool:
        return self.counted.opens_at <= moment


def students_of(
    session: Session, course_id: int | None, user_ids: Collection[int] | None = None
) -> list[Student]:
    """By id: all of a course's students, or these. Without a course, once for each of theirs."""
    people, stays, extensions = _queries(course_id is not None, user_ids is not None)
    given = {"course_id": course_id, "user_ids": list(user_ids or ())}
    connection = session.connection()
    rows = connection.execute(people, given).all()
    if not rows:
        return []
    histories: defaultdict[tuple[int, int], list[Stay]] = defaultdict(list)
    for own_course, user_id, *stay in connection.execute(stays, given):
        histories[own_course, user_id].append(Stay(*stay))
    extended: defaultdict[int, dict[int, ExtraTime]] = defaultdict(dict)
    for user_id, assignment_id, *times in connection.execute(extensions, given):
        extended[user_id][assignment_id] = ExtraTime(*times)
    timeline_of = cache(timeline)
    return [
        Student(
            own_course,
            user_id,
            username,
            name,
            deactivated_at,
            sections=[each.section for each in histories[own_course, user_id] if not each.left_at],
            history=timeline_of(tuple(histories[own_course, user_id])),
            extensions=extended[user_id],
        )
        for own_course, user_id, username, name, deactivated_at in rows
    ]


@cache
def _queries(by_course: bool, by_user: bool) -> tuple[Select[*tuple[Any, ...]], ...]:
    """Nearly every request runs some, and building a query costs more than running it."""

    def narrowed(query: Any, course_id: Any, user_id: Any) -> Any:
        query = query.where(course_id == bindparam("course_id")) if by_course else query
        return query.where(user_id.in_(bindparam("user_ids"))) if by_user else query

    people = select(Membership.course_id, User.id, User.username, User.name, User.deactivated_at)
    stay = SectionStay
    stays = select(stay.course_id, stay.user_id, stay.section, stay.joined_at, stay.left_at)
    more = Extension
    extensions = select(
        more.user_id,
        more.assignment_id,
        more.opens_at,
        more.due_at,
        more.closes_at,
        more.extra_minutes,
    )
    return (
        narrowed(people.join(User).where(*IS_STUDENT), Membership.course_id, User.id).order_by(
            User.id
        ),
        narrowed(stays.order_by(stay.id), stay.course_id, stay.user_id),
        narrowed(extensions.join(Assignment), Assignment.course_id, more.user_id),
    )


def students_in_reach(
    session: Session, actor: Actor, course_id: int, user_ids: Collection[int] | None = None
) -> list[Student]:
    """Those whom this member of staff may see: an assistant may be limited to sections."""
    limit, students = actor.section_limit, students_of(session, course_id, user_ids)
    return [each for each in students if not limit or limit.intersection(each.sections)]


def student_named(session: Session, actor: Actor, course_id: int, username: str) -> Student:
    """One in the actor's reach. Only an administrator learns that another account exists."""
    user = users.user_named(session, username)
    for student in students_in_reach(session, actor, course_id, [user.id]) if user else ():
        return student
    if user and actor.may(Permission.VIEW_ACCOUNTS):
        cause = say("{name} is not a student of this course.")
        raise InvalidInputError("not-a-student", cause, name=user.username)
    if actor.may(Permission.VIEW_ACCOUNTS):
        raise users.no_such_user(username)
    raise NotFoundError("no-user", "You have no student named {name}.", name=quoted(username))


def members(session: Session, assignment: Assignment, user_id: int | None = None) -> list[Member]:
    """All of them by id, or the one asked for."""
    students = students_of(session, assignment.course_id, None if user_id is None else [user_id])
    return members_among(session, assignment, students)


def members_among(
    session: Session, assignment: Assignment, students: Sequence[Student]
) -> list[Member]:
    """One who has left its sections is a member only if they submitted to it while in them, and
    one who was deactivated before it opened only if they submitted to it at all. An override or an
    excusal keeps both. One who left while their clock ran sits it to the end.
    """
    schedule, assignment_id, found = assignment.schedule, assignment.id, []
    # Most of a class share a few histories.
    seat_with = cache(partial(seat_of, schedule))
    sittings = _sittings(session, assignment, students) if assignment.is_exam else None
    for student in students:
        seat, extension = seat_with(student.history), student.extensions.get(assignment_id)
        usual = seat.window if seat else schedule.window
        sits_on = bool(
            seat and sittings and _moved_on_the_clock(assignment, seat, sittings[student.id])
        )
        if extension:
            window = extension.applied_to(usual)
            held = seat if seat and not seat.left_at else None
            member = Member(student, window, window != usual, moved=False, seat=held)
        elif sits_on:
            window = usual
            member = Member(student, window, False, moved=False, seat=None)
        elif seat:
            window = usual.ended(seat.left_at) if seat.left_at else usual
            member = Member(student, window, False, moved=bool(seat.left_at), seat=seat)
        else:
            continue
        if sittings is not None:
            member = _seated(assignment, member, sittings[student.id])
        gone = student.deactivated_at is not None and student.deactivated_at < window.opens_at
        gone = gone or (sits_on and not extension and now() > usual.closes_at)
        if not (member.moved or gone) or _has_a_grade(session, assignment, member):
            found.append(member)
    return found


def _sittings(
    session: Session, assignment: Assignment, students: Sequence[Student]
) -> defaultdict[int, list[Sitting]]:
    found: defaultdict[int, list[Sitting]] = defaultdict(list)
    query = _SITTINGS.where(Sitting.user_id == students[0].id) if len(students) == 1 else _SITTINGS
    for sitting in session.scalars(query, {"assignment_id": assignment.id}) if students else ():
        found[sitting.user_id].append(sitting)
    return found


def _moved_on_the_clock(assignment: Assignment, seat: Seat, sittings: list[Sitting]) -> bool:
    if not (seat.left_at and assignment.duration_minutes):
        return False
    allowed = timedelta(minutes=assignment.duration_minutes)
    return any(
        seat.window.started(each.started_at, allowed)
        .ended(each.handed_in_at or LAST_MOMENT)
        .holds(seat.left_at)
        for each in sittings
        if seat.window.holds(each.started_at)
    )


def _seated(assignment: Assignment, member: Member, sittings: list[Sitting]) -> Member:
    """A start counts if it lies in the student's window, so a new window allows a new one."""
    window = member.window
    sitting = next((each for each in sittings if window.holds(each.started_at)), None)
    if sitting is None:
        return replace(member, has_yet_to_start=bool(assignment.duration_minutes))
    if assignment.duration_minutes:
        extension = member.user.extensions.get(assignment.id)
        minutes = assignment.duration_minutes + (extension.minutes if extension else 0)
        window = window.started(sitting.started_at, timedelta(minutes=minutes))
    if sitting.handed_in_at:
        window = window.ended(sitting.handed_in_at)
    return replace(member, window=window, sitting=sitting)


def candidates(*conditions: ColumnElement[bool]) -> Select[Assignment]:
    """A query for `own_assignments`: those of the student's courses that meet the conditions."""
    return WITH_PARTS.where(Assignment.course_id.in_(_OWN_COURSES), *conditions).order_by(
        Assignment.id
    )


def own_assignments(
    session: Session, user_id: int, query: Select[Assignment], **values: object
) -> dict[Assignment, Member]:
    """Those of the `candidates` that the student has, in any course."""
    found = session.scalars(query, {USER.key: user_id, **values}).all()
    courses = students_of(session, None, [user_id]) if found else []
    return {
        assignment: member
        for assignment in found
        for member in members_among(
            session,
            assignment,
            [each for each in courses if each.course_id == assignment.course_id],
        )
    }


def has_yet_to_close(moment: BindParameter[datetime] | datetime) -> ColumnElement[bool]:
    """A condition on `Assignment`: it is open to somebody, or has yet to open."""
    is_student = (
        exists()
        .where(
            Membership.user_id == Extension.user_id,
            Membership.course_id == Assignment.course_id,
            *IS_STUDENT[:2],
        )
        .correlate(Extension, Assignment)
    )
    return or_(
        Assignment.closes_at >= moment,
        Assignment.section_deadlines.any(SectionDeadline.closes_at >= moment),
        Assignment.extensions.any(extends_to(moment) & is_student),
    )


def extends_to(moment: SQLColumnExpression[datetime] | datetime) -> ColumnElement[bool]:
    """A condition on `Extension`."""
    return func.coalesce(Extension.extra_until, Extension.closes_at) >= moment


def has_problem(problem_id: int | BindParameter[int]) -> ColumnElement[bool]:
    """A condition on `Assignment`."""
    return Assignment.problems.any(AssignmentProblem.problem_id == problem_id)


def _has_a_grade(session: Session, assignment: Assignment, member: Member) -> bool:
    submitted = exists().where(
        Submission.user_id == member.user.id,
        Submission.problem_id.in_(each.problem_id for each in assignment.problems),
        Submission.created_at.between(member.window.opens_at, member.window.closes_at),
    )
    if member.moved and member.seat:
        stays = zip(member.seat.changes[::2], member.seat.changes[1::2], strict=True)
        submitted = submitted.where(or_(*(Submission.created_at.between(*each) for each in stays)))
    own = {"assignment_id": assignment.id, "user_id": member.user.id}
    decided = select(Mark).filter_by(**own).where(Mark.excused | Mark.override.is_not(None))
    return bool(
        session.scalar(
            select(submitted | decided.exists() | select(Excusal).filter_by(**own).exists())
        )
    )
