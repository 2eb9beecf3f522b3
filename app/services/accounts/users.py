"""Accounts and API tokens."""

import secrets
from collections.abc import Collection, Sequence
from datetime import datetime

from pydantic import BaseModel, Field, computed_field
from sqlalchemy import Select, bindparam, func, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.database import Database
from app.db.models import Token, User
from app.db.models.accounts import Identity
from app.db.models.courses import Course, Membership
from app.domain.errors import (
    ConflictError,
    InvalidInputError,
    NotAuthenticatedError,
    NotFoundError,
)
from app.domain.people import checked_detail, checked_username, username_key
from app.domain.permissions import MAIN_COURSE, Actor, CourseRole, Permission, Role
from app.domain.text import printable, quoted
from app.domain.wording import say
from app.services.accounts import hashing, memberships, rights
from app.services.accounts.memberships import Enrolments
from app.services.core import audit
from app.services.core.paging import Page, PageRequest, page_of_query
from app.services.core.versions import version_of

MAX_LIVE_TOKENS = 50
# Whoever runs a command on the data folder can read all of it anyway.
OPERATOR = Actor(id=0, username="", role=Role.INSTRUCTOR)
DEACTIVATED = say("This account is deactivated. Ask your instructor.")

_TOKENS_OWNER = (
    select(User).join(Token).where(Token.sha256 == bindparam("sha256"), Token.revoked_at.is_(None))
)
_LOCK = select(User.id).filter_by(id=bindparam("id")).with_for_update(key_share=True)


class UserView(BaseModel):
    username: str = Field(examples=["student1"])
    role: Role
    name: str = Field(examples=["Student 01"])
    section: str = Field(
        description='In the course `main`. Several are joined by " and ".', examples=["A"]
    )
    email: str = Field(examples=["student1@example.edu"])
    active: bool
    created_at: datetime

    @computed_field(description="Send it with an edit, to refuse overwriting a newer one.")  # type: ignore[prop-decorator]
    @property
    def version(self) -> str:
        return version_of(self.role, self.name, self.section, self.email)


class NewUserView(UserView):
    token: str = Field(description="Shown only now: the judge keeps just its hash.")
    password: str | None = Field(description="If one was asked for. Also shown only now.")


class TokenView(BaseModel):
    id: int
    label: str = Field(examples=["laptop"])
    created_at: datetime
    revoked_at: datetime | None


class NewTokenView(TokenView):
    token: str = Field(description="Shown only now: the judge keeps just its hash.")


def authenticate(database: Database, token: str) -> Actor:
    with database.read() as session:
        user = session.scalar(_TOKENS_OWNER, {"sha256": hashing.digest(token)})
        if user is None:
            raise NotAuthenticatedError("token-invalid", "The token is unknown, or it was revoked.")
        if not user.active:
            raise NotAuthenticatedError("deactivated", DEACTIVATED)
        return rights.as_actor(session, user)


def add_user(
    database: Database,
    actor: Actor,
    username: str,
    role: Role,
    *,
    with_password: bool = False,
    course: str | None = MAIN_COURSE,
    course_role: CourseRole = CourseRole.STUDENT,
    section: str = "",
    **details: str,
) -> NewUserView:
    """Makes an account, in `course` if one is named. `details` are `name` and `email`."""
    is_plain = course is not None and role is Role.STUDENT
    if not (is_plain and actor.in_course(course or "").may(Permission.MANAGE_MEMBERS)):
        actor.require(Permission.MANAGE_ACCOUNTS)
    username, sections = checked_username(username), memberships.checked_sections([section])
    if sections and course is None:
        raise InvalidInputError("field-invalid", "A section needs a course.")
    details = {field: checked_detail(field, text) for field, text in details.items()}
    user = User(username=username, username_key=username_key(username), role=role, **details)
    password = None
    if with_password:
        password, user.password_hash = hashing.random_password()
    with database.write() as session:
        try:
            # Looking first would miss an account that another request is just creating.
            with session.begin_nested():
                session.add(user)
        except IntegrityError as error:
            taken = user_named(session, username) or user
            cause = say("There is already a user named {name}.")
            raise ConflictError("user-exists", cause, name=taken.username) from error
        audit.record(session, actor, "account.created", None, {"role": role}, user_id=user.id)
        # An administrator is enrolled too, which takes effect if they are made a student.
        # Those who name no course mean `main`, and must not be refused once it is archived.
        is_optional = (
            course == MAIN_COURSE and not sections and actor.may(Permission.MANAGE_ACCOUNTS)
        )
        if course and not (is_optional and memberships.find_course(session, course).archived_at):
            joined = memberships.find_course(session, course, to_change=True)
            memberships.require_open_to_newcomers(actor, joined)
            Enrolments(session, joined, [user.id]).place(actor, user, course_role, sections)
        token = issue_token(session, user, "first token")
        return NewUserView(
            **user_view(session, user).model_dump(), token=token.token, password=password
        )


def get_user(database: Database, actor: Actor, username: str) -> UserView:
    with database.read() as session:
        return user_view(session, visible_user(session, actor, username))


def add_token(database: Database, actor: Actor, username: str, label: str) -> NewTokenView:
    actor.restrictions.require_unlocked()
    with database.write() as session:
        user = visible_user(session, actor, username, Permission.MANAGE_ACCOUNTS)
        issued = issue_token(session, user, label)
        audit.record(session, actor, "token.added", None, {"id": issued.id}, user_id=user.id)
        return issued


