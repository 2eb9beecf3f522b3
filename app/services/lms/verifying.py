"""Verifies a launch's token against its platform's public keys.

Import it where it is needed, like `connector`. pylti1p3's own check is not used: it takes any
algorithm that the key set names, lets a token lack `exp`, and ignores `azp`.
"""

import threading
from collections import defaultdict
from contextlib import suppress
from datetime import timedelta
from typing import Any

import jwt

from app import outgoing
from app.db.base import now
from app.db.database import Database
from app.db.models.lti import LtiPlatform
from app.domain.errors import ForbiddenError, GridjudgeError, OutgoingCallError
from app.domain.text import quoted
from app.domain.wording import say
from app.services.lms import claims, platforms
from app.services.lms.answers import json_object

ALGORITHMS = [family + bits for family in ("RS", "PS", "ES") for bits in ("256", "384", "512")]
CLOCK_SKEW = timedelta(seconds=60)
OLDEST_TOKEN = timedelta(hours=1)
# Keys are fetched again after the first, and serve until the second if that fails.
KEYS_FRESH = timedelta(hours=1)
KEYS_USABLE = timedelta(days=1)
MAX_FETCHES_PER_MINUTE = 6
MAX_KEYS = 50

# By platform, so that a class that launches together causes one fetch.
_fetching: defaultdict[int, threading.Lock] = defaultdict(threading.Lock)


def verified_claims(database: Database, platform: LtiPlatform, token: str) -> dict[str, Any]:
    """Checks the signature, the times, the issuer and the audience."""
    try:
        header = jwt.get_unverified_header(token)
    except (jwt.PyJWTError, UnicodeError) as error:
        raise _malformed() from error
    if header.get("alg") not in ALGORITHMS:
        cause = say("The token's signature uses {name}, which is no public-key algorithm.")
        raise ForbiddenError("lti-algorithm", cause, name=quoted(str(header.get("alg"))))
    found = None
    if _has_keys(platform, KEYS_FRESH):
        found = _decoded(platform, token, header)
    if found is None:
        try:
            platform = _with_newer_keys(database, platform)
        except OutgoingCallError as error:
            if _has_keys(platform, KEYS_USABLE) and (found := _decoded(platform, token, header)):
                return found
            cause = say("The LMS's public keys could not be fetched. {cause}")
            raise OutgoingCallError("lti-keys", cause, cause=error.message) from error
        found = _decoded(platform, token, header)
    if found is None:
        cause = say("The token's signature does not match any key that the LMS publishes.")
        raise ForbiddenError("lti-signature", cause)
    return found


def _has_keys(platform: LtiPlatform, age: timedelta) -> bool:
    return platform.keys_fetched_at is not None and now() - platform.keys_fetched_at < age


def _decoded(platform: LtiPlatform, token: str, header: dict[str, Any]) -> dict[str, Any] | None:
    """None if no known key has signed it."""
    for key in _candidates(platform, header):
        try:
            found: dict[str, Any] = jwt.decode(
                token,
                key,
                [header["alg"]],
                # A subject may be a number. The claims are read later.
                {"require": ["iss", "aud", "exp", "iat"], "verify_sub": False},
                audience=platform.client_id,
                issuer=platform.issuer,
                leeway=CLOCK_SKEW,
            )
        except (jwt.InvalidSignatureError, jwt.InvalidKeyError):
            continue
        except (jwt.PyJWTError, TypeError, OverflowError) as error:
            raise _refusal(platform, error) from error
        is_shared = isinstance(found["aud"], list) and len(found["aud"]) > 1
        if (is_shared or found.get("azp")) and found.get("azp") != platform.client_id:
            raise _refusal(platform, jwt.InvalidAudienceError())
        if int(found["iat"]) < (now() - OLDEST_TOKEN).timestamp():
            raise _refusal(platform, jwt.ExpiredSignatureError())
        return found
    return None


def _candidates(platform: LtiPlatform, header: dict[str, Any]) -> list[jwt.PyJWK]:
    keys, algorithm = [], header["alg"]
    for each in platform.keys:
        is_meant = header.get("kid") in (None, each.get("kid"))
        if is_meant and (each.get("alg", algorithm), each.get("use", "sig")) == (algorithm, "sig"):
            # One key that cannot be read must not spoil the others.
            with suppress(jwt.PyJWTError, ValueError, TypeError, KeyError):
                keys.append(jwt.PyJWK(each, algorithm))
    return keys


def _refusal(platform: LtiPlatform, error: Exception) -> GridjudgeError:
    match error:
        case jwt.ExpiredSignatureError():
            cause = say(
                "The token has expired. If that happens again, the LMS's or the judge's clock has "
                "the wrong time."
            )
            return ForbiddenError("lti-expired", cause)
        case jwt.ImmatureSignatureError():
            cause = say(
                "The token is not valid yet: it was issued in the future. The LMS's or the judge's "
                "clock has the wrong time."
            )
            return ForbiddenError("lti-early", cause)
        case jwt.InvalidIssuerError():
            cause = say("The token's issuer is not {issuer}, where the launch began.")
            return ForbiddenError("lti-issuer", cause, issuer=quoted(platform.issuer, 100))
        case jwt.InvalidAudienceError():
            cause = say("The token's audience is not the judge's client id, {id}.")
            return ForbiddenError("lti-audience", cause, id=quoted(platform.client_id, 100))
        case jwt.MissingRequiredClaimError():
            return claims.missing(error.claim)
    return _malformed()


def _malformed() -> GridjudgeError:
    return ForbiddenError("lti-malformed", "The LMS sent no token, or one that is no valid JWT.")


def _with_newer_keys(database: Database, seen: LtiPlatform) -> LtiPlatform:
    """Anybody can send a token with an unknown key, so all servers share a bound on fetches."""
    with _fetching[seen.id]:
        with database.write() as session:
            platform = platforms.find(session, seen.id, to_change=True)
            if platform.keys_fetched_at not in (None, seen.keys_fetched_at):
                return platform
            if now() - platform.key_fetches_since >= timedelta(minutes=1):
                platform.key_fetches, platform.key_fetches_since = 0, now()
            if platform.key_fetches >= MAX_FETCHES_PER_MINUTE:
                if _has_keys(platform, KEYS_FRESH):
                    return platform
                raise OutgoingCallError("lti-keys", "The judge asks for them again in a minute.")
            platform.key_fetches += 1
        keys = _fetch(url := platform.jwks_url)
        with database.write() as session:
            platform = platforms.find(session, seen.id, to_change=True)
            if platform.jwks_url == url:
                platform.keys, platform.keys_fetched_at = keys, now()
            return platform


def _fetch(url: str) -> list[dict[str, Any]]:
    answer = outgoing.session_for([url]).get(url, headers={"Accept": "application/json"})
    keys = json_object(answer).get("keys")
    if not isinstance(keys, list):
        raise OutgoingCallError("lti-keys", "Its answer is not a key set.")
    return [each for each in keys if isinstance(each, dict)][:MAX_KEYS]
