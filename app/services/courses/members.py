"""A course's students and staff."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, Field
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from app.db.database import Database
from app.db.models import User
from app.db.models.courses import Course, Membership, SectionStay
from app.domain.errors import ConflictError, NotFoundError
from app.domain.lms_ids import corrected
from app.domain.people import MAX_DETAIL_LENGTH, username_key
from app.domain.permissions import Actor, CourseRole, Permission, Role
from app.domain.text import quoted, shown
from app.domain.wording import say
from app.services.accounts import directory, memberships, users
from app.services.accounts.directory import UserChange
from app.services.accounts.memberships import Enrolments, find_course
from app.services.core.names import one_line
from app.services.core.paging import Page, PageRequest, page_of_query
from app.services.core.versions import VERSION_HELP, require_unchanged, version_of
from app.services.courses import moves

Sections = Annotated[
    list[Annotated[str, Field(max_length=MAX_DETAIL_LENGTH)]], Field(max_length=100)
]


class MemberChange(BaseModel, extra="forbid"):
    role: CourseRole | None = Field(
        default=None, description="By default their present one, or student."
    )
    sections: Sections | None = Field(
        default=None,
        description="A student's own, or those that an assistant is limited to. Null keeps them.",
    )
    from_the_start: bool = Field(
        default=False, description="Corrects a mistake: as if they had always had these sections."
    )
    lms_ids: dict[str, str] = Field(
        default={}, description="Corrects these ids and keeps the others. An empty one is deleted."
    )
    version: str | None = Field(default=None, description=VERSION_HELP)


class MemberView(BaseModel):
    username: str = Field(examples=["student1"])
    name: str
    email: str
    active: bool
    role: CourseRole
    administrator: bool = Field(description="Whether the account administers the installation.")
    sections: list[str]
    lms_ids: dict[str, str] = Field(
        description="By which Canvas or Moodle knows them.", examples=[{"canvas_id": "4711"}]
    )
    managed: bool = Field(
        description="Whether the caller may edit, reset and deactivate the account."
    )
    version: str
    notes: list[str] = Field(default=[], description="What an edit has made them lose or gain.")


@dataclass(frozen=True)
class MemberFilter:
    section: str | None = None
    role: CourseRole | None = None
    active: bool | None = None
    # Parts of the user name, name or email.
    search: str | None = None


EVERYBODY = MemberFilter()


def list_members(
    database: Database, actor: Actor, page: PageRequest, wanted: MemberFilter = EVERYBODY
) -> Page[MemberView]:
    actor.require(Permission.VIEW_MEMBERS)
    with database.read() as session:
        course = find_course(session, actor.course)
        found = page_of_query(
            session, _matching(actor, course, wanted), User.id, page, lambda user: user.id
        )
        people = session.scalars(
            select(User).where(User.id.in_(found.items)).order_by(User.id)
        ).all()
        views = _views(session, actor, Enrolments(session, course, found.items), list(people))
        return Page(items=views, next=found.next, notes=found.notes)


def count_members(database: Database, actor: Actor, wanted: MemberFilter) -> int:
    actor.require(Permission.VIEW_MEMBERS)
    with database.read() as session:
        query = _matching(actor, find_course(session, actor.course), wanted)
        return session.execute(select(func.count()).select_from(query.subquery())).scalar_one()


def get_member(database: Database, actor: Actor, username: str) -> MemberView:
    actor.require(Permission.VIEW_MEMBERS)
    with database.read() as session:
        course = find_course(session, actor.course)
        user = _member(session, actor, course, username)
        return _views(session, actor, Enrolments(session, course, [user.id]), [user])[0]


def courses_of(database: Database, actor: Actor, username: str) -> dict[str, str]:
    """The titles of an account's courses, by slug."""
    actor.require(Permission.VIEW_ACCOUNTS)
    with database.read() as session:
        own = {"user_id": users.visible_user(session, actor, username).id, "removed_at": None}
        return dict(
            session.execute(
                select(Course.slug, Course.title).join(Membership).filter_by(**own)
            ).all()
        )


