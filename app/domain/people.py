"""Checks what an account is called, and its other details."""

import re
import unicodedata

from app.domain.errors import InvalidInputError
from app.domain.text import UNSAFE, printable, quoted
from app.domain.wording import say

USERNAME = re.compile(r"[^\W_][\w.@+'-]{0,63}")
EMAIL = re.compile(r"[^\s@,;<>]+@[^\s@,;<>]+\.[^\s@,;<>]+")
MAX_DETAIL_LENGTH = 200
DETAIL_NAMES = {"name": say("name"), "section": say("section"), "email": say("email")}
# Zero-width spaces and marks of direction, which come along with pasted text.
INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")


def username_key(username: str) -> str:
    return unicodedata.normalize("NFKC", printable(username)).strip().casefold()


def search_key(*texts: str) -> str:
    """For searching: without case, width or accents. Databases fold only ASCII alike."""
    letters = unicodedata.normalize("NFKD", printable(tidy(" ".join(texts))).casefold())
    return "".join(each for each in letters if not unicodedata.combining(each))


def checked_username(given: str) -> str:
    username = unicodedata.normalize("NFKC", given).strip()
    if not USERNAME.fullmatch(username):
        cause = say(
            "{name} cannot be a user name: use 1 to 64 letters, digits and . _ @ + ' -, starting "
            "with a letter or digit."
        )
        raise InvalidInputError("username-invalid", cause, name=quoted(given))
    return username


def tidy(text: str) -> str:
    """One line, without what cannot be seen."""
    return " ".join(unicodedata.normalize("NFC", INVISIBLE.sub("", text)).split())


def checked_detail(field: str, given: str) -> str:
    """A `name`, `section` or `email` as it is stored. Each may be empty."""
    text = tidy(given)
    if len(text) > MAX_DETAIL_LENGTH:
        raise InvalidInputError(
            "too-long",
            "The {field} {text} is longer than {limit} characters.",
            field=DETAIL_NAMES[field],
            text=quoted(text),
            limit=MAX_DETAIL_LENGTH,
        )
    if UNSAFE.search(text) or "\ufffd" in text:
        cause = say("The {field} {text} holds a damaged character.")
        raise InvalidInputError("text-damaged", cause, field=DETAIL_NAMES[field], text=quoted(text))
    if field == "email" and text:
        text = unicodedata.normalize("NFKC", text)
        if not EMAIL.fullmatch(text):
            cause = say("{text} is not an email address.")
            raise InvalidInputError("email-invalid", cause, text=quoted(text))
    return text
