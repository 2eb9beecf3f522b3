"""Accounts and API tokens."""

import hashlib
import re
import secrets
import unicodedata
from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import func, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.database import Database
from app.db.models import Token, User
from app.domain.errors import (
    ConflictError,
    InvalidInputError,
    NotAuthenticatedError,
    NotFoundError,
)
from app.domain.people import Actor, Role
from app.domain.text import printable, quoted
from app.services.paging import Page, PageRequest, page_of_query

USERNAME = re.compile(r"[^\W_][\w.@-]{0,63}")
MAX_LIVE_TOKENS = 50
# Whoever runs a command on the data folder can read all of it anyway.
OPERATOR = Actor(id=0, username="", role=Role.INSTRUCTOR)


class UserView(BaseModel):
    username: str = Field(examples=["student1"])
    role: Role
    created_at: datetime


class NewUserView(UserView):
    token: str = Field(description="Shown only now: the judge keeps just its hash.")


class TokenView(BaseModel):
    id: int
    label: str = Field(examples=["laptop"])
    created_at: datetime
    revoked_at: datetime | None


class NewTokenView(TokenView):
    token: str = Field(description="Shown only now: the judge keeps just its hash.")


def username_key(username: str) -> str:
    return unicodedata.normalize("NFKC", printable(username)).strip().casefold()


def authenticate(database: Database, token: str) -> Actor:
    with database.read() as session:
        user = session.scalar(
            select(User).join(Token).where(Token.sha256 == _hash(token), Token.revoked_at.is_(None))
        )
    if user is None:
        raise NotAuthenticatedError("The token is unknown, or it was revoked.")
    return Actor(user.id, user.username, user.role)


def add_user(database: Database, actor: Actor, username: str, role: Role) -> NewUserView:
    actor.require_instructor("create accounts")
    name = unicodedata.normalize("NFKC", username).strip()
    if not USERNAME.fullmatch(name):
        raise InvalidInputError(
            f"{quoted(username)} cannot be a user name: use 1 to 64 letters, digits and . _ @ -, "
            "starting with a letter or digit."
        )
    with database.write() as session:
        user = User(username=name, username_key=username_key(name), role=role)
        try:
            # Looking first would miss an account that another request is just creating.
            with session.begin_nested():
                session.add(user)
        except IntegrityError as error:
            taken = _visible_user(session, actor, name)
            raise ConflictError(f"There is already a user named {taken.username}.") from error
        token = _issue(session, user, "first token")
        return NewUserView(**_user_view(user).model_dump(), token=token.token)


def get_user(database: Database, actor: Actor, username: str) -> UserView:
    with database.read() as session:
        return _user_view(_visible_user(session, actor, username))


def list_users(database: Database, actor: Actor, page: PageRequest) -> Page[UserView]:
    actor.require_instructor("list accounts")
    with database.read() as session:
        return page_of_query(session, select(User), User.id, page, _user_view)


def add_token(database: Database, actor: Actor, username: str, label: str) -> NewTokenView:
    with database.write() as session:
        user = _visible_user(session, actor, username)
        lock_user(session, user.id)
        live = select(func.count()).where(Token.user_id == user.id, Token.revoked_at.is_(None))
        if session.execute(live).scalar_one() >= MAX_LIVE_TOKENS:
            raise ConflictError(f"{user.username} has {MAX_LIVE_TOKENS} tokens. Revoke one first.")
        return _issue(session, user, printable(label))


def list_tokens(
    database: Database, actor: Actor, username: str, page: PageRequest
) -> Page[TokenView]:
    with database.read() as session:
        query = select(Token).where(Token.user_id == _visible_user(session, actor, username).id)
        return page_of_query(session, query, Token.id, page, _token_view)


def revoke_tokens(
    database: Database, actor: Actor, username: str, token_id: int | None = None
) -> int:
    """Revokes one of the user's tokens, or all. Returns how many had still been live."""
    with database.write() as session:
        query = select(Token).where(Token.user_id == _visible_user(session, actor, username).id)
        if token_id is not None:
            query = query.where(Token.id == token_id)
        tokens = session.scalars(query).all()
        if token_id is not None and not tokens:
            raise NotFoundError(f"{quoted(username)} has no token {token_id}.")
        live = [token for token in tokens if token.revoked_at is None]
        for token in live:
            token.revoked_at = now()
        return len(live)


def lock_user(session: Session, user_id: int) -> None:
    """Makes one user's writes take turns on PostgreSQL, as all writes do on SQLite."""
    session.execute(select(User.id).filter_by(id=user_id).with_for_update(key_share=True))


def _user_named(session: Session, username: str) -> User | None:
    return session.scalar(select(User).where(User.username_key == username_key(username)))


def _visible_user(session: Session, actor: Actor, username: str) -> User:
    user = _user_named(session, username)
    if user is None or not (actor.is_instructor or user.id == actor.id):
        raise NotFoundError(f"There is no user named {quoted(username)}.")
    return user


def _issue(session: Session, user: User, label: str) -> NewTokenView:
    secret = "gj_" + secrets.token_urlsafe(32)
    token = Token(user_id=user.id, label=label, sha256=_hash(secret))
    session.add(token)
    session.flush()
    return NewTokenView(**_token_view(token).model_dump(), token=secret)


def _hash(token: str) -> str:
    # 256 random bits cannot be guessed, so a slow hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _user_view(user: User) -> UserView:
    return UserView.model_validate(user, from_attributes=True)


def _token_view(token: Token) -> TokenView:
    return TokenView.model_validate(token, from_attributes=True)
