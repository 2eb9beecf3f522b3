"""More time for single students."""

import math
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models.assignments import Assignment, Extension
from app.domain.errors import InvalidInputError, NotFoundError
from app.domain.permissions import Actor, Permission
from app.domain.seats import seat_of
from app.domain.text import shown
from app.domain.wording import Wording, say
from app.services.core import news_marks
from app.services.core.context import Context
from app.services.core.moments import Moment
from app.services.core.names import one_line
from app.services.core.paging import Page, PageRequest, page_of_query
from app.services.courses import enrolment
from app.services.courses.enrolment import ExtraTime, Student
from app.services.grading import assignments
from app.services.grading.assignment_editing import record, set_extra_until
from app.services.grading.assignment_views import Minutes

# The due time of an extension that only gives minutes. It is before any assignment's.
NO_LATER_TIME = datetime(1970, 1, 1, tzinfo=UTC)


class NewExtension(BaseModel, extra="forbid"):
    opens_at: Moment | None = Field(
        default=None, description="Makes the three times a window of their own: a second sitting."
    )
    due_at: Moment | None = Field(default=None, description="Not needed for extra minutes alone.")
    closes_at: Moment | None = Field(
        default=None, description="By default the assignment's, or `due_at` if that is later."
    )
    extra_minutes: Minutes | Literal[0] = Field(
        default=0, description="Added to their personal clock, and to the due and closing times."
    )
    reason: str = Field(default="", max_length=500, description="Only staff read it.")


class ExtensionView(BaseModel):
    user: str = Field(examples=["student1"])
    name: str
    opens_at: datetime | None = Field(description="Of a second sitting.")
    extra_minutes: int
    due_at: datetime = Field(description="As it holds for the student now.")
    closes_at: datetime = Field(description="As it holds for the student now.")
    reason: str
    warnings: list[str] = Field(default=[], description="If it adds no time.")


def list_extensions(
    context: Context, actor: Actor, slug: str, page: PageRequest
) -> Page[ExtensionView]:
    actor.require(Permission.MANAGE_EXTENSIONS)
    with context.database.read() as session:
        assignment = assignments.find(session, actor, slug)
        students = {
            each.id: each
            for each in enrolment.students_in_reach(session, actor, assignment.course_id)
        }
        query = (
            select(Extension)
            .filter_by(assignment_id=assignment.id)
            .where(Extension.user_id.in_(students))
        )
        return page_of_query(
            session,
            query,
            Extension.user_id,
            page,
            lambda each: _view(actor, assignment, students[each.user_id], each),
        )


def grant_extension(
    context: Context, actor: Actor, slug: str, username: str, new: NewExtension
) -> ExtensionView:
    """Replaces an earlier one, except that extra minutes alone keep a second sitting.

    It also gives the assignment to a student of another section.
    """
    actor.require(Permission.MANAGE_EXTENSIONS)
    if new.due_at is None and (new.opens_at or new.closes_at or not new.extra_minutes):
        raise InvalidInputError("field-missing", "Give a due time, or extra minutes alone.")
    if new.closes_at and new.due_at and new.closes_at < new.due_at:
        raise InvalidInputError("time-order", "The extension's `closes_at` is before its `due_at`.")
    with context.database.write() as session:
        assignment = assignments.find(session, actor, slug, to_change=True)
        student = enrolment.student_named(session, actor, assignment.course_id, username)
        _check_times(assignment, student, new)
        had = session.get(Extension, (assignment.id, student.id))
        if had and had.opens_at and new.due_at is None:
            times = {name: getattr(had, name) for name in ("opens_at", "due_at", "closes_at")}
            new = new.model_copy(update=times | {"reason": new.reason or had.reason})
        return _grant(session, actor, assignment, student, new)


def _grant(
    session: Session, actor: Actor, assignment: Assignment, student: Student, new: NewExtension
) -> ExtensionView:
    due_at = new.due_at or NO_LATER_TIME
    before = _state(session.get(Extension, (assignment.id, student.id)))
    extension = session.merge(
        Extension(
            assignment_id=assignment.id,
            user_id=student.id,
            opens_at=new.opens_at,
            due_at=due_at,
            closes_at=new.closes_at or due_at,
            extra_minutes=new.extra_minutes,
            reason=one_line(new.reason),
        )
    )
    set_extra_until(assignment, extension)
    record(
        session,
        actor,
        "extension.granted",
        assignment,
        before,
        _state(extension),
        user_id=student.id,
        reason=extension.reason,
    )
    news_marks.renew(session, news_marks.of_student(student.id))
    session.flush()
    view = _view(actor, assignment, student, extension)
    view.warnings += shown(_if_still_over(session, assignment, student), actor.language)
    return view


