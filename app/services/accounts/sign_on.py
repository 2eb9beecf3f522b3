"""Logs a browser in through the university's OpenID Connect or CAS provider.

The browser keeps a secret in a cookie. The nonce and the PKCE verifier are derived from that and
the state, so the database holds neither, and any server can finish what another began.
"""

import hmac
import secrets
from collections.abc import Mapping
from datetime import timedelta
from urllib.parse import urlsplit

from sqlalchemy import delete

from app.db.base import now
from app.db.database import Database
from app.db.models.accounts import SignOnAttempt
from app.domain.errors import NotFoundError
from app.domain.permissions import Actor
from app.services.accounts import hashing, sessions, sign_on_matching
from app.services.core.context import Context
from app.settings import Settings
from app.sign_on.provider import Handshake, Provider

# Time enough to look for a second factor, or to reset a password at the provider.
LIFETIME = timedelta(minutes=30)


def offered(settings: Settings) -> dict[str, str]:
    """What the configured providers are called, by protocol."""
    known = {
        "oidc": (settings.oidc_issuer, settings.oidc_name),
        "cas": (settings.cas_url, settings.cas_name),
    }
    return {each: name or urlsplit(url).netloc for each, (url, name) in known.items() if url}


def callback_url(settings: Settings, protocol: str) -> str:
    return f"{settings.public_url}/sign-on/{protocol}/callback"


def begin(
    context: Context, protocol: str, browser: str, destination: str, *, ask_again: bool
) -> str:
    """Returns the provider's address to send the browser to. `browser` is its cookie's secret."""
    state = secrets.token_hex(16)
    handshake = _handshake(context.settings, protocol, browser, state)
    url = _provider(context.settings, protocol).login_url(handshake, ask_again=ask_again)
    with context.database.write() as session:
        session.execute(delete(SignOnAttempt).where(SignOnAttempt.expires_at <= now()))
        key = _key(protocol, browser, state)
        session.add(SignOnAttempt(sha256=key, destination=destination, expires_at=now() + LIFETIME))
    return url


def take_attempt(database: Database, protocol: str, browser: str, state: str) -> str | None:
    """The destination of a login that this browser began. Each is given only once."""
    taken = delete(SignOnAttempt).filter_by(sha256=_key(protocol, browser, state))
    with database.write() as session:
        return session.scalar(
            taken.where(SignOnAttempt.expires_at > now()).returning(SignOnAttempt.destination)
        )


def finish(
    context: Context,
    protocol: str,
    browser: str,
    answer: Mapping[str, str],
    logged_in: Actor | None,
) -> str:
    """Comes after `take_attempt`. Returns the secret of the new session."""
    settings, provider = context.settings, _provider(context.settings, protocol)
    person = provider.person(_handshake(settings, protocol, browser, answer["state"]), answer)
    with context.database.write() as session:
        user = sign_on_matching.account_of(session, settings, provider.key, person, logged_in)
        return sessions.open_session(session, user)


def check(settings: Settings, protocol: str) -> None:
    """Raises what is wrong with the provider, as far as that shows without a person."""
    handshake = _handshake(settings, protocol, secrets.token_hex(16), secrets.token_hex(16))
    _provider(settings, protocol).check(handshake)


def require_offered(settings: Settings, protocol: str) -> None:
    if protocol not in offered(settings):
        raise NotFoundError("no-sign-on", "This judge does not offer that way of logging in.")


def _provider(settings: Settings, protocol: str) -> Provider:
    require_offered(settings, protocol)
    # Imported only now: most installations never need these libraries' time and memory.
    if protocol == "oidc":
        from app.sign_on.oidc import OidcProvider

        return OidcProvider(settings)
    from app.sign_on.cas import CasProvider

    return CasProvider(settings)


def _handshake(settings: Settings, protocol: str, browser: str, state: str) -> Handshake:
    def derived(purpose: str) -> str:
        return hmac.new(browser.encode(), f"{purpose} {state}".encode(), "sha256").hexdigest()

    return Handshake(callback_url(settings, protocol), state, derived("nonce"), derived("verifier"))


def _key(protocol: str, browser: str, state: str) -> str:
    return hashing.digest(repr((protocol, browser, state)))
