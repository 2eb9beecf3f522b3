"""Shows how an account can log in, and unlinks its outside identities."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import delete, select

from app.db.database import Database
from app.db.models.accounts import BrowserSession, Identity
from app.domain.errors import NotFoundError
from app.domain.permissions import Actor, Permission
from app.domain.text import quoted
from app.domain.wording import say
from app.services.accounts import rights, sign_on, sign_on_matching, users
from app.services.core import audit
from app.services.core.context import Context
from app.services.core.paging import Page, PageRequest, every, page_of_query


class IdentityView(BaseModel):
    id: int
    protocol: str = Field(examples=["oidc", "cas", "lti"])
    provider: str = Field(examples=["https://login.example.edu"])
    subject: str = Field(description="The provider's own name for the person.")
    created_at: datetime


@dataclass(frozen=True)
class WaysIn:
    has_password: bool
    identities: list[IdentityView]
    # The names of the sign-on providers that it could still be linked to, by protocol.
    unlinked: dict[str, str]


def own_ways_in(context: Context, actor: Actor) -> WaysIn:
    settings = context.settings
    linked = every(list_identities, context.database, actor, actor.username)
    used = {(each.protocol, each.provider) for each in linked}
    urls = {"oidc": settings.oidc_issuer, "cas": settings.cas_url}
    with context.database.read() as session:
        user = users.visible_user(session, actor, actor.username)
        is_allowed = settings.student_passwords or rights.is_staff(session, user)
        offered = sign_on.offered(settings) if sign_on_matching.may_open(settings, user) else {}
        unlinked = {each: name for each, name in offered.items() if (each, urls[each]) not in used}
        return WaysIn(is_allowed and user.password_hash is not None, linked, unlinked)


def may_have_password(context: Context, username: str) -> bool:
    """For a caller that has checked who may know of the account."""
    if context.settings.student_passwords:
        return True
    with context.database.read() as session:
        user = users.user_named(session, username)
        return user is not None and rights.is_staff(session, user)


def is_lms_in_use(database: Database) -> bool:
    """Whether anybody has come in by an LTI launch."""
    launched = select(Identity.id).where(Identity.provider.startswith("lti:"))
    with database.read() as session:
        return session.scalar(launched.limit(1)) is not None


def list_identities(
    database: Database, actor: Actor, username: str, page: PageRequest
) -> Page[IdentityView]:
    with database.read() as session:
        user = users.visible_user(session, actor, username, Permission.MANAGE_ACCOUNTS)
        own = select(Identity).filter_by(user_id=user.id)
        return page_of_query(session, own, Identity.id, page, _view)


def unlink(database: Database, actor: Actor, username: str, identity_id: int) -> None:
    """Also logs another person's browsers out, since the wrong person may have been linked."""
    actor.require(Permission.MANAGE_ACCOUNTS)
    with database.write() as session:
        user = users.visible_user(session, actor, username)
        users.lock_user(session, user.id)
        gone = delete(Identity).filter_by(id=identity_id, user_id=user.id)
        provider = session.scalar(gone.returning(Identity.provider))
        if provider is None:
            cause = say("{name} has no identity {id}.")
            raise NotFoundError("no-identity", cause, name=quoted(username), id=identity_id)
        if user.id != actor.id:
            session.execute(delete(BrowserSession).filter_by(user_id=user.id))
        audit.record(session, actor, "identity.unlinked", {"provider": provider}, user_id=user.id)


def _view(identity: Identity) -> IdentityView:
    protocol, _, provider = identity.provider.partition(":")
    return IdentityView(
        id=identity.id,
        protocol=protocol,
        # What follows a space only tells an LMS's registrations apart.
        provider=provider.partition(" ")[0],
        subject=identity.subject,
        created_at=identity.created_at,
    )
