"""CAS 2 and 3: sending a browser to log in, and validating the ticket that it brings back."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

import requests
from cas import CASClient  # type: ignore[import-untyped]

from app import outgoing
from app.domain.errors import OutgoingCallError
from app.domain.text import quoted
from app.domain.wording import say
from app.settings import Settings
from app.sign_on.cas_answers import Failure, Success, read_answer
from app.sign_on.provider import Handshake, Person, SignOnRefusedError

# CAS has no standard names. These only fill in a new account; "xm" stands for 姓名.
NAME_ATTRIBUTES = ("displayname", "cn", "name", "realname", "xm")
EMAIL_ATTRIBUTES = ("mail", "email")


class CasProvider:
    def __init__(self, settings: Settings) -> None:
        assert settings.cas_url
        self._settings, self._url = settings, settings.cas_url
        self.key = f"cas:{self._url}"

    def login_url(self, handshake: Handshake, *, ask_again: bool) -> str:
        return str(self._client(handshake, renew=ask_again).get_login_url())

    def person(self, handshake: Handshake, answer: Mapping[str, str]) -> Person:
        ticket = answer.get("ticket")
        found = self._validate(handshake, ticket) if ticket else Failure("INVALID_REQUEST")
        if isinstance(found, Failure):
            cause = say("The provider did not log you in. It says {code}.")
            raise SignOnRefusedError("sign-on-denied", cause, code=quoted(found.code))
        wanted = self._settings.cas_attribute
        return Person(
            # Many servers repeat the name in the case that it was typed in.
            subject=found.user.lower(),
            matched_by=wanted or "user",
            values=found.values(wanted) if wanted else (found.user,),
            name=found.first_of(NAME_ATTRIBUTES),
            email=found.first_of(EMAIL_ATTRIBUTES),
        )

    def check(self, handshake: Handshake) -> None:
        with suppress(SignOnRefusedError):
            self.person(handshake, {"ticket": "ST-no-such-ticket"})

    def _client(self, handshake: Handshake, *, renew: bool = False) -> Any:
        return CASClient(
            version=self._settings.cas_version,
            # Without the slash, the client would drop the path's last part.
            server_url=f"{self._url}/",
            # The server ties the ticket to this address, and so to the browser that has the state.
            service_url=f"{handshake.callback_url}?{urlencode({'state': handshake.state})}",
            renew=renew,
            session=outgoing.session_for([self._url]),
        )

    def _validate(self, handshake: Handshake, ticket: str) -> Success | Failure:
        client = self._client(handshake)
        # The client returns only the bytes, but the status and the charset matter too.
        responses: list[requests.Response] = []
        client.session.hooks["response"].append(responses.append)
        body, response = client.get_verification_response(ticket), responses[0]
        found = read_answer(body, response.headers.get("Content-Type", ""))
        if found is None or (isinstance(found, Success) and not response.ok):
            cause = say(
                "The answer of {url}, with the status {status}, is not that of a CAS server. "
                "Check GRIDJUDGE_CAS_URL and GRIDJUDGE_CAS_VERSION."
            )
            url, status = f"{self._url}/{client.url_suffix}", response.status_code
            raise OutgoingCallError("provider-unreadable", cause, url=url, status=status)
        return found
