"""OpenID Connect: the authorization code flow with PKCE."""

from collections.abc import Mapping
from typing import Any

import requests
from authlib.integrations.requests_client.oauth2_session import OAuth2ClientAuth
from authlib.oauth2 import OAuth2Error
from authlib.oauth2.client import OAuth2Client
from authlib.oidc.core import CodeIDToken
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet
from joserfc.jws import JWSRegistry

from app import outgoing
from app.domain.errors import InvalidValueError, OutgoingCallError
from app.domain.origins import checked_origin, is_loopback
from app.domain.text import quoted
from app.domain.wording import say
from app.settings import Settings
from app.sign_on.provider import Handshake, Person, SignOnRefusedError

# Only public keys: never "none", and never a secret that the judge shares.
ALGORITHMS = [f"{kind}{bits}" for kind in ("RS", "PS", "ES") for bits in (256, 384, 512)]
CLOCK_LEEWAY_SECONDS = 120
_REQUIRED_ENDPOINTS = ("authorization_endpoint", "token_endpoint", "jwks_uri")

Json = dict[str, Any]


class _Client(OAuth2Client[Any, Any]):
    """Authlib's client, over the judge's bounded session."""

    client_auth_class = OAuth2ClientAuth


class OidcProvider:
    """Serves one request, so a change of the provider's keys or addresses takes effect at once."""

    def __init__(self, settings: Settings) -> None:
        assert settings.oidc_issuer
        self._settings, self._issuer = settings, settings.oidc_issuer
        self.key = f"oidc:{self._issuer}"
        # Not a cached_property, whose lock in Python 3.11 would make all logins take turns.
        self._metadata = self._discover()

    def login_url(self, handshake: Handshake, *, ask_again: bool) -> str:
        url, _ = self._client(handshake).create_authorization_url(
            self._metadata["authorization_endpoint"],
            state=handshake.state,
            code_verifier=handshake.code_verifier,
            nonce=handshake.nonce,
            prompt="login" if ask_again else None,
        )
        return url

    def person(self, handshake: Handshake, answer: Mapping[str, str]) -> Person:
        if not answer.get("code"):
            raise _refused(answer.get("error", ""))
        tokens = self._tokens(handshake, answer["code"])
        claims, wanted = self._verified_claims(tokens, handshake), self._settings.oidc_claim
        needed = {wanted, "email_verified"} if wanted == "email" else {wanted}
        if needed - claims.keys() and self._metadata.get("userinfo_endpoint"):
            details = self._userinfo(tokens, claims["sub"])
            if details.get("email", claims.get("email")) != claims.get("email"):
                claims.pop("email_verified", None)
            claims |= details
        values, email = _texts(claims.get(wanted)), "".join(_texts(claims.get("email"))[:1])
        # Some providers write it as a text.
        verified = str(claims.get("email_verified")).lower()
        is_disowned = verified == "false" and email.lower() in map(str.lower, values)
        return Person(
            subject=claims["sub"],
            matched_by=wanted,
            values=values,
            name="".join(_texts(claims.get("name"))[:1]),
            email=email if verified == "true" else "",
            is_email=wanted == "email",
            is_unverified=is_disowned or (wanted == "email" and verified != "true"),
        )

    def check(self, handshake: Handshake) -> None:
        self._keys()
        try:
            self._tokens(handshake, "no-such-code")
        except SignOnRefusedError:
            return

    def _discover(self) -> Json:
        url = f"{self._issuer}/.well-known/openid-configuration"
        metadata = _get_json(url)
        if (named := str(metadata.get("issuer"))).rstrip("/") != self._issuer:
            cause = say("The provider calls itself {issuer}. Make that GRIDJUDGE_OIDC_ISSUER.")
            raise OutgoingCallError("provider-misnamed", cause, issuer=quoted(named, 200))
        optional = ["userinfo_endpoint"] if metadata.get("userinfo_endpoint") else []
        for name in (*_REQUIRED_ENDPOINTS, *optional):
            if not self._may_call(str(metadata.get(name))):
                cause = say("{url} gives no https address for {name}.")
                raise OutgoingCallError("provider-unreadable", cause, url=url, name=name)
        return metadata

    def _may_call(self, url: str) -> bool:
        """A provider may spread over several hosts, but a remote one not onto this machine."""
        try:
            checked_origin(url)
        except InvalidValueError:
            return False
        return is_loopback(self._issuer) or not is_loopback(url)

    def _client(self, handshake: Handshake) -> _Client:
        secret = self._settings.oidc_client_secret
        offered = _texts(self._metadata.get("token_endpoint_auth_methods_supported"))
        only_post = "client_secret_post" in offered and "client_secret_basic" not in offered
        return _Client(
            outgoing.session_for([self._metadata["token_endpoint"]]),
            self._settings.oidc_client_id,
            secret,
            token_endpoint_auth_method="client_secret_post" if secret and only_post else None,
            scope=" ".join(dict.fromkeys(("openid", *self._settings.oidc_scopes))),
            redirect_uri=handshake.callback_url,
            code_challenge_method="S256",
        )

    def _tokens(self, handshake: Handshake, code: str) -> Json:
        client, url = self._client(handshake), self._metadata["token_endpoint"]
        try:
            tokens = client.fetch_token(
                url,
                grant_type="authorization_code",
                code=code,
                code_verifier=handshake.code_verifier,
            )
        except OAuth2Error as error:
            if error.error in ("invalid_client", "unauthorized_client"):
                cause = say("The provider does not accept the judge's client id and secret.")
                raise OutgoingCallError("provider-distrusts", cause) from error
            raise _refused(str(error.error)) from error
        except (requests.HTTPError, ValueError, TypeError) as error:
            raise _unreadable(url, getattr(error, "response", None)) from error
        if not all(isinstance(tokens.get(name), str) for name in ("id_token", "access_token")):
            raise _unreadable(url)
        return dict(tokens)

    def _keys(self) -> KeySet:
        url = self._metadata["jwks_uri"]
        published: Any = _get_json(url)
        try:
            return KeySet.import_key_set(published)
        except (JoseError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise _unreadable(url) from error

    def _verified_claims(self, tokens: Json, handshake: Handshake) -> Json:
        keys = self._keys()
        registry = JWSRegistry(algorithms=ALGORITHMS, strict_check_header=False)
        expected = {
            "nonce": handshake.nonce,
            "client_id": self._settings.oidc_client_id,
            "access_token": tokens["access_token"],
        }
        try:
            token = jwt.decode(tokens["id_token"], keys, registry=registry)
            options: Any = {"iss": {"essential": True, "value": self._metadata["issuer"]}}
            claims = CodeIDToken(token.claims, token.header, options, expected)
            claims.validate(leeway=CLOCK_LEEWAY_SECONDS)
        except (JoseError, ValueError, TypeError) as error:
            raise _invalid_token(str(error)) from error
        if not isinstance(claims["sub"], str):
            raise _invalid_token("sub")
        return dict(claims)

    def _userinfo(self, tokens: Json, subject: str) -> Json:
        url = self._metadata["userinfo_endpoint"]
        details = _get_json(url, Authorization=f"Bearer {tokens['access_token']}")
        if details.get("sub") != subject:
            raise _invalid_token("userinfo: sub")
        return details


def _get_json(url: str, **headers: str) -> Json:
    try:
        response = outgoing.session_for([url]).get(
            url, headers={"Accept": "application/json", **headers}
        )
        if not response.ok:
            raise _unreadable(url, response)
        found = response.json()
    except (ValueError, RecursionError) as error:
        raise _unreadable(url) from error
    if not isinstance(found, dict):
        raise _unreadable(url)
    return found


def _texts(claim: object) -> tuple[str, ...]:
    """A claim's different values. A student's id may come as a number, or in a list."""
    values = claim if isinstance(claim, list) else [claim]
    texts = (str(each).strip() for each in values if type(each) in (str, int))
    return tuple(dict.fromkeys(filter(None, texts)))


def _refused(code: str) -> SignOnRefusedError:
    cause = say("The provider did not log you in. It says {code}.")
    return SignOnRefusedError("sign-on-denied", cause, code=quoted(code))


def _invalid_token(fault: str) -> SignOnRefusedError:
    cause = say("The provider's ID token failed a check: {fault}. Tell your administrator.")
    return SignOnRefusedError("sign-on-invalid", cause, fault=quoted(fault, 100))


def _unreadable(url: str, response: requests.Response | None = None) -> OutgoingCallError:
    if response is not None:
        cause = say("{url} answered with the status {status}.")
        return OutgoingCallError("provider-failed", cause, url=url, status=response.status_code)
    cause = say("The answer of {url} is not that of an OpenID Connect provider.")
    return OutgoingCallError("provider-unreadable", cause, url=url)
