"""A problem's tags, which a package has as `keywords` in problem.yaml."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from app.domain.text import printable
from app.domain.wording import Wording, say

MAX_TAGS, MAX_TAG_LENGTH = 20, 50
COMMA = re.compile("[,，]")


def folded(text: str) -> str:
    """For comparing without regard to case, or to the width of a letter."""
    return unicodedata.normalize("NFKC", text).casefold()


def tidy_tags(texts: Iterable[str]) -> list[str]:
    """Splits at commas, and drops blanks and repeats."""
    tags: dict[str, str] = {}
    for part in (part for text in texts for part in COMMA.split(printable(text))):
        if tag := " ".join(part.split()):
            tags.setdefault(folded(tag), tag)
    return list(tags.values())


def tags_of(keywords: object, notes: list[Wording]) -> list[str]:
    """Keywords decide no verdict, so those that cannot be tags only cause a note."""
    if isinstance(keywords, str) and not COMMA.search(keywords):
        keywords = keywords.split()
    given = keywords if isinstance(keywords, list) else [keywords]
    words = [str(each) for each in given if isinstance(each, str | int | float)]
    found = tidy_tags(words)
    tags = [tag for tag in found if len(tag) <= MAX_TAG_LENGTH][:MAX_TAGS]
    if tags != found or len(words) < len(given):
        note = say(
            "Some keywords are left out: a problem has up to {count} tags of {length} characters."
        )
        notes.append(note.format(count=MAX_TAGS, length=MAX_TAG_LENGTH))
    return tags


def as_legacy_keywords(tags: Sequence[str]) -> str:
    """The legacy format has one text. Commas keep a tag of several words together."""
    if any(" " in tag for tag in tags):
        return " ".join(f"{tag}," for tag in tags)
    return " ".join(tags)
