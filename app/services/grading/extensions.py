"""More time for single students."""

from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import select

from app.db.models.assignments import Assignment, Extension
from app.domain.errors import InvalidInputError, NotFoundError
from app.domain.permissions import Actor, Permission
from app.domain.seats import seat_of
from app.domain.text import shown
from app.domain.wording import say
from app.services.core.context import Context
from app.services.core.moments import Moment
from app.services.core.names import one_line
from app.services.core.paging import Page, PageRequest, page_of_query
from app.services.courses import enrolment
from app.services.courses.enrolment import Student
from app.services.grading import assignments
from app.services.grading.assignment_editing import record


class NewExtension(BaseModel, extra="forbid"):
    due_at: Moment
    closes_at: Moment | None = Field(
        default=None, description="By default the assignment's, or `due_at` if that is later."
    )
    reason: str = Field(default="", max_length=500, description="Only staff read it.")


class ExtensionView(BaseModel):
    user: str = Field(examples=["student1"])
    name: str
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
    """Replaces an earlier one. It also gives the assignment to a student of another section."""
    actor.require(Permission.MANAGE_EXTENSIONS)
    if new.closes_at and new.closes_at < new.due_at:
        raise InvalidInputError("time-order", "The extension's `closes_at` is before its `due_at`.")
    with context.database.write() as session:
        assignment = assignments.find(session, actor, slug, to_change=True)
        student = enrolment.student_named(session, actor, assignment.course_id, username)
        seat = seat_of(assignment.schedule, student.history)
        due_at = min(assignment.due_at, seat.window.due_at) if seat else assignment.due_at
        if new.due_at < due_at:
            cause = say("An extension cannot be due before the assignment, which is due at {time}.")
            raise InvalidInputError("time-order", cause, time=due_at.isoformat())
        before = _state(session.get(Extension, (assignment.id, student.id)))
        extension = session.merge(
            Extension(
                assignment_id=assignment.id,
                user_id=student.id,
                due_at=new.due_at,
                closes_at=new.closes_at or new.due_at,
                reason=one_line(new.reason),
            )
        )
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
        return _view(actor, assignment, student, extension)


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


def _state(extension: Extension | None) -> dict[str, datetime] | None:
    return {"due_at": extension.due_at, "closes_at": extension.closes_at} if extension else None


def _view(
    actor: Actor, assignment: Assignment, student: Student, extension: Extension
) -> ExtensionView:
    seat = seat_of(assignment.schedule, student.history)
    window = (seat.window if seat else assignment.window).extended(
        extension.due_at, extension.closes_at
    )
    is_idle = seat is not None and not seat.left_at and window == seat.window
    warning = say("The extension adds no time: {name} has that long anyway.", name=student.username)
    return ExtensionView(
        user=student.username,
        name=student.name,
        due_at=window.due_at,
        closes_at=window.closes_at,
        reason=extension.reason,
        warnings=shown([warning] if is_idle else [], actor.language),
    )
