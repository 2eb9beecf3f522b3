"""Who is asking, and what an account may be called."""

import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum

from app.domain.errors import ForbiddenError, InvalidInputError
from app.domain.text import UNSAFE, printable, quoted

USERNAME = re.compile(r"[^\W_][\w.@-]{0,63}")
EMAIL = re.compile(r"[^\s@,;<>]+@[^\s@,;<>]+\.[^\s@,;<>]+")
MAX_DETAIL_LENGTH = 200
# Zero-width spaces and marks of direction, which come along with pasted text.
INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")


class Role(StrEnum):
    STUDENT = "student"
    INSTRUCTOR = "instructor"


@dataclass(frozen=True)
class Actor:
    id: int
    username: str
    role: Role
    # The language that they read.
    language: str = "en"
    # Their full name, if the judge knows it.
    name: str = ""

    @property
    def is_instructor(self) -> bool:
        return self.role is Role.INSTRUCTOR

    def require_instructor(self, action: str) -> None:
        if not self.is_instructor:
            raise ForbiddenError(f"Only an instructor may {action}.")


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
