"""A file of any kind as rows of text."""

from dataclasses import dataclass

from app.domain.errors import InvalidInputError
from app.domain.wording import say
from app.files.magic import OLD_OFFICE, FileKind

MAX_ROWS = 20_000
# Cells further right are not read.
MAX_COLUMNS = 256


class UnreadableError(InvalidInputError):
    """The whole file is unusable. The message goes after the file's name."""


@dataclass(frozen=True)
class Row:
    # The line of a text file, or the row of a sheet.
    number: int
    cells: tuple[str, ...]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass(frozen=True)
class Table:
    # Only those with something in them.
    rows: list[Row]
    sheet: str | None = None
    hidden: bool = False
    separator: str | None = None
    encoding: str | None = None


def too_many_rows() -> UnreadableError:
    return UnreadableError("roster-too-long", "it has more than {limit:,} rows.", limit=MAX_ROWS)


def wrong_kind(kind: FileKind) -> UnreadableError:
    # A password puts an xlsx workbook into the old format's container.
    name = say("an old .xls workbook, or one with a password") if kind is OLD_OFFICE else kind.name
    cause = say("it is {kind}. Save the list as plain .xlsx or CSV.")
    return UnreadableError("file-kind", cause, kind=name)
