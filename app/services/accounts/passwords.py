"""Checking, changing and resetting passwords."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import delete, update
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.database import Database
from app.db.models.accounts import BrowserSession, Token, User
from app.domain.errors import ConflictError, InvalidInputError, NotAuthenticatedError
from app.domain.people import username_key
from app.domain.permissions import Actor
from app.domain.text import UNSAFE
from app.domain.wording import say
from app.services.accounts import hashing, rights, throttling, users
from app.services.core import audit

MIN_LENGTH = 8
MAX_LENGTH = 256
_RUNS = "01234567890 09876543210 abcdefghijklmnopqrstuvwxyz qwertyuiop asdfghjkl password123"
_ONLY_STAFF = say(
    "Only staff log in with a password here, and this is not a right one. Students: log in to the "
    "pages through the university. For programs, make a token on the account page, and use it "
    "with gridjudge login --with-token."
)


class NewPasswordView(BaseModel):
    username: str = Field(examples=["student1"])
    password: str = Field(description="Shown only now: the judge keeps just its hash.")


class WrongPasswordError(NotAuthenticatedError):
    """Or there is no such account, which the caller must not learn."""


@contextmanager
def proven(
    database: Database,
    username: str,
    password: str,
    address: str,
    *,
    student_passwords: bool = True,
) -> Iterator[tuple[Session, User]]:
    """A write transaction, in which this is still the password of this active account."""
    # Cut before normalising, which can make a text many times longer.
    username, password = username[: 4 * MAX_LENGTH], password[: 4 * MAX_LENGTH]
    wrong = WrongPasswordError("login-wrong", "The user name or the password is wrong.")
    if not student_passwords:
        # Said to all alike, so that it tells neither who exists nor who is staff.
        wrong = WrongPasswordError("passwords-off", _ONLY_STAFF)
    throttling.begin_attempt(database, username, address)
    with database.read() as session:
        seen = users.user_named(session, username)
        if seen and not (student_passwords or rights.is_staff(session, seen)):
            seen = None
    kept_hash = hashing.verified(seen.password_hash if seen else None, password)
    if seen is None or kept_hash is None:
        raise wrong
    with database.write() as session:
        users.lock_user(session, seen.id)
        user = session.get_one(User, seen.id)
        if user.password_version != seen.password_version:
            raise wrong
        if not user.active:
            raise NotAuthenticatedError("deactivated", users.DEACTIVATED)
        user.password_hash, user.has_logged_in = kept_hash, True
        throttling.forget(session, [username], address)
        yield session, user


def change_password(
    database: Database,
    actor: Actor,
    old: str,
    new: str,
    address: str,
    *,
    keep: str = "",
    student_passwords: bool = True,
) -> None:
    """Ends all logins but `keep`, a session's secret or a token."""
    if not student_passwords:
        with database.read() as session:
            _require_staff(session, session.get_one(User, actor.id))
    _check_strength(new, actor.username)
    new_hash = hashing.hash_password(new)
    try:
        with proven(database, actor.username, old, address) as (session, user):
            replace_passwords(session, {user: new_hash}, keep)
            audit.record(session, actor, "password.changed", user_id=user.id)
    except WrongPasswordError as error:
        # Not 401, which would tell a client that its token is bad.
        raise InvalidInputError("password-wrong", "The current password is wrong.") from error


def reset_password(
    database: Database,
    actor: Actor,
    username: str,
    asked_at: datetime | None = None,
    *,
    student_passwords: bool = True,
) -> NewPasswordView:
    """Sets a random password, ends all logins and lifts any wait.

    `asked_at` is when the form was shown. A password set since then is kept, so a reload is safe.
    """
    password, new_hash = hashing.random_password()
    with database.write() as session:
        user = users.managed_user(session, actor, username)
        users.lock_user(session, user.id)
        session.refresh(user)
        if not student_passwords:
            _require_staff(session, user)
        if was_set_since(user, asked_at):
            raise ConflictError(
                "password-newer",
                "The password was set after you opened this page, and it still holds. Reset it "
                "again only if it is lost.",
            )
        replace_passwords(session, {user: new_hash})
        audit.record(session, actor, "password.reset", user_id=user.id)
        return NewPasswordView(username=user.username, password=password)


def was_set_since(user: User, moment: datetime | None) -> bool:
    return moment is not None and (user.password_set_at or user.created_at) > moment


def _require_staff(session: Session, user: User) -> None:
    if not rights.is_staff(session, user):
        raise passwords_are_off()


def passwords_are_off() -> ConflictError:
    cause = say("Students have no passwords here. They log in through the university.")
    return ConflictError("passwords-off", cause)


def _check_strength(password: str, username: str) -> None:
    if len(password) > MAX_LENGTH or len(text := hashing.normalised(password)) < MIN_LENGTH:
        cause = say("A password has {least} to {most} characters.")
        raise InvalidInputError("password-length", cause, least=MIN_LENGTH, most=MAX_LENGTH)
    if UNSAFE.search(text):
        raise InvalidInputError("text-damaged", "A password cannot hold control characters.")
    folded = text.casefold()
    if folded == username_key(username) or len(set(folded)) < 3 or folded in _RUNS:
        raise InvalidInputError(
            "password-weak",
            "That password is too easy to guess. "
            "Avoid your user name, repeats and runs like 12345678.",
        )


def replace_passwords(session: Session, new_hashes: Mapping[User, str], keep: str = "") -> None:
    """Ends these users' logins but `keep`, in a few statements however many they are."""
    ids, kept = [user.id for user in new_hashes], hashing.digest(keep)
    ended = delete(BrowserSession).where(BrowserSession.user_id.in_(ids))
    session.execute(ended.where(BrowserSession.sha256 != kept))
    session.execute(
        update(Token)
        .filter_by(from_login=True, revoked_at=None)
        .where(Token.user_id.in_(ids), Token.sha256 != kept)
        .values(revoked_at=now())
    )
    throttling.forget(session, [user.username for user in new_hashes])
    for user, new_hash in new_hashes.items():
        user.password_hash, user.password_set_at = new_hash, now()
        user.password_version += 1
