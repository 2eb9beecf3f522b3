"""Notes on what was tidied in one file, and how messages quote its text."""

from enum import Enum

from app.domain.wording import Wording, joined, plural, say
from app.files.names import printable_line

EXCERPT_LENGTH = 60


class Tidied(Enum):
    LINE_ENDS = say("converted the line ends to LF")
    INVISIBLE = say("removed invisible characters")
    BLANK_LINES = say("removed blank lines")
    SPACING = say("removed extra spacing")
    SEPARATORS = say("removed the separators and quotes around cells")
    SIZES = say("rewrote the size lines as plain numbers")
    LETTER_CASE = say("changed the case of the letters")
    FULL_WIDTH = say("converted full-width characters to ASCII")
    DOTS = say("read … as three dots and 。 as one")
    NO_SIZES = say("took the sizes from the grids, which have no size lines")
    NO_END_MARK = say("added the missing end mark")
    EXTRA_END_MARK = say("removed a repeated end mark")


class FileNotes:
    def __init__(self) -> None:
        self.encoding = "UTF-8"
        self.tidied: set[Tidied] = set()
        self.titles: list[tuple[int, str]] = []

    def sentences(self, file: str) -> list[Wording]:
        changes = [kind.value for kind in Tidied if kind in self.tidied]
        if self.encoding != "UTF-8":
            changes.insert(0, say("converted the text from {encoding}", encoding=self.encoding))
        if titles := [
            say("{text} (line {line})", text=quote(text), line=line) for line, text in self.titles
        ]:
            dropped = plural(
                "dropped as a title or comment: {titles}",
                "dropped as titles or comments: {titles}",
                len(titles),
                titles=joined(titles, ", "),
            )
            changes.append(dropped)
        return [say("{file}: {change}.", file=file, change=change) for change in changes]


def quote(text: str) -> str:
    """Like `quoted`, but also replaces invisible characters, which can spoil a row unseen."""
    text = text.strip()
    cut = "…" if len(text) > EXCERPT_LENGTH else ""
    return f'"{printable_line(text[:EXCERPT_LENGTH])}{cut}"'
