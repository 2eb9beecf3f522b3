"""Columns that the instructor has picked, in place of those found by their headings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from app.domain.errors import InvalidInputError
from app.domain.people import tidy
from app.domain.text import quoted
from app.domain.wording import say
from app.sheets.headings import FIELDS, Columns
from app.sheets.tables import Row, Table, UnreadableError

# A header is looked for among these first rows.
HEAD_ROWS = 100


@dataclass(frozen=True)
class ChosenColumns:
    # For each field, a heading or a number from 1. Empty if the columns are to be found.
    by_field: Mapping[str, str] = field(default_factory=dict)
    # Where the students begin: by default below the named headings, or in row 1.
    first_row: int | None = None

    @classmethod
    def parse(cls, choices: Iterable[str], first_row: int | None) -> "ChosenColumns":
        """Each choice is FIELD=COLUMN."""
        by_field: dict[str, str] = {}
        for choice in choices:
            name, _, column = map(str.strip, choice.partition("="))
            if name not in FIELDS or name in by_field or not column:
                raise InvalidInputError(
                    "column-invalid",
                    "{text} picks no column. Write FIELD=COLUMN, once for each of: {fields}.",
                    text=quoted(choice),
                    fields=", ".join(FIELDS),
                )
            by_field[name] = column
        return cls(by_field, first_row)

    def locate(self, table: Table) -> tuple[Columns, list[Row]]:
        """The columns, and the rows of students."""
        if "id" not in self.by_field:
            raise UnreadableError("roster-no-header", "no column is chosen for the student id.")
        named = {_key(each) for each in self.by_field.values() if not _is_number(each)}
        header = _header(table, named)
        width = max((len(row.cells) for row in table.rows), default=0)
        columns = {name: _column(header, width, each) for name, each in self.by_field.items()}
        first = self.first_row or header.number + 1
        return columns, [row for row in table.rows if row.number >= first]


def _key(heading: str) -> str:
    return tidy(heading).casefold()


def _is_number(text: str) -> bool:
    return text.isdecimal() and len(text) <= 3


def _header(table: Table, named: set[str]) -> Row:
    """The first row with the most of these headings."""
    rows = [Row(0, ()), *table.rows[:HEAD_ROWS]]
    return max(rows, key=lambda row: len(named & set(map(_key, row.cells))))


def _column(header: Row, width: int, chosen: str) -> int:
    if _is_number(chosen):
        found = [int(chosen) - 1] if 1 <= int(chosen) <= width else []
    else:
        found = [number for number, cell in enumerate(header.cells) if _key(cell) == _key(chosen)]
    if not found:
        raise UnreadableError("no-column", "it has no column {name}.", name=quoted(chosen))
    if len(found) > 1:
        cause = say("several columns are headed {name}. Choose one by its number.")
        raise UnreadableError("column-ambiguous", cause, name=quoted(chosen))
    return found[0]
