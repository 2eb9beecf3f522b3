"""Makes any bytes or text safe to store and show."""

import re
import unicodedata
from collections.abc import Iterable

from app.domain.wording import Wording, in_language

# Controls could drive a terminal, PostgreSQL refuses NUL, and UTF-8 cannot hold surrogates.
UNSAFE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
CUT_MARK = "\n[cut]"


def printable(text: str) -> str:
    return UNSAFE.sub("\ufffd", text)


def excerpt(data: bytes, max_bytes: int) -> str:
    text = printable(data[:max_bytes].decode(errors="replace"))
    return text + CUT_MARK if len(data) > max_bytes else text


def quoted(text: str, max_length: int = 40) -> str:
    """A user's words inside one of our sentences."""
    short = text if len(text) <= max_length else text[:max_length] + "…"
    return '"' + " ".join(printable(short).split()) + '"'


def shown(notes: Iterable[Wording | str], language: str) -> list[str]:
    """Notes or warnings in the reader's language."""
    return [printable(str(in_language(note, language))) for note in notes]


def shown_width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in text)
