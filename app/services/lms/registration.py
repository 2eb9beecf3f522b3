"""What an LMS is told of the judge, and dynamic registration from a one-time address."""

import re
import secrets
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, ValidationError
from sqlalchemy import delete, select, update

from app.db.base import now
from app.db.database import Database
from app.db.models import User
from app.db.models.lti import LtiInvitation
from app.domain.errors import ForbiddenError, InvalidInputError, OutgoingCallError
from app.domain.origins import checked_origin
from app.domain.permissions import Actor, Permission
from app.domain.text import quoted
from app.domain.validation import finding
from app.domain.wording import say
from app.services.accounts import rights
from app.services.accounts.hashing import digest
from app.services.core import audit
from app.services.lms import keys, platforms
from app.services.lms.answers import json_object
from app.services.lms.platforms import NewPlatform, PlatformView

LIFETIME = timedelta(days=7)
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
CANVAS = "https://canvas.instructure.com/lti/"
SCOPES = (
    "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem",
    "https://purl.imsglobal.org/spec/lti-ags/scope/score",
    "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly",
)
PLATFORM = "https://purl.imsglobal.org/spec/lti-platform-configuration"
# Canvas shows a tool only in the places that it asks for.
CANVAS_PLACEMENTS = ["assignment_selection", "link_selection"]


class ToolView(BaseModel):
    login_url: str
    launch_url: str = Field(description="Also the redirect URI, and the URL for deep linking.")
    jwks_url: str
    scopes: list[str]


class InvitationView(BaseModel):
    url: str = Field(description="For the LMS's administrator. Shown only now, and works once.")
    expires_at: datetime


def tool_at(origin: str) -> ToolView:
    urls = {f"{name}_url": f"{origin}/lti/{name}" for name in ("login", "launch", "jwks")}
    return ToolView(**urls, scopes=list(SCOPES))


def get_tool(actor: Actor, origin: str) -> ToolView:
    actor.require(Permission.MANAGE_LMS)
    return tool_at(origin)


def invite(database: Database, actor: Actor, origin: str) -> InvitationView:
    """It replaces any earlier address, which is also the way to withdraw one."""
    actor.require(Permission.MANAGE_LMS)
    secret, ends = secrets.token_urlsafe(32), now() + LIFETIME
    with database.write() as session:
        session.execute(delete(LtiInvitation))
        session.add(LtiInvitation(sha256=digest(secret), made_by_id=actor.id, expires_at=ends))
        audit.record(session, actor, "lti.invited", None, {"expires_at": ends})
    # In the query, which is never logged.
    return InvitationView(url=f"{origin}/lti/register?key={secret}", expires_at=ends)


def register(
    database: Database, secret: str, configuration_url: str, token: str, origin: str
) -> PlatformView:
    """Acts for the administrator who made the address. After a failure, the address still works."""
    actor = _take_invitation(database, secret)
    try:
        if not configuration_url:
            cause = say("Enter this address in the LMS, where it asks for a registration URL.")
            raise InvalidInputError("lti-parameter", cause)
        # The LMS may fetch the key set before it answers.
        keys.signing_key(database)
        return platforms.register(database, actor, _exchange(configuration_url, token, origin))
    except Exception:
        with database.write() as session:
            own = update(LtiInvitation).filter_by(sha256=digest(secret))
            session.execute(own.values(used_at=None))
        raise


def _take_invitation(database: Database, secret: str) -> Actor:
    unused = select(LtiInvitation).filter_by(sha256=digest(secret), used_at=None)
    with database.write() as session:
        if found := session.scalar(
            unused.where(LtiInvitation.expires_at > now()).with_for_update()
        ):
            maker = session.get_one(User, found.made_by_id)
            if maker.active and (actor := rights.as_actor(session, maker)).may(
                Permission.MANAGE_LMS
            ):
                found.used_at = now()
                return actor
    raise ForbiddenError(
        "lti-invitation",
        "This registration address is unknown, used or expired. The judge's administrator can "
        "make a new one.",
    )


def _exchange(configuration_url: str, token: str, origin: str) -> NewPlatform:
    """pylti1p3's own exchange omits the token that Canvas wants, and does not check the issuer."""
    from app import outgoing

    if not re.fullmatch("[!-~]*", token):
        raise InvalidInputError("lti-parameter", "The LMS's registration token is damaged.")
    headers = {"Accept": "application/json"} | (
        {"Authorization": f"Bearer {token}"} if token else {}
    )
    session = outgoing.session_for([configuration_url])
    told = json_object(session.get(configuration_url, headers=headers))
    issuer, endpoint = str(told.get("issuer", "")), str(told.get("registration_endpoint", ""))
    # Or any server could register itself under another's name.
    if not f"{issuer}/".startswith(checked_origin(configuration_url) + "/"):
        cause = say("The configuration names the issuer {issuer}, but is on another server.")
        raise ForbiddenError("lti-issuer", cause, issuer=quoted(issuer, 100))
    fields = {
        "issuer": issuer,
        "auth_url": told.get("authorization_endpoint"),
        "token_url": told.get("token_endpoint"),
        "jwks_url": told.get("jwks_uri"),
        "token_audience": told.get("authorization_server") or "",
        "service_origins": [endpoint],
    }
    # A faulty configuration is refused before the LMS has stored anything.
    _checked(fields | {"client_id": "to come", "deployment_ids": []})
    session = outgoing.session_for([endpoint])
    made = json_object(session.post(endpoint, json=_request(origin, told), headers=headers))
    deployment = _part(made, TOOL).get("deployment_id") or made.get("deployment_id")
    deployment_ids = [str(deployment)] if deployment else []
    client_id = str(made.get("client_id") or "")
    return _checked(fields | {"client_id": client_id, "deployment_ids": deployment_ids})


def _request(origin: str, told: dict[str, Any]) -> dict[str, Any]:
    tool = tool_at(origin)
    choosing: dict[str, object] = {
        "type": "LtiDeepLinkingRequest",
        "target_link_uri": tool.launch_url,
        "label": "gridjudge",
    }
    configuration: dict[str, object] = {
        "domain": urlsplit(origin).netloc,
        "target_link_uri": tool.launch_url,
        "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
        "messages": [choosing],
    }
    if _part(told, PLATFORM).get("product_family_code") == "canvas":
        choosing["placements"] = CANVAS_PLACEMENTS
        configuration[CANVAS + "privacy_level"] = "public"
    offered = told.get("scopes_supported")
    return {
        "application_type": "web",
        "client_name": "gridjudge",
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "token_endpoint_auth_method": "private_key_jwt",
        "initiate_login_uri": tool.login_url,
        "redirect_uris": [tool.launch_url],
        "jwks_uri": tool.jwks_url,
        "scope": " ".join(
            each for each in SCOPES if not isinstance(offered, list) or each in offered
        ),
        TOOL: configuration,
    }


def _part(answer: dict[str, Any], name: str) -> dict[str, Any]:
    part = answer.get(name)
    return part if isinstance(part, dict) else {}


def _checked(fields: dict[str, Any]) -> NewPlatform:
    try:
        return NewPlatform.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = say("The LMS's answer gives no usable {name}: {cause}.")
        raise OutgoingCallError(
            "lti-registration", cause, name=fault["loc"][0], cause=finding(fault)
        ) from error
