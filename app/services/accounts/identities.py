"""Links accounts to who they are at outside providers: sign-on services and LMSs.

A provider's key is its protocol and its own name, such as "lti:https://canvas.example.edu". At one
provider an account has one subject, and a subject has one account.
"""

import re
import secrets
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from app.db.models.accounts import Identity, User
from app.domain.errors import ConflictError, InvalidInputError
from app.domain.people import USERNAME, checked_detail, username_key
from app.domain.permissions import Actor, Role
from app.domain.text import UNSAFE, quoted
from app.domain.wording import say
from app.services.accounts import users
from app.services.core import audit

# OpenID Connect's bound, which LTI shares.
MAX_SUBJECT_LENGTH = 255
# Leaves room for an ending within a user name's 64 characters.
_STEM_LENGTH = 55


def find_user(session: Session, provider: str, subject: str) -> User | None:
    """The linked account, even if it is deactivated."""
    linked = select(User).join(Identity).filter_by(provider=provider, subject=_checked(subject))
    return session.scalar(linked)


def subject_of(session: Session, user_id: int, provider: str) -> str | None:
    return session.scalar(select(Identity.subject).filter_by(user_id=user_id, provider=provider))


def link(
    session: Session, user: User, provider: str, subject: str, actor: Actor | None = None
) -> None:
    """Does nothing the second time. Without `actor`, the audit trail names the person themselves.

    Raises `identity-taken` if the account or the subject is linked to another.
    """
    identity = Identity(user_id=user.id, provider=provider, subject=_checked(subject))
    try:
        # Looking first would miss a link that another request is just making.
        with session.begin_nested():
            session.add(identity)
    except IntegrityError as error:
        if subject_of(session, user.id, provider) == subject:
            return
        cause = say(
            "The account {name} or this identity is already linked to another. An administrator "
            "can unlink it."
        )
        raise ConflictError("identity-taken", cause, name=quoted(user.username)) from error
    after = {"provider": provider}
    audit.record(session, actor or _as_actor(user), "identity.linked", None, after, user_id=user.id)


def create_user(
    session: Session,
    provider: str,
    subject: str,
    wanted_names: Iterable[str],
    *,
    name: str = "",
    email: str = "",
    actor: Actor | None = None,
) -> User:
    """Makes and links a student's account, with no password and in no course.

    It takes the first of `wanted_names` that is valid and free, or else one with a random ending.
    A name or an email that cannot be stored is left out. If another request has just made the
    identity's account, that one is returned.
    """
    details = {}
    for field, text in (("name", name), ("email", email)):
        with suppress(InvalidInputError):
            details[field] = checked_detail(field, text)
    usernames = _usernames(wanted_names)
    while (user := find_user(session, provider, subject)) is None:
        username = next(usernames)
        new = User(
            username=username, username_key=username_key(username), role=Role.STUDENT, **details
        )
        if users.user_named(session, username):
            continue
        with suppress(IntegrityError, ConflictError), session.begin_nested():
            session.add(new)
            session.flush()
            after = {"role": new.role}
            audit.record(
                session, actor or _as_actor(new), "account.created", None, after, user_id=new.id
            )
            link(session, new, provider, subject, actor)
    return user


def _usernames(wanted: Iterable[str]) -> Iterator[str]:
    """Valid user names, the best first."""
    names = [unicodedata.normalize("NFKC", each).strip() for each in wanted]
    yield from filter(USERNAME.fullmatch, names)
    stems = (re.sub(r"[^\w.@+'-]+", "-", each).strip("_.@+'-")[:_STEM_LENGTH] for each in names)
    stem = next(filter(None, stems), "user")
    for _ in range(20):
        # Not a number, which could be the next student's on the roster.
        yield f"{stem}-{secrets.token_hex(3)}"


def _checked(subject: str) -> str:
    if not subject.strip() or len(subject) > MAX_SUBJECT_LENGTH or UNSAFE.search(subject):
        cause = say("The provider names the person {subject}, which cannot be stored.")
        raise InvalidInputError("subject-invalid", cause, subject=quoted(subject))
    return subject


def _as_actor(user: User) -> Actor:
    return Actor(user.id, user.username, user.role)
