"""What instructors do with the list of accounts: search it, and change its entries."""

from dataclasses import dataclass

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, Select, delete, func, select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.database import Database
from app.db.models.accounts import BrowserSession, User
from app.db.models.courses import Course, SectionStay
from app.domain.errors import ConflictError
from app.domain.people import checked_detail, search_key, tidy
from app.domain.permissions import MAIN_COURSE, Actor, CourseRole, Permission, Role
from app.domain.text import printable
from app.domain.wording import say
from app.services.accounts import memberships, users
from app.services.accounts.memberships import Enrolments
from app.services.accounts.users import UserView
from app.services.core import audit
from app.services.core.paging import Page, PageRequest, page_of_query
from app.services.core.versions import VERSION_HELP, require_unchanged


@dataclass(frozen=True)
class UserFilter:
    section: str | None = None
    role: Role | None = None
    active: bool | None = None
    # Part of the user name, name or email.
    search: str | None = None


EVERYBODY = UserFilter()


class UserChange(BaseModel, extra="forbid"):
    """What is left out stays as it is. An empty text clears its field."""

    name: str | None = None
    section: str | None = Field(default=None, examples=["B"])
    email: str | None = None
    role: Role | None = None
    active: bool | None = None
    version: str | None = Field(default=None, description=VERSION_HELP)


def list_users(
    database: Database, actor: Actor, page: PageRequest, wanted: UserFilter = EVERYBODY
) -> Page[UserView]:
    actor.require(Permission.VIEW_ACCOUNTS)
    with database.read() as session:
        found = page_of_query(session, _matching(wanted), User.id, page, lambda user: user.id)
        people = session.scalars(
            select(User).where(User.id.in_(found.items)).order_by(User.id)
        ).all()
        return Page(items=users.user_views(session, people), next=found.next, notes=found.notes)


def count_users(database: Database, actor: Actor, wanted: UserFilter) -> int:
    actor.require(Permission.VIEW_ACCOUNTS)
    with database.read() as session:
        query = select(func.count()).select_from(_matching(wanted).subquery())
        return session.execute(query).scalar_one()


def change_user(database: Database, actor: Actor, username: str, change: UserChange) -> UserView:
    """Changes an account. `section` is its one section in the course `main`."""
    if change.role is not None:
        actor.require(Permission.MANAGE_ACCOUNTS)
    with database.write() as session:
        user = users.managed_user(session, actor, username)
        change_details(session, actor, user, change)
        if change.section is not None and change.section != users.user_view(session, user).section:
            actor.in_course(MAIN_COURSE).require(Permission.MANAGE_MEMBERS)
            main = Enrolments(
                session, memberships.find_course(session, MAIN_COURSE, to_change=True), [user.id]
            )
            sections = memberships.checked_sections([change.section])
            main.place(actor, user, main.role(user.id) or CourseRole.STUDENT, sections)
        return users.user_view(session, user)


def change_details(session: Session, actor: Actor, user: User, change: UserChange) -> None:
    """All of the change but `section`. The caller has checked that the actor may make it."""
    given = change.model_dump(include={"name", "email"}, exclude_none=True)
    details = {field: checked_detail(field, text) for field, text in given.items()}
    if change.active is False or change.role is Role.STUDENT:
        _require_another_instructor(session, user)
    users.lock_user(session, user.id)
    session.refresh(user)
    require_unchanged(change.version, users.user_view(session, user).version)
    before = {"role": user.role, "active": user.active}
    for field, text in details.items():
        setattr(user, field, text)
    user.role = change.role or user.role
    if change.active is not None and change.active != user.active:
        user.deactivated_at = None if change.active else now()
        session.execute(delete(BrowserSession).filter_by(user_id=user.id))
    after = {"role": user.role, "active": user.active}
    audit.record(session, actor, "account.changed", before, after, user_id=user.id)


def has_words(search: str | None) -> list[ColumnElement[bool]]:
    """SQL conditions on `User`: each word is part of the user name, name or email."""
    words = search_key(search or "").split()
    return [User.search_key.contains(word, autoescape=True) for word in words]


def _matching(wanted: UserFilter) -> Select[User]:
    query = select(User)
    if wanted.section is not None:
        placed = (
            select(SectionStay.user_id)
            .filter_by(left_at=None)
            .join(Course)
            .filter_by(slug=MAIN_COURSE)
        )
        name = printable(tidy(wanted.section))
        query = query.where(
            User.id.in_(placed.where(SectionStay.section == name))
            if name
            else User.id.not_in(placed)
        )
    if wanted.role is not None:
        query = query.filter_by(role=wanted.role)
    if wanted.active is not None:
        query = query.where(User.deactivated_at.is_(None) == wanted.active)
    return query.where(*has_words(wanted.search))


def _require_another_instructor(session: Session, user: User) -> None:
    # Locked, or two instructors could remove each other at the same moment.
    instructors = session.scalars(
        select(User.id)
        .filter_by(role=Role.INSTRUCTOR, deactivated_at=None)
        .order_by(User.id)
        .with_for_update(key_share=True)
    ).all()
    if list(instructors) == [user.id]:
        cause = say("{name} is the last active instructor. Make another one first.")
        raise ConflictError("last-instructor", cause, name=user.username)
