"""The judge's own signing keys. They are in the database, so that every server has the same."""

from datetime import datetime, timedelta
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.database import Database
from app.db.models.lti import LtiKey
from app.domain.errors import ConflictError, NotFoundError
from app.domain.permissions import Actor, Permission
from app.domain.text import quoted
from app.services.core import audit
from app.services.core.paging import Page, PageRequest, page_of_list

KEY_BITS = 2048
# How long a replaced key stays published, for what it has signed.
GRACE = timedelta(days=7)


class KeyView(BaseModel):
    kid: str
    created_at: datetime
    published_until: datetime | None = Field(description="Null until it is replaced.")


def signing_key(database: Database) -> LtiKey:
    return _in_use(database)[0]


def public_keys(database: Database) -> dict[str, Any]:
    """As a JSON Web Key Set."""
    from pylti1p3.registration import Registration

    return {"keys": [Registration.get_jwk(key.public_pem) for key in _in_use(database)]}


def list_keys(database: Database, actor: Actor, page: PageRequest) -> Page[KeyView]:
    """Newest first. There is none until one is needed."""
    actor.require(Permission.MANAGE_LMS)
    with database.read() as session:
        return page_of_list([_view(key) for key in _published(session)], page)


def rotate(database: Database, actor: Actor) -> KeyView:
    """The new key signs from now on."""
    actor.require(Permission.MANAGE_LMS)
    key = _generate()
    with database.write() as session:
        session.execute(delete(LtiKey).where(LtiKey.retired_at <= now() - GRACE))
        session.execute(update(LtiKey).filter_by(retired_at=None).values(retired_at=now()))
        session.add(key)
        audit.record(session, actor, "lti.key_rotated", None, {"kid": key.kid})
    return _view(key)


def withdraw(database: Database, actor: Actor, kid: str) -> None:
    """Deletes a replaced key before its time, as after a leak."""
    actor.require(Permission.MANAGE_LMS)
    with database.write() as session:
        published = _published(session)
        if (key := next((each for each in published if each.kid == kid), None)) is None:
            raise NotFoundError("no-key", "There is no key {kid}.", kid=quoted(kid))
        if key is published[0]:
            raise ConflictError("key-in-use", "This key still signs. Make a new one first.")
        session.delete(key)
        audit.record(session, actor, "lti.key_withdrawn", {"kid": key.kid})


def _in_use(database: Database) -> list[LtiKey]:
    with database.read() as session:
        if published := _published(session):
            return published
    first = _generate()
    # If two servers both add one, both are published and the newer signs.
    with database.write() as session:
        if not _published(session):
            session.add(first)
        return _published(session)


def _published(session: Session) -> list[LtiKey]:
    is_live = LtiKey.retired_at.is_(None) | (LtiKey.retired_at > now() - GRACE)
    return list(session.scalars(select(LtiKey).where(is_live).order_by(LtiKey.id.desc())))


def _generate() -> LtiKey:
    from pylti1p3.dynamic_registration import generate_key_pair
    from pylti1p3.registration import Registration

    private, public = generate_key_pair(KEY_BITS)
    return LtiKey(kid=Registration.get_jwk(public)["kid"], private_pem=private, public_pem=public)


def _view(key: LtiKey) -> KeyView:
    until = key.retired_at and key.retired_at + GRACE
    return KeyView(kid=key.kid, created_at=key.created_at, published_until=until)
