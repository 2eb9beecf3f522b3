"""Checks the slugs and short texts of courses and assignments."""

import re

from app.domain.errors import InvalidInputError
from app.domain.people import tidy
from app.domain.text import printable, quoted
from app.domain.wording import say

SLUG = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")


def checked_slug(slug: str) -> str:
    if not SLUG.fullmatch(slug):
        cause = say(
            "{slug} cannot be a slug: use 1 to 64 of a-z, A-Z, 0-9 and . _ -, starting with a "
            "letter or digit."
        )
        raise InvalidInputError("slug-invalid", cause, slug=quoted(slug))
    return slug


def one_line(text: str) -> str:
    return printable(tidy(text))


def paragraphs(text: str) -> str:
    return printable(text.replace("\r\n", "\n")).strip()


def checked_text(given: str) -> str:
    if not (text := paragraphs(given)):
        raise InvalidInputError("field-missing", "The text is empty.")
    return text
