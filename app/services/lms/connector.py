"""Calls a platform's services, with its access tokens.

Import it where it is needed: its libraries would add a tenth of a second to every start.
"""

import time
from collections.abc import Sequence
from contextlib import suppress

from pylti1p3.registration import Registration
from pylti1p3.service_connector import ServiceConnector

from app import outgoing
from app.db.database import Database
from app.db.models.lti import LtiPlatform
from app.domain.errors import InvalidValueError
from app.domain.origins import checked_origin
from app.services.lms import keys, platforms

# So that a token does not end on its way.
TOKEN_MARGIN_SECONDS = 30

# By token URL, client id and scopes: the token, and when it ends.
_tokens: dict[tuple[object, ...], tuple[str, float]] = {}


class Connector(ServiceConnector):
    """Shares access tokens with the other connectors of this process."""

    def forget_token(self, scopes: Sequence[str]) -> None:
        """For one that the platform no longer takes."""
        _tokens.pop(self._owner(self._scope_key(scopes)), None)

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        token, ends = _tokens.get(self._owner(scope_key), (None, 0))
        return token if time.monotonic() < ends else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        ends = time.monotonic() + float(expires_in or 0) - TOKEN_MARGIN_SECONDS
        _tokens[self._owner(scope_key)] = access_token, ends

    def _owner(self, scope_key: str) -> tuple[object, ...]:
        own = self._registration
        return own.get_auth_token_url(), own.get_client_id(), scope_key


def connector_for(
    database: Database,
    platform: LtiPlatform,
    *,
    seconds: float = outgoing.SECONDS,
    max_bytes: int = outgoing.MAX_BYTES,
) -> Connector:
    """It calls only the platform's own origins. Call this outside any transaction."""
    platforms.require_enabled(platform)
    urls = [platform.auth_url, platform.token_url, platform.jwks_url, *platform.service_origins]
    # An issuer need not be a URL.
    with suppress(InvalidValueError):
        urls.append(checked_origin(platform.issuer))
    session = outgoing.session_for(urls, seconds=seconds, max_bytes=max_bytes)
    return Connector(registration_of(database, platform), session)


def registration_of(database: Database, platform: LtiPlatform) -> Registration:
    """What pylti1p3 needs to sign for this platform."""
    key = keys.signing_key(database)
    return (
        Registration()
        .set_issuer(platform.issuer)
        .set_client_id(platform.client_id)
        .set_auth_token_url(platform.token_url)
        .set_auth_audience(platform.token_audience)
        .set_tool_private_key(key.private_pem)
        .set_tool_public_key(key.public_pem)
    )
