"""The platforms that an administrator has registered."""

import re
from datetime import datetime
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, Field
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.database import Database
from app.db.models.lti import LtiPlatform
from app.domain.errors import ConflictError, InvalidValueError, NotFoundError
from app.domain.origins import checked_origin
from app.domain.permissions import Actor, Permission
from app.domain.wording import say
from app.services.core import audit
from app.services.core.names import one_line
from app.services.core.paging import Page, PageRequest, page_of_query
from app.services.core.versions import VERSION_HELP, require_unchanged, version_of

MATCH_CLAIM = re.compile(r"(|email|sub|preferred_username|(lis|ext|custom)\.[\w.-]+)")


def _not_blank(text: str) -> str:
    if not (text := one_line(text)):
        raise InvalidValueError("field-invalid", "It cannot be empty")
    return text


def _url(text: str) -> str:
    checked_origin(text := text.strip())
    return text


def _claim(text: str) -> str:
    if not MATCH_CLAIM.fullmatch(text := text.strip()):
        cause = say("Give email, sub, preferred_username, lis.NAME, ext.NAME or custom.NAME")
        raise InvalidValueError("field-invalid", cause)
    return text


Text = Annotated[str, Field(max_length=255), AfterValidator(one_line)]
Id = Annotated[str, Field(max_length=255), AfterValidator(_not_blank)]
Ids = Annotated[list[Id], Field(max_length=1000)]
Url = Annotated[
    str,
    Field(max_length=2000, description="https, or http on loopback."),
    AfterValidator(_url),
]
Origins = Annotated[
    list[Annotated[Url, AfterValidator(checked_origin)]],
    Field(max_length=20, description="Where else its roster and grade services are."),
]
MatchClaim = Annotated[
    str,
    Field(max_length=100, description="Matches existing accounts. Empty matches none."),
    AfterValidator(_claim),
]


class NewPlatform(BaseModel, extra="forbid"):
    issuer: Id
    client_id: Id
    deployment_ids: Ids
    auth_url: Url
    token_url: Url
    jwks_url: Url
    name: Text = Field(default="", description="By default the host of `auth_url`.")
    token_audience: Text = Field(default="", description="By default `token_url`.")
    service_origins: Origins = []
    match_claim: MatchClaim = ""
    create_accounts: bool = True
    create_courses: bool = True
    enabled: bool = True


class PlatformChange(BaseModel, extra="forbid"):
    """What is left out, or null, stays as it is. Another issuer is another platform."""

    client_id: Id | None = None
    deployment_ids: Ids | None = None
    auth_url: Url | None = None
    token_url: Url | None = None
    jwks_url: Url | None = None
    name: Text | None = None
    token_audience: Text | None = None
    service_origins: Origins | None = None
    match_claim: MatchClaim | None = None
    create_accounts: bool | None = None
    create_courses: bool | None = None
    enabled: bool | None = None
    version: str | None = Field(default=None, description=VERSION_HELP)


class PlatformView(NewPlatform):
    id: int
    created_at: datetime
    version: str


def list_platforms(database: Database, actor: Actor, page: PageRequest) -> Page[PlatformView]:
    actor.require(Permission.MANAGE_LMS)
    with database.read() as session:
        return page_of_query(session, select(LtiPlatform), LtiPlatform.id, page, view)


def get_platform(database: Database, actor: Actor, platform_id: int) -> PlatformView:
    actor.require(Permission.MANAGE_LMS)
    with database.read() as session:
        return view(find(session, platform_id))


def register(database: Database, actor: Actor, new: NewPlatform) -> PlatformView:
    actor.require(Permission.MANAGE_LMS)
    with database.write() as session:
        return view(add(session, actor, new))


def add(session: Session, actor: Actor, new: NewPlatform) -> LtiPlatform:
    # The issuer alone is not enough: separate installations of Canvas may all have the same.
    provider = f"lti:{new.issuer} {checked_origin(new.jwks_url)}"
    platform = LtiPlatform(**new.model_dump(), provider=provider)
    session.add(platform)
    _store(session, platform)
    audit.record(session, actor, "lti.platform_added", None, _state(platform))
    return platform


def change_platform(
    database: Database, actor: Actor, platform_id: int, change: PlatformChange
) -> PlatformView:
    actor.require(Permission.MANAGE_LMS)
    with database.write() as session:
        platform = find(session, platform_id, to_change=True)
        before = _state(platform)
        require_unchanged(change.version, version_of(before))
        for name, value in change.model_dump(exclude={"version"}, exclude_none=True).items():
            setattr(platform, name, value)
        if platform.jwks_url != before["jwks_url"]:
            platform.keys, platform.keys_fetched_at = [], None
            platform.key_fetches, platform.key_fetches_since = 0, now()
        _store(session, platform)
        if (after := _state(platform)) != before:
            named = after | {"platform": platform.name}
            audit.record(session, actor, "lti.platform_changed", before, named)
        return view(platform)


def delete_platform(database: Database, actor: Actor, platform_id: int) -> None:
    """With its links. Accounts and courses stay, and the accounts are found again if it returns."""
    actor.require(Permission.MANAGE_LMS)
    with database.write() as session:
        platform = find(session, platform_id, to_change=True)
        audit.record(session, actor, "lti.platform_deleted", _state(platform))
        session.delete(platform)


def require_enabled(platform: LtiPlatform) -> None:
    if not platform.enabled:
        cause = say("The judge's administrator has turned off the link to {name}.")
        raise ConflictError("lti-disabled", cause, name=platform.name)


def view(platform: LtiPlatform) -> PlatformView:
    state = _state(platform)
    return PlatformView(
        **state, id=platform.id, created_at=platform.created_at, version=version_of(state)
    )


def find(session: Session, platform_id: int, *, to_change: bool = False) -> LtiPlatform:
    if (platform := session.get(LtiPlatform, platform_id, with_for_update=to_change)) is None:
        raise NotFoundError("no-platform", "There is no platform {id}.", id=platform_id)
    return platform


def _store(session: Session, platform: LtiPlatform) -> None:
    platform.name = platform.name or urlsplit(platform.auth_url).netloc[:255]
    platform.deployment_ids = list(dict.fromkeys(platform.deployment_ids))
    try:
        session.flush()
    except IntegrityError as error:
        cause = say("A platform with this issuer and client id is registered already.")
        raise ConflictError("platform-exists", cause) from error


def _state(platform: LtiPlatform) -> dict[str, object]:
    return {name: getattr(platform, name) for name in NewPlatform.model_fields}
