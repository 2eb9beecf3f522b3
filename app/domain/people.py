"""Who is asking, and what an account may be called."""

import re
import unicodedata
from dataclasses import dataclass

from app.domain.errors import ForbiddenError, InvalidInputError
from app.domain.permissions import PERMISSIONS_OF, Permission, Role
from app.domain.text import UNSAFE, printable, quoted

USERNAME = re.compile(r"[^\W_][\w.@-]{0,63}")
EMAIL = re.compile(r"[^\s@,;<>]+@[^\s@,;<>]+\.[^\s@,;<>]+")
MAX_DETAIL_LENGTH = 200
# Zero-width spaces and marks of direction, which come along with pasted text.
INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")


@dataclass(frozen=True)
class Actor:
    id: int
    username: str
    role: Role
    # The language that they read.
    language: str = "en"
    # Their full name, if the judge knows it.
    name: str = ""

    def may(self, permission: Permission) -> bool:
        return permission in PERMISSIONS_OF[self.role]

    def require(self, permission: Permission) -> None:
        if not self.may(permission):
            raise ForbiddenError(
                "permission-denied", "Only an instructor may {action}.", action=permission.value
            )


def username_key(username: str) -> str:
    return unicodedata.normalize("NFKC", printable(username)).strip().casefold()


def checked_username(given: str) -> str:
    username = unicodedata.normalize("NFKC", given).strip()
    if not USERNAME.fullmatch(username):
        raise InvalidInputError(
            f"{quoted(given)} cannot be a user name: use 1 to 64 letters, digits and . _ @ -, "
            "starting with a letter or digit."
        )
    return username


def tidy(text: str) -> str:
    """One line, without what cannot be seen."""
    return " ".join(unicodedata.normalize("NFC", INVISIBLE.sub("", text)).split())


def checked_detail(field: str, given: str) -> str:
    """A `name`, `section` or `email` as it is stored. Each may be empty."""
    text = tidy(given)
    if len(text) > MAX_DETAIL_LENGTH:
        raise InvalidInputError(
            f"The {field} {quoted(text)} is longer than {MAX_DETAIL_LENGTH} characters."
        )
    if UNSAFE.search(text) or "\ufffd" in text:
        raise InvalidInputError(f"The {field} {quoted(text)} holds a damaged character.")
    if field == "email" and text:
        text = unicodedata.normalize("NFKC", text)
        if not EMAIL.fullmatch(text):
            raise InvalidInputError(f"{quoted(text)} is not an email address.")
    return text