def put_member(
    database: Database,
    actor: Actor,
    username: str,
    change: MemberChange,
    account: UserChange | None = None,
    *,
    only_new: bool = False,
) -> MemberView:
    """Adds an account to the course, or changes its place. `account` is in the same transaction."""
    actor.require(Permission.MANAGE_MEMBERS)
    with database.write() as session:
        course = memberships.lock_course(session, actor.course)
        user = users.user_named(session, username)
        places = Enrolments(session, course, [user.id] if user else [])
        if not (user and places.knows(user.id)):
            memberships.require_open_to_newcomers(actor, course)
        if user is None:
            raise users.no_such_user(username)
        was = places.role(user.id)
        if was and only_new:
            raise ConflictError(
                "member-exists", "{name} is in the course already.", name=user.username
            )
        require_unchanged(change.version, _version(user, places) if was else "")
        if account:
            if account.role is not None:
                actor.require(Permission.MANAGE_ACCOUNTS)
            directory.change_details(
                session, actor, users.managed_user(session, actor, username), account
            )
        role = change.role or was or CourseRole.STUDENT
        sections = _sections_after(places, user, role, change.sections)
        # Listing an administrator as a student only gives them a page, until they are made one.
        is_listing = (
            only_new and role is CourseRole.STUDENT and actor.may(Permission.MANAGE_ACCOUNTS)
        )
        if user.role is Role.INSTRUCTOR and not (account or is_listing):
            cause = say("{name} administers the whole judge, and needs no place in a course.")
            raise ConflictError("administrator", cause, name=user.username)
        if role is not CourseRole.INSTRUCTOR:
            _require_not_self(actor, user)
        ids = corrected(places.lms_ids(user.id), change.lms_ids)
        before = was, set(places.sections(user.id)), places.lms_ids(user.id)
        if change.from_the_start or (role, set(sections), ids) != before:
            memberships.require_unarchived(course)
        with moves.noting(session, course, [user.id]) as effects:
            places.place(actor, user, role, sections, from_the_start=change.from_the_start)
        places.set_lms_ids(actor, user, ids)
        [view] = _views(session, actor, places, [user])
        view.notes = shown(effects[user.id].notes, actor.language) if was else []
        return view


def remove_member(database: Database, actor: Actor, username: str) -> None:
    """Their submissions and marks stay, and count again if they are taken back."""
    actor.require(Permission.MANAGE_MEMBERS)
    with database.write() as session:
        course = find_course(session, actor.course, to_change=True)
        user = _member(session, actor, course, username)
        _require_not_self(actor, user)
        Enrolments(session, course, [user.id]).remove(actor, user)


def _sections_after(
    places: Enrolments, user: User, role: CourseRole, given: list[str] | None
) -> list[str]:
    if given is not None:
        return memberships.checked_sections(given)
    if role is CourseRole.STUDENT:
        return places.last_sections(user.id)
    return places.last_limit(user.id) if role is CourseRole.ASSISTANT else []


def _require_not_self(actor: Actor, user: User) -> None:
    """So that a course cannot lose its last instructor."""
    if user.id == actor.id and not actor.may(Permission.MANAGE_ACCOUNTS):
        cause = say("You cannot end your own role. Ask another instructor, or an administrator.")
        raise ConflictError("last-instructor", cause)


def _member(session: Session, actor: Actor, course: Course, username: str) -> User:
    query = _matching(actor, course, EVERYBODY).where(User.username_key == username_key(username))
    if (user := session.scalar(query)) is None:
        raise NotFoundError(
            "no-user", "The course has no member named {name}.", name=quoted(username)
        )
    return user


def _matching(actor: Actor, course: Course, wanted: MemberFilter) -> Select[User]:
    query = select(User).join(Membership).filter_by(course_id=course.id, removed_at=None)
    placed = select(SectionStay.user_id).filter_by(course_id=course.id, left_at=None)
    is_student = Membership.role == CourseRole.STUDENT
    if actor.section_limit:
        query = query.where(
            is_student, User.id.in_(placed.where(SectionStay.section.in_(actor.section_limit)))
        )
    if wanted.section:
        query = query.where(
            is_student, User.id.in_(placed.filter_by(section=one_line(wanted.section)))
        )
    if wanted.role is CourseRole.INSTRUCTOR:
        query = query.where((Membership.role == wanted.role) | (User.role == Role.INSTRUCTOR))
    elif wanted.role:
        query = query.where(Membership.role == wanted.role, User.role == Role.STUDENT)
    if wanted.active is not None:
        query = query.where(User.deactivated_at.is_(None) == wanted.active)
    return query.where(*directory.has_words(wanted.search))


def _views(
    session: Session, actor: Actor, places: Enrolments, people: list[User]
) -> list[MemberView]:
    managed = users.only_taught_by(session, actor, people)
    return [
        MemberView(
            username=user.username,
            name=user.name,
            email=user.email,
            active=user.active,
            role=CourseRole.INSTRUCTOR if user.role is Role.INSTRUCTOR else places.role(user.id),
            administrator=user.role is Role.INSTRUCTOR,
            sections=places.sections(user.id),
            lms_ids=places.lms_ids(user.id),
            managed=actor.may(Permission.MANAGE_ACCOUNTS) or user.id in managed,
            version=_version(user, places),
        )
        for user in people
    ]


def _version(user: User, places: Enrolments) -> str:
    place = places.role(user.id), places.sections(user.id), places.lms_ids(user.id)
    return version_of(user.role, user.name, user.email, *place)