def _if_still_over(session: Session, assignment: Assignment, student: Student) -> Iterator[Wording]:
    """Extra minutes count from the student's end, however long ago that was."""
    for member in enrolment.members(session, assignment, student.id):
        if member.sitting and member.sitting.handed_in_at:
            yield say("{name} has handed it in. Reopen it under Invigilate.", name=student.username)
        elif member.sitting and (over := now() - member.window.closes_at) > timedelta():
            yield say(
                "The time of {name} is still up. To go on, they need over {count} more minutes.",
                name=student.username,
                count=math.ceil(over / timedelta(minutes=1)),
            )


def _check_times(assignment: Assignment, student: Student, new: NewExtension) -> None:
    seat = seat_of(assignment.schedule, student.history)
    due_at = min(assignment.due_at, seat.window.due_at) if seat else assignment.due_at
    if new.opens_at and new.due_at:
        if not assignment.opens_at <= new.opens_at <= new.due_at:
            cause = say(
                "A second sitting opens no earlier than the assignment, and before it is due."
            )
            raise InvalidInputError("time-order", cause)
    elif new.due_at and new.due_at < due_at:
        cause = say("An extension cannot be due before the assignment, which is due at {time}.")
        raise InvalidInputError("time-order", cause, time=due_at.isoformat())


def add_minutes(
    context: Context, actor: Actor, slug: str, username: str, minutes: int
) -> ExtensionView:
    """Adds to the student's extra minutes, and keeps the rest of their extension."""
    actor.require(Permission.MANAGE_EXTENSIONS)
    with context.database.write() as session:
        assignment = assignments.find(session, actor, slug, to_change=True)
        student = enrolment.student_named(session, actor, assignment.course_id, username)
        had = session.get(Extension, (assignment.id, student.id))
        kept = {**(_state(had) or {}), "reason": had.reason if had else ""}
        kept["extra_minutes"] = (had.extra_minutes if had else 0) + minutes
        return _grant(session, actor, assignment, student, NewExtension.model_construct(**kept))


def withdraw_extension(context: Context, actor: Actor, slug: str, username: str) -> None:
    actor.require(Permission.MANAGE_EXTENSIONS)
    with context.database.write() as session:
        assignment = assignments.find(session, actor, slug, to_change=True)
        student = enrolment.student_named(session, actor, assignment.course_id, username)
        extension = session.get(Extension, (assignment.id, student.id))
        if extension is None:
            cause = say("{name} has no extension for {slug}.")
            raise NotFoundError("no-extension", cause, name=student.username, slug=assignment.slug)
        record(
            session,
            actor,
            "extension.withdrawn",
            assignment,
            _state(extension),
            None,
            user_id=student.id,
        )
        session.delete(extension)
        news_marks.renew(session, news_marks.of_student(student.id))


def _state(extension: Extension | None) -> dict[str, Any] | None:
    """Only what it sets."""
    if extension is None:
        return None
    names = ("opens_at", "due_at", "closes_at", "extra_minutes")
    state = {name: getattr(extension, name) for name in names}
    return {name: value for name, value in state.items() if value and value != NO_LATER_TIME}


def _view(
    actor: Actor, assignment: Assignment, student: Student, extension: Extension
) -> ExtensionView:
    seat = seat_of(assignment.schedule, student.history)
    window = ExtraTime.of(extension).applied_to(seat.window if seat else assignment.window)
    is_idle = seat is not None and not seat.left_at and window == seat.window
    warning = say("The extension adds no time: {name} has that long anyway.", name=student.username)
    warnings = [warning] if is_idle else []
    if assignment.duration_minutes and not (extension.extra_minutes or extension.opens_at):
        warnings.append(say("A later due time does not lengthen the clock. Give extra minutes."))
    return ExtensionView(
        opens_at=extension.opens_at and window.opens_at,
        extra_minutes=extension.extra_minutes,
        user=student.username,
        name=student.name,
        due_at=window.due_at,
        closes_at=window.closes_at,
        reason=extension.reason,
        warnings=shown(warnings, actor.language),
    )
