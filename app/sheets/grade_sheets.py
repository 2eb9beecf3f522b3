"""Reads a sheet of grades: one row for each student and problem."""

import re
import unicodedata
from dataclasses import dataclass

from app.domain.errors import InvalidInputError
from app.domain.text import quoted
from app.domain.wording import say
from app.files.encoding import Decoding
from app.sheets import headings, roster, students
from app.sheets.chosen_columns import HEAD_ROWS
from app.sheets.tables import Row, UnreadableError

HEADINGS = {
    "user": {"user", "用户", "student"},
    "problem": {"problem", "题目"},
    "points": {"points", "score", "grade", "override", "分数", "得分", "成绩"},
    "manual_points": {"manualpoints", "manual", "人工分"},
    "reason": {"reason", "理由", "原因"},
}
EXCUSED = {"excused", "ex", "免做", "免交"}
_FIELD_OF = {heading: name for name, spellings in HEADINGS.items() for heading in spellings}


@dataclass(frozen=True)
class GradeLine:
    """A row's cells as they were typed."""

    row: int
    user: str
    problem: str
    points: str
    manual_points: str
    reason: str
    # Whether it has cells beyond the header's, as a decimal comma without quotes makes.
    overflows: bool


def read_grades(data: bytes, file_name: str, decoding: Decoding) -> list[GradeLine]:
    with roster.reading(data, file_name):
        tables = [table for table in roster.tables_in(data, decoding) if table.rows]
        if len(tables) != 1:
            raise UnreadableError("sheet-count", "it must have one sheet with something in it.")
        header, columns = _header(tables[0].rows)
        rows = [row for row in tables[0].rows if row.number > header.number]
    return [
        GradeLine(
            row.number,
            **{
                name: students.unguarded(row.cell(columns[name])) if name in columns else ""
                for name in HEADINGS
            },
            overflows=any(row.cells[len(header.cells) :]),
        )
        for row in rows
    ]


def number_in(cell: str) -> float | None:
    """None for an empty cell. A comma can be the decimal sign, but not before three digits."""
    text = unicodedata.normalize("NFKC", cell)
    if text and not re.fullmatch(r"[0-9]{1,4}(\.[0-9]+|,[0-9]{1,2})?", text):
        raise InvalidInputError(
            "not-a-number", "{text} is not a number of points.", text=quoted(cell)
        )
    return round(float(text.replace(",", ".")), 2) if text else None


def _header(rows: list[Row]) -> tuple[Row, dict[str, int]]:
    """Titles may stand above it."""
    for row in rows[:HEAD_ROWS]:
        columns = _columns(row)
        if "user" in columns and columns.keys() & {"points", "manual_points"}:
            return row, columns
    raise UnreadableError(
        "grades-no-header", 'it needs a header row such as "user,problem,points,reason".'
    )


def _columns(header: Row) -> dict[str, int]:
    columns: dict[str, int] = {}
    for column, cell in enumerate(header.cells):
        name = _FIELD_OF.get(re.sub(r"[\W_]", "", cell).casefold())
        if name in columns:
            cause = say("the columns {first} and {second} mean the same. Keep one.")
            raise UnreadableError(
                "column-ambiguous",
                cause,
                first=quoted(header.cells[columns[name]]),
                second=quoted(cell),
            )
        if name:
            columns[name] = column
    # A column of ids goes before one headed "Student", which may hold names.
    if (lists := headings.lists_in(header.cells)) and "user" not in map(str.casefold, header.cells):
        is_only_email = lists[0]["id"] == lists[0].get("email")
        if not (is_only_email and "user" in columns):
            columns["user"] = lists[0]["id"]
    return columns
