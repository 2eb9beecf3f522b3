"""Logging in: a session for a browser, or a token for a program."""

import secrets
from contextlib import AbstractContextManager
from datetime import timedelta

from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.database import Database
from app.db.models.accounts import BrowserSession, Token, User
from app.domain.errors import NotAuthenticatedError
from app.domain.permissions import Actor
from app.services.accounts import hashing, passwords, rights, users
from app.services.accounts.users import NewTokenView, UserView
from app.services.core.context import Context

LIFETIME = timedelta(days=14)
# Of each kind, for one account. One more ends the oldest.
MAX_LOGINS = 20

_LOGGED_IN = (
    select(User)
    .join(BrowserSession)
    .where(BrowserSession.sha256 == bindparam("sha256"))
    .where(BrowserSession.expires_at > bindparam("now"), User.deactivated_at.is_(None))
)


class LoginView(NewTokenView):
    user: UserView


def log_in(context: Context, username: str, password: str, address: str) -> str:
    """Returns the secret for the browser's cookie."""
    with _proven(context, username, password, address) as (session, user):
        return open_session(session, user)


def open_session(session: Session, user: User) -> str:
    """Where every way of logging in makes a browser's session. Returns its cookie's secret."""
    users.lock_user(session, user.id)
    session.flush()
    session.refresh(user)
    if not user.active:
        raise NotAuthenticatedError("deactivated", users.DEACTIVATED)
    user.has_logged_in = True
    own = select(BrowserSession.id).filter_by(user_id=user.id)
    oldest = own.order_by(BrowserSession.id.desc()).offset(MAX_LOGINS - 1)
    expired = BrowserSession.expires_at <= now()
    session.execute(delete(BrowserSession).where(expired | BrowserSession.id.in_(oldest)))
    secret = secrets.token_urlsafe(32)
    session.add(
        BrowserSession(user_id=user.id, sha256=hashing.digest(secret), expires_at=now() + LIFETIME)
    )
    return secret


def log_in_for_token(
    context: Context, username: str, password: str, address: str, label: str
) -> LoginView:
    with _proven(context, username, password, address) as (session, user):
        own = select(Token).filter_by(user_id=user.id, from_login=True, revoked_at=None)
        for token in session.scalars(own.order_by(Token.id.desc()).offset(MAX_LOGINS - 1)):
            token.revoked_at = now()
        issued = users.issue_token(session, user, label, from_login=True)
        return LoginView(**issued.model_dump(), user=users.user_view(session, user))


def actor_of(database: Database, secret: str) -> Actor | None:
    with database.read() as session:
        user = session.scalar(_LOGGED_IN, {"sha256": hashing.digest(secret), "now": now()})
        return rights.as_actor(session, user) if user else None


def log_out(database: Database, secret: str) -> None:
    with database.write() as session:
        session.execute(delete(BrowserSession).filter_by(sha256=hashing.digest(secret)))


def _proven(
    context: Context, username: str, password: str, address: str
) -> AbstractContextManager[tuple[Session, User]]:
    allowed = context.settings.student_passwords
    return passwords.proven(
        context.database, username, password, address, student_passwords=allowed
    )
