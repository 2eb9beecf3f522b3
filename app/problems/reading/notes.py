"""What was tidied in one file."""

from enum import Enum

from app.problems.reading.wording import quote


class Tidied(Enum):
    LINE_ENDS = "converted the line ends to LF"
    INVISIBLE = "removed invisible characters"
    BLANK_LINES = "removed blank lines"
    SPACING = "removed extra spacing"
    SEPARATORS = "removed the separators and quotes around cells"
    SIZES = "rewrote the size lines as plain numbers"
    LETTER_CASE = "changed the case of the letters"
    FULL_WIDTH = "converted full-width characters to ASCII"
    DOTS = "read … as three dots and 。 as one"
    NO_SIZES = "took the sizes from the grids, which have no size lines"
    NO_END_MARK = "added the missing end mark"
    EXTRA_END_MARK = "removed a repeated end mark"


class FileNotes:
    def __init__(self) -> None:
        self.encoding = "UTF-8"
        self.tidied: set[Tidied] = set()
        self.titles: list[tuple[int, str]] = []

    def sentences(self, file: str) -> list[str]:
        changes = [] if self.encoding == "UTF-8" else [f"converted the text from {self.encoding}"]
        changes += [kind.value for kind in Tidied if kind in self.tidied]
        if self.titles:
            quoted = ", ".join(f"{quote(text)} (line {number})" for number, text in self.titles)
            what = "a title or comment" if len(self.titles) == 1 else "titles or comments"
            changes.append(f"dropped as {what}: {quoted}")
        return [f"{file}: {change}." for change in changes]