def list_tokens(
    database: Database, actor: Actor, username: str, page: PageRequest
) -> Page[TokenView]:
    actor.restrictions.require_unlocked()  # a label could hold the student's notes
    with database.read() as session:
        query = _tokens_of(session, actor, username)
        return page_of_query(session, query, Token.id, page, _token_view)


def revoke_tokens(
    database: Database, actor: Actor, username: str, token_id: int | None = None
) -> int:
    """Revokes one of the user's tokens, or all. Returns how many had still been live."""
    with database.write() as session:
        query = _tokens_of(session, actor, username)
        if token_id is not None:
            query = query.where(Token.id == token_id)
        tokens = session.scalars(query).all()
        if token_id is not None and not tokens:
            cause = say("{name} has no token {id}.")
            raise NotFoundError("no-token", cause, name=quoted(username), id=token_id)
        live = [token for token in tokens if token.revoked_at is None]
        for token in live:
            token.revoked_at = now()
            audit.record(session, actor, "token.revoked", {"id": token.id}, user_id=token.user_id)
        return len(live)


def lock_user(session: Session, user_id: int) -> None:
    """Makes one user's writes take turns on PostgreSQL, as all writes do on SQLite."""
    session.execute(_LOCK, {"id": user_id})


def user_named(session: Session, username: str) -> User | None:
    return session.scalar(select(User).where(User.username_key == username_key(username)))


def visible_user(
    session: Session, actor: Actor, username: str, needed: Permission = Permission.VIEW_ACCOUNTS
) -> User:
    """The actor's own account or, with the `needed` permission, anybody's."""
    user = user_named(session, username)
    if user is None or not (user.id == actor.id or actor.may(needed)):
        raise no_such_user(username)
    return user


def managed_user(session: Session, actor: Actor, username: str) -> User:
    """An account that the actor may edit, deactivate and reset.

    For a course's instructor, that is one that has only ever been a student, and only in approved
    courses that they teach. Any other would let them into somebody else's course. So would, in
    time, one that only an LMS or a sign-on service opens: its owner's later courses will find it.
    """
    if actor.may(Permission.MANAGE_ACCOUNTS):
        return visible_user(session, actor, username)
    user = user_named(session, username)
    if user is None or not only_taught_by(session, actor, [user]):
        actor.require(Permission.MANAGE_ACCOUNTS)
    assert user
    return user


def only_taught_by(session: Session, actor: Actor, people: Collection[User]) -> set[int]:
    """The ids of those of these accounts that `managed_user` gives a course's instructor."""
    taught = {post.course_id for post in actor.posts.values() if post.role is CourseRole.INSTRUCTOR}
    ids = [user.id for user in people if user.role is Role.STUDENT]
    places = select(
        Membership.user_id,
        Membership.course_id,
        Membership.role,
        Membership.anonymised | ~Course.approved,
    ).join_from(Membership, Course)
    rows = session.execute(places.where(Membership.user_id.in_(ids))).all()
    beyond = {
        user_id
        for user_id, course_id, role, is_shut in rows
        if is_shut or course_id not in taught or role is not CourseRole.STUDENT
    }
    outside = select(Identity.user_id).join(User).filter_by(password_hash=None)
    beyond.update(session.scalars(outside.where(Identity.user_id.in_(ids))))
    return {row.user_id for row in rows} - beyond


def no_such_user(username: str) -> NotFoundError:
    return NotFoundError("no-user", "There is no user named {name}.", name=quoted(username))


def issue_token(
    session: Session, user: User, label: str, *, from_login: bool = False
) -> NewTokenView:
    lock_user(session, user.id)
    live = select(func.count()).where(Token.user_id == user.id, Token.revoked_at.is_(None))
    # Logins have a bound of their own, so that a full list cannot keep anybody out.
    if (
        not from_login
        and session.execute(live.where(~Token.from_login)).scalar_one() >= MAX_LIVE_TOKENS
    ):
        cause = say("{name} has {limit} tokens. Revoke one first.")
        raise ConflictError("too-many-tokens", cause, name=user.username, limit=MAX_LIVE_TOKENS)
    secret = "gj_" + secrets.token_urlsafe(32)
    token = Token(
        user_id=user.id,
        label=printable(label),
        sha256=hashing.digest(secret),
        from_login=from_login,
    )
    session.add(token)
    session.flush()
    return NewTokenView(**_token_view(token).model_dump(), token=secret)


def user_view(session: Session, user: User) -> UserView:
    return user_views(session, [user])[0]


def user_views(session: Session, people: Sequence[User]) -> list[UserView]:
    main = Enrolments(
        session, memberships.find_course(session, MAIN_COURSE), [each.id for each in people]
    )
    fields = UserView.model_fields.keys() - {"section"}
    return [
        UserView(
            section=memberships.AND.join(main.sections(user.id)),
            **{name: getattr(user, name) for name in fields},
        )
        for user in people
    ]


def _token_view(token: Token) -> TokenView:
    return TokenView.model_validate(token, from_attributes=True)


def _tokens_of(session: Session, actor: Actor, username: str) -> Select[Token]:
    owner = visible_user(session, actor, username, Permission.MANAGE_ACCOUNTS)
    return select(Token).filter_by(user_id=owner.id)
