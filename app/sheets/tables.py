"""A file of any kind as rows of text."""

from dataclasses import dataclass

from app.domain.errors import InvalidInputError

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
    return UnreadableError(f"it has more than {MAX_ROWS:,} rows.")
