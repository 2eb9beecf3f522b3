"""What instructors do with the list of accounts: search it, and change its entries."""

from dataclasses import dataclass

from pydantic import BaseModel, Field
from sqlalchemy import Select, delete, func, select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.database import Database
from app.db.models.accounts import BrowserSession, User
from app.domain.errors import ConflictError
from app.domain.people import checked_detail, search_key, tidy
from app.domain.permissions import Actor, Permission, Role
from app.domain.text import printable
from app.domain.wording import say
from app.services.accounts import users
from app.services.accounts.users import UserView
from app.services.core.paging import Page, PageRequest, page_of_list, page_of_query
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


class SectionView(BaseModel):
    name: str = Field(examples=["A"])
    students: int = Field(description="The active ones.")


def list_users(
    database: Database, actor: Actor, page: PageRequest, wanted: UserFilter = EVERYBODY
) -> Page[UserView]:
    actor.require(Permission.VIEW_ACCOUNTS)
    with database.read() as session:
        return page_of_query(session, _matching(wanted), User.id, page, users.user_view)


def count_users(database: Database, actor: Actor, wanted: UserFilter) -> int:
    actor.require(Permission.VIEW_ACCOUNTS)
    with database.read() as session:
        query = select(func.count()).select_from(_matching(wanted).subquery())
        return session.execute(query).scalar_one()


def list_sections(database: Database, actor: Actor, page: PageRequest) -> Page[SectionView]:
    actor.require(Permission.VIEW_ACCOUNTS)
    with database.read() as session:
        counts = session.execute(
            select(User.section, func.count())
            .where(User.role == Role.STUDENT, User.deactivated_at.is_(None), User.section != "")
            .group_by(User.section)
        ).all()
    sections = [SectionView(name=name, students=number) for name, number in counts]
    return page_of_list(sorted(sections, key=lambda section: section.name), page)


def change_user(database: Database, actor: Actor, username: str, change: UserChange) -> UserView:
    actor.require(Permission.MANAGE_ACCOUNTS)
    given = change.model_dump(exclude={"role", "active", "version"}, exclude_none=True)
    details = {field: checked_detail(field, text) for field, text in given.items()}
    with database.write() as session:
        user = users.visible_user(session, actor, username)
        users.lock_user(session, user.id)
        session.refresh(user)
        require_unchanged(change.version, users.user_view(user).version)
        if change.active is False or change.role is Role.STUDENT:
            _require_another_instructor(session, user)
        for field, text in details.items():
            setattr(user, field, text)
        user.role = change.role or user.role
        if change.active is not None and change.active != user.active:
            user.deactivated_at = None if change.active else now()
            session.execute(delete(BrowserSession).filter_by(user_id=user.id))
        return users.user_view(user)


def _matching(wanted: UserFilter) -> Select[User]:
    query = select(User)
    if wanted.section is not None:
        query = query.filter_by(section=printable(tidy(wanted.section)))
    if wanted.role is not None:
        query = query.filter_by(role=wanted.role)
    if wanted.active is not None:
        query = query.where(User.deactivated_at.is_(None) == wanted.active)
    for word in search_key(wanted.search or "").split():
        query = query.where(User.search_key.contains(word, autoescape=True))
    return query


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
