"""Makes the user's own text safe and short enough for a message."""

from app.files.names import printable_line

EXCERPT_LENGTH = 60


def quote(text: str) -> str:
    text = text.strip()
    cut = "…" if len(text) > EXCERPT_LENGTH else ""
    return f'"{printable_line(text[:EXCERPT_LENGTH])}{cut}"'


def describe_character(character: str) -> str:
    """Gives the code of anything but ASCII, since a Cyrillic Е looks just like an E."""
    code = f"U+{ord(character):04X}"
    if not character.isprintable():
        return f"the character {code}"
    return f'"{character}"' if character.isascii() else f'"{character}" ({code})'


def count_of(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
