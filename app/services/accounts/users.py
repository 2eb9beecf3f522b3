"""Accounts and API tokens."""

import secrets
from datetime import datetime

from pydantic import BaseModel, Field, computed_field
from sqlalchemy import Select, bindparam, func, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.database import Database
from app.db.models import Token, User
from app.domain.errors import (
    ConflictError,
    NotAuthenticatedError,
    NotFoundError,
)
from app.domain.people import checked_detail, checked_username, username_key
from app.domain.permissions import Actor, Permission, Role
from app.domain.text import printable, quoted
from app.domain.wording import say
from app.services.accounts import hashing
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
    section: str = Field(examples=["A"])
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
    return as_actor(user)


def as_actor(user: User) -> Actor:
    return Actor(user.id, user.username, user.role, name=user.name)


def add_user(
    database: Database,
    actor: Actor,
    username: str,
    role: Role,
    *,
    with_password: bool = False,
    **details: str,
) -> NewUserView:
    """`details` are `name`, `section` and `email`."""
    actor.require(Permission.MANAGE_ACCOUNTS)
    username = checked_username(username)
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
            taken = visible_user(session, actor, username)
            cause = say("There is already a user named {name}.")
            raise ConflictError("user-exists", cause, name=taken.username) from error
        token = issue_token(session, user, "first token")
        return NewUserView(**user_view(user).model_dump(), token=token.token, password=password)


def get_user(database: Database, actor: Actor, username: str) -> UserView:
    with database.read() as session:
        return user_view(visible_user(session, actor, username))


def add_token(database: Database, actor: Actor, username: str, label: str) -> NewTokenView:
    with database.write() as session:
        user = visible_user(session, actor, username, Permission.MANAGE_ACCOUNTS)
        return issue_token(session, user, label)


def list_tokens(
    database: Database, actor: Actor, username: str, page: PageRequest
) -> Page[TokenView]:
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
        raise NotFoundError("no-user", "There is no user named {name}.", name=quoted(username))
    return user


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


def user_view(user: User) -> UserView:
    return UserView.model_validate(user, from_attributes=True)


def _token_view(token: Token) -> TokenView:
    return TokenView.model_validate(token, from_attributes=True)


def _tokens_of(session: Session, actor: Actor, username: str) -> Select[Token]:
    owner = visible_user(session, actor, username, Permission.MANAGE_ACCOUNTS)
    return select(Token).filter_by(user_id=owner.id)
