"""More time for single students."""

from datetime import datetime
from functools import partial

from pydantic import BaseModel, Field
from sqlalchemy import select

from app.db.models.assignments import Assignment, Extension
from app.domain.errors import InvalidInputError, NotFoundError
from app.domain.permissions import Actor, Permission, Role
from app.domain.wording import say
from app.services.accounts import users
from app.services.core.context import Context
from app.services.core.moments import Moment
from app.services.core.paging import Page, PageRequest, page_of_query
from app.services.grading import assignments
from app.services.grading.assignment_editing import one_line


class NewExtension(BaseModel, extra="forbid"):
    due_at: Moment
    closes_at: Moment | None = Field(
        default=None, description="By default the assignment's, or `due_at` if that is later."
    )
    reason: str = Field(default="", max_length=500, description="Only instructors read it.")


class ExtensionView(BaseModel):
    user: str = Field(examples=["student1"])
    name: str
    due_at: datetime = Field(description="As it holds for the student now.")
    closes_at: datetime = Field(description="As it holds for the student now.")
    reason: str


def list_extensions(
    context: Context, actor: Actor, slug: str, page: PageRequest
) -> Page[ExtensionView]:
    actor.require(Permission.MANAGE_EXTENSIONS)
    with context.database.read() as session:
        assignment = assignments.find(session, slug)
        query = select(Extension).filter_by(assignment_id=assignment.id)
        return page_of_query(session, query, Extension.user_id, page, partial(_view, assignment))


def grant_extension(
    context: Context, actor: Actor, slug: str, username: str, new: NewExtension
) -> ExtensionView:
    """Replaces an earlier one. It also gives the assignment to a student of another section."""
    actor.require(Permission.MANAGE_EXTENSIONS)
    if new.closes_at and new.closes_at < new.due_at:
        raise InvalidInputError("time-order", "The extension's `closes_at` is before its `due_at`.")
    with context.database.write() as session:
        assignment = assignments.find(session, slug, to_change=True)
        user = users.visible_user(session, actor, username)
        if user.role is not Role.STUDENT:
            raise InvalidInputError("not-a-student", "{name} is not a student.", name=user.username)
        if new.due_at < assignment.due_at:
            cause = say("An extension cannot be due before the assignment, which is due at {time}.")
            raise InvalidInputError("time-order", cause, time=assignment.due_at.isoformat())
        extension = session.merge(
            Extension(
                assignment_id=assignment.id,
                user_id=user.id,
                due_at=new.due_at,
                closes_at=new.closes_at or new.due_at,
                reason=one_line(new.reason),
            )
        )
        session.flush()
        return _view(assignment, extension)


def withdraw_extension(context: Context, actor: Actor, slug: str, username: str) -> None:
    actor.require(Permission.MANAGE_EXTENSIONS)
    with context.database.write() as session:
        assignment = assignments.find(session, slug, to_change=True)
        user = users.visible_user(session, actor, username)
        extension = session.get(Extension, (assignment.id, user.id))
        if extension is None:
            cause = say("{name} has no extension for {slug}.")
            raise NotFoundError("no-extension", cause, name=user.username, slug=assignment.slug)
        session.delete(extension)


def _view(assignment: Assignment, extension: Extension) -> ExtensionView:
    window = assignment.window.extended(extension.due_at, extension.closes_at)
    return ExtensionView(
        user=extension.user.username,
        name=extension.user.name,
        due_at=window.due_at,
        closes_at=window.closes_at,
        reason=extension.reason,
    )
