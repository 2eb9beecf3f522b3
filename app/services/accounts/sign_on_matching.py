"""Decides which account a person from a sign-on provider may open."""

import unicodedata

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.db.models.accounts import User
from app.domain.people import username_key
from app.domain.permissions import Actor, Role
from app.domain.text import printable, quoted
from app.domain.wording import say
from app.services.accounts import identities, rights, users
from app.settings import Settings
from app.sign_on.provider import Person, SignOnRefusedError


def account_of(
    session: Session, settings: Settings, provider: str, person: Person, logged_in: Actor | None
) -> User:
    """The linked account. The first time, it links the one that the chosen claim names."""
    if user := identities.find_user(session, provider, person.subject):
        _require_open_to_providers(settings, user)
        return user
    value = _claimed(person)
    names = _usernames(settings, value)
    user = _named(session, person, value, names)
    if user is None and settings.sign_on_creates_accounts:
        return identities.create_user(
            session, provider, person.subject, names[:1], name=person.name, email=person.email
        )
    if user is None:
        cause = say(
            "You are logged in at the provider as {name}, but have no account here. Ask your "
            "instructor to add you under that name."
        )
        raise SignOnRefusedError("sign-on-unknown", cause, name=quoted(names[0], 100))
    _require_open_to_providers(settings, user)
    # Staff choose their own user names, which may be somebody else's at the provider.
    needs_proof = (
        user.role is Role.STUDENT and user.password_hash and rights.is_staff(session, user)
    )
    if needs_proof and not (logged_in and logged_in.id == user.id):
        raise SignOnRefusedError(
            "sign-on-staff",
            "This is a staff account. Log in with its password once, and link it on the account "
            "page.",
        )
    identities.link(session, user, provider, person.subject)
    return user


def may_open(settings: Settings, user: User) -> bool:
    """An administrator's account is closed to providers, unless the settings name it."""
    named = map(username_key, settings.sign_on_administrators)
    return user.role is not Role.INSTRUCTOR or user.username_key in named


def _require_open_to_providers(settings: Settings, user: User) -> None:
    if not may_open(settings, user):
        raise SignOnRefusedError(
            "sign-on-administrator",
            "An administrator logs in with a password, unless GRIDJUDGE_SIGN_ON_ADMINISTRATORS "
            "names them.",
        )


def _claimed(person: Person) -> str:
    if len(person.values) != 1:
        cause = say(
            "The provider sent {count} values for {claim}, and one is needed to find your account. "
            "Tell your administrator."
        )
        claim, count = quoted(person.matched_by), len(person.values)
        raise SignOnRefusedError("sign-on-claim", cause, claim=claim, count=count)
    if person.is_unverified:
        cause = say("The provider has not verified {email}, so it cannot name your account.")
        raise SignOnRefusedError("sign-on-unverified", cause, email=quoted(person.values[0], 100))
    return printable(person.values[0])


def _usernames(settings: Settings, value: str) -> list[str]:
    local, _, domain = value.rpartition("@")
    own_domain = (settings.sign_on_domain or "").lstrip("@").lower()
    return [local, value] if local and own_domain and domain.lower() == own_domain else [value]


def _named(session: Session, person: Person, value: str, names: list[str]) -> User | None:
    # User names fold more than case, and what looks alike may be two people at the provider.
    if not unicodedata.is_normalized("NFKC", value):
        return None
    named = ((name, users.user_named(session, name)) for name in names)
    found = {user for name, user in named if user and user.username.lower() == name.lower()}
    if person.is_email:
        found |= set(session.scalars(select(User).where(func.lower(User.email) == value.lower())))
    if len(found) > 1:
        cause = say("Several accounts here match {name}. Ask your instructor to keep one.")
        raise SignOnRefusedError("sign-on-ambiguous", cause, name=quoted(value, 100))
    return next(iter(found), None)
