"""What OpenID Connect and CAS have in common."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from app.domain.errors import ForbiddenError


class SignOnRefusedError(ForbiddenError):
    """The provider or the judge turned this login down."""


@dataclass(frozen=True)
class Handshake:
    """The values of one login, which are the same when it begins and when it ends."""

    callback_url: str
    state: str
    nonce: str
    code_verifier: str


@dataclass(frozen=True)
class Person:
    """Somebody whom the provider vouches for."""

    subject: str
    # The claim or attribute that accounts are matched by, and the different values that it has.
    matched_by: str
    values: tuple[str, ...]
    name: str = ""
    email: str = ""
    # Whether the values are email addresses, and whether the provider has not verified them.
    is_email: bool = False
    is_unverified: bool = False


class Provider(Protocol):
    """Each method may raise an `OutgoingCallError`."""

    # Names it in the table of identities.
    key: str

    def login_url(self, handshake: Handshake, *, ask_again: bool) -> str:
        """With `ask_again`, the provider is to ask even somebody who is logged in there."""

    def person(self, handshake: Handshake, answer: Mapping[str, str]) -> Person:
        """Verifies the query that the browser came back with."""

    def check(self, handshake: Handshake) -> None:
        """Tries all that can be tried without a person."""
