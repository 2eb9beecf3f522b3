"""LTI's OpenID Connect login: its state and nonce, each used once and by one browser.

A browser sends no `SameSite=Lax` cookie with another site's POST, and takes `SameSite=None` only
under HTTPS. So the token is first traded for a ticket, which the browser brings back with a GET
and its cookie. The state would not do as the ticket: whoever began the login knows it.
"""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode, urlsplit

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.database import Database
from app.db.models.lti import LtiLogin, LtiPlatform
from app.domain.errors import ForbiddenError, InvalidInputError
from app.domain.text import printable, quoted
from app.domain.wording import say
from app.services.accounts.hashing import digest
from app.services.lms import platforms
from app.services.lms.claims import Message

LIFETIME = timedelta(minutes=10)
PARAMETERS = ("iss", "login_hint", "client_id", "lti_deployment_id", "lti_message_hint")
USED = say("This launch has been used already. Open the link in the LMS again.")


@dataclass(frozen=True)
class Begun:
    # Where the browser goes next.
    auth_url: str
    state: str
    # For its cookie.
    browser_secret: str


def platform_for(database: Database, asked: Mapping[str, str]) -> LtiPlatform:
    """The one that a login's `PARAMETERS` mean."""
    for name in ("iss", "login_hint"):
        if not asked.get(name):
            cause = say("The request lacks {name}. Open the judge by its link in the LMS.")
            raise InvalidInputError("lti-parameter", cause, name=name)
    issuer, client_id = printable(asked["iss"]), asked.get("client_id")
    with database.read() as session:
        found = list(session.scalars(select(LtiPlatform).filter_by(issuer=issuer)))
    if not found:
        cause = say("No platform with the issuer {issuer} is registered with the judge.")
        raise ForbiddenError("lti-issuer", cause, issuer=quoted(issuer, 100))
    if client_id:
        if not (found := [each for each in found if each.client_id == client_id]):
            cause = say("The client id {id} is not registered for this issuer.")
            raise ForbiddenError("lti-audience", cause, id=quoted(client_id, 100))
    elif len(found) > 1:
        found = [each for each in found if asked.get("lti_deployment_id") in each.deployment_ids]
        if len(found) != 1:
            cause = say("This issuer is registered several times, and the LMS sent no client id.")
            raise InvalidInputError("lti-parameter", cause)
    platforms.require_enabled(found[0])
    return found[0]


def begin(database: Database, asked: Mapping[str, str], launch_url: str) -> Begun:
    platform = platform_for(database, asked)
    state, nonce, browser = (secrets.token_urlsafe(32) for _ in range(3))
    with database.write() as session:
        session.execute(delete(LtiLogin).where(LtiLogin.expires_at <= now()))
        session.add(
            LtiLogin(
                platform_id=platform.id,
                state=digest(state),
                nonce=digest(nonce),
                browser=digest(browser),
                expires_at=now() + LIFETIME,
            )
        )
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": launch_url,
        "state": state,
        "nonce": nonce,
    } | {name: asked[name] for name in ("login_hint", "lti_message_hint") if asked.get(name)}
    url = urlsplit(platform.auth_url)
    joined = "&".join(filter(None, (url.query, urlencode(query, errors="replace"))))
    return Begun(url._replace(query=joined).geturl(), state, browser)


def accept_token(database: Database, state: str, token: str) -> str:
    """Uses up the state and the nonce. Returns the ticket for `redeem`."""
    from app.services.lms import verifying

    with database.read() as session:
        login = _find(session, state)
        platform = platforms.find(session, login.platform_id)
    if login.used_at:
        raise ForbiddenError("lti-replayed", USED)
    platforms.require_enabled(platform)
    claims = verifying.verified_claims(database, platform, token)
    if digest(str(claims.get("nonce"))) != login.nonce:
        cause = say("The token's nonce is not this launch's. It may have been used already.")
        raise ForbiddenError("lti-nonce", cause)
    if (deployment := Message.read(claims).deployment_id) not in platform.deployment_ids:
        cause = say("The deployment {id} is not registered. The judge's administrator can add it.")
        raise ForbiddenError("lti-deployment", cause, id=quoted(deployment, 255))
    ticket = secrets.token_urlsafe(32)
    with database.write() as session:
        login = _find(session, state, to_change=True)
        if login.used_at:
            raise ForbiddenError("lti-replayed", USED)
        login.used_at, login.ticket, login.claims = now(), digest(ticket), claims
    return ticket


def redeem(
    database: Database, state: str, ticket: str, browser_secret: str
) -> tuple[int, dict[str, Any]]:
    """The platform's id and the verified claims. Another browser's try uses the ticket up too."""
    with database.write() as session:
        login = _find(session, state, to_change=True)
        claims = login.claims
        if claims is None or login.ticket != digest(ticket):
            raise ForbiddenError("lti-replayed", USED)
        login.ticket = login.claims = None
    if login.browser != digest(browser_secret):
        raise ForbiddenError(
            "lti-browser",
            "This browser did not begin the launch, or did not keep the cookie for its state. "
            "Allow the judge's cookies, and open the link from the LMS in a new window.",
        )
    return login.platform_id, claims


def _find(session: Session, state: str, *, to_change: bool = False) -> LtiLogin:
    query = select(LtiLogin).filter_by(state=digest(state)).where(LtiLogin.expires_at > now())
    if (login := session.scalar(query.with_for_update() if to_change else query)) is None:
        cause = say("The launch's state is unknown or has expired. Open the link in the LMS again.")
        raise ForbiddenError("lti-state", cause)
    return login
