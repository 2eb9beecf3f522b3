"""Reads a list of students as registrars export it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from app.domain.errors import InvalidFileError, SizeLimitError
from app.domain.limits import MIB
from app.domain.people import username_key
from app.domain.text import quoted
from app.domain.wording import Wording, say
from app.files.encoding import DEFAULT, Decoding
from app.files.magic import is_zip, kind_of
from app.sheets import headings
from app.sheets.chosen_columns import ChosenColumns
from app.sheets.delimited import read_delimited
from app.sheets.headings import Columns
from app.sheets.lms_columns import lms_columns
from app.sheets.students import (
    Fault,
    Place,
    Student,
    is_remark,
    is_student_role,
    is_test_account,
    read_lms_ids,
    read_student,
)
from app.sheets.tables import Row, Table, UnreadableError, wrong_kind
from app.sheets.workbooks import read_workbook

MAX_BYTES = 2 * MIB
MAX_STUDENTS = 5_000


@dataclass
class Roster:
    # By `username_key`, in the file's order.
    students: dict[str, Student] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)
    # What was passed over or assumed.
    notes: list[Wording] = field(default_factory=list)
    # Of the first list: each field's column, from 0, and the first row below the header.
    columns: Columns = field(default_factory=dict)
    first_row: int = 1

    def add(self, student: Student) -> None:
        earlier = self.students.setdefault(username_key(student.username), student)
        if len(self.students) > MAX_STUDENTS:
            cause = say("it lists more than {limit:,} students. Split it.")
            raise UnreadableError("roster-too-long", cause, limit=MAX_STUDENTS)
        if earlier is student:
            return
        here, first = student.place.wording, earlier.place.wording
        if replace(student, place=earlier.place) == earlier:
            self.notes.append(
                say("Skipped {place}, which repeats {first}.", place=here, first=first)
            )
        else:
            message = say(
                "The student id {id} is also in {first}.", id=student.username, first=first
            )
            self.faults.append(Fault(student.place, "student-id-twice", message))


def read_roster(
    data: bytes, file_name: str, decoding: Decoding = DEFAULT, chosen: ChosenColumns | None = None
) -> Roster:
    """Raises if the file as a whole is unusable. Faults of single rows are in the result."""
    with reading(data, file_name):
        tables = tables_in(data, decoding)
        return _read_chosen(tables, chosen) if chosen and chosen.by_field else _read_tables(tables)


def first_rows(data: bytes, file_name: str, decoding: Decoding, count: int) -> list[Row]:
    """Those of the first sheet, for picking columns from."""
    with reading(data, file_name):
        return next((table.rows[:count] for table in tables_in(data, decoding) if table.rows), [])


@contextmanager
def reading(data: bytes, file_name: str) -> Iterator[None]:
    """Refuses a large file, and puts the name before the faults of an unusable one."""
    if len(data) > MAX_BYTES:
        cause = say("{file} is larger than {limit}.")
        raise SizeLimitError("file-too-large", cause, MAX_BYTES, file=file_name)
    try:
        yield
    except UnreadableError as error:
        raise InvalidFileError(error.code, error.message, file=file_name) from error


def tables_in(data: bytes, decoding: Decoding) -> list[Table]:
    if is_zip(data):
        return read_workbook(data)
    if kind := kind_of(data, common_only=True):
        raise wrong_kind(kind)
    return [read_delimited(data, decoding)]


def _read_tables(tables: list[Table]) -> Roster:
    roster = Roster()
    starts = [_header_index(table.rows) for table in tables]
    if all(start is None for start in starts):
        raise _no_header(tables)
    several = sum(bool(table.rows) for table in tables) > 1
    for table, start in zip(tables, starts, strict=True):
        _note_encoding(roster, table)
        if start is not None:
            _read_table(roster, table, start, table.sheet if several else None)
        elif table.hidden or table.rows:
            why = say("is hidden") if table.hidden else say("has no column of student ids")
            name = quoted(table.sheet or "")
            roster.notes.append(say("Skipped the sheet {name}, which {why}.", name=name, why=why))
    return _finished(roster)


def _read_chosen(tables: list[Table], chosen: ChosenColumns) -> Roster:
    filled = [table for table in tables if table.rows]
    if not filled:
        raise _no_header(tables)
    table, *others = filled
    columns, rows = chosen.locate(table)
    roster = Roster(columns=columns, first_row=rows[0].number if rows else 1)
    _note_encoding(roster, table)
    for other in others:
        why = say("is not the first, whose columns were chosen")
        name = quoted(other.sheet or "")
        roster.notes.append(say("Skipped the sheet {name}, which {why}.", name=name, why=why))
    above = table.rows[: len(table.rows) - len(rows)]
    header = above[-1] if above else table.rows[0]
    # Canvas has rows of points between its header and its students.
    ids = next(filter(None, (lms_columns(row.cells) for row in reversed(above))), Columns())
    for row in rows:
        if not above or row.cells != header.cells:
            _read_row(roster, row, Place(row.number), header, [columns], ids, table.separator)
    return _finished(roster)


def _note_encoding(roster: Roster, table: Table) -> None:
    if table.encoding and not table.encoding.startswith("UTF"):
        note = say("Read the file as {encoding}. Check that the names look right.")
        roster.notes.append(note.format(encoding=table.encoding))


def _finished(roster: Roster) -> Roster:
    if not roster.students and not roster.faults:
        raise UnreadableError("roster-empty", "it has a header, but no students below it.")
    roster.notes = list(dict.fromkeys(roster.notes))
    return roster


def _header_index(rows: list[Row]) -> int | None:
    """A title may hold one word such as "ID", so a row with two known headings goes first."""
    lone, by_email = None, None
    for index, row in enumerate(rows):
        lists, known = headings.lists_in(row.cells), headings.known_fields(row.cells)
        if lists and lists[0]["id"] == lists[0].get("email"):
            by_email = index if by_email is None else by_email
        elif known > 1:
            return index
        elif known and lone is None:
            lone = index
    return by_email if lone is None else lone


def _no_header(tables: list[Table]) -> UnreadableError:
    rows = [row for table in tables for row in table.rows[:20]]
    if not rows:
        return UnreadableError("file-empty", "it is empty.")
    widest = max(rows, key=lambda row: len(row.filled))
    return UnreadableError(
        "roster-no-header",
        'no column is headed "student id" or "学号". '
        'Add a header row such as "student id,name,section,email", or choose the columns. '
        "Row {row} has {cells}.",
        row=widest.number,
        cells=_listed(widest.filled),
    )


def _read_table(roster: Roster, table: Table, start: int, sheet: str | None) -> None:
    titles = {row.cells for row in table.rows[:start]}
    header, lists, ids = table.rows[start], list[Columns](), Columns()
    unfilled = _unfilled_ids(header, table.rows[start:])
    for row in table.rows[start:]:
        place = Place(row.number, sheet)
        if not lists or _is_another_header(row, lists[0]):
            header, lists = row, _lists_under(row, unfilled)
            ids = lms_columns(header.cells) if len(lists) == 1 else {}
            _note_columns(roster, header, lists, ids)
            if not roster.columns:
                roster.columns, roster.first_row = lists[0], row.number + 1
        elif row.cells not in titles:
            _read_row(roster, row, place, header, lists, ids, table.separator)


def _read_row(
    roster: Roster,
    row: Row,
    place: Place,
    header: Row,
    lists: list[Columns],
    ids: Columns,
    separator: str | None,
) -> None:
    """`ids` are the columns of an LMS's own ids."""
    occupied = [
        columns
        for columns in lists
        if not (is_remark(row, columns) or is_test_account(row, columns, header))
    ]
    if not occupied:
        _note_skipped(roster, row, place)
    elif message := _misalignment(row, header, separator):
        roster.faults.append(Fault(place, "row-misaligned", message))
    else:
        for columns in occupied:
            role = row.cell(columns["role"]) if "role" in columns else ""
            if is_student_role(role) is False:
                note = say("Skipped {id} in {place}, whose role is {role}.")
                given_id = quoted(row.cell(columns["id"]))
                roster.notes.append(
                    note.format(id=given_id, place=place.wording, role=quoted(role))
                )
                continue
            if role and not is_student_role(role):
                note = say("Read those with the role {role} as students.")
                roster.notes.append(note.format(role=quoted(role)))
            student, faults = read_student(row, columns, place)
            roster.faults += faults
            if student.username:
                lms_ids, notes = read_lms_ids(row, ids, place)
                roster.notes += notes
                roster.add(replace(student, lms_ids=lms_ids))


def _note_skipped(roster: Roster, row: Row, place: Place) -> None:
    note = say("Skipped {place}, which is no student: {text}.")
    roster.notes.append(note.format(place=place.wording, text=quoted(" ".join(row.filled))))


def _unfilled_ids(header: Row, rows: list[Row]) -> set[tuple[int, str]]:
    """Learning platforms export a column of student ids even where they know only user names."""
    return {
        (column, heading)
        for column, heading in enumerate(header.cells)
        if headings.field_of(heading) == "id"
        and all(row.cell(column) in ("", heading) for row in rows)
    }


def _lists_under(header: Row, unfilled: set[tuple[int, str]]) -> list[Columns]:
    cells = ["" if place in unfilled else place[1] for place in enumerate(header.cells)]
    lists = headings.lists_in(cells)
    # A plain "ID" beside the student ids may only number the rows.
    if lists and cells[lists[0]["id"]].casefold() != "id":
        return lists
    return headings.lists_in(header.cells)


def _is_another_header(row: Row, columns: Columns) -> bool:
    """As on each printed page, or above a second list with other columns."""
    given_id = row.cell(columns["id"])
    if given_id and not headings.field_of(given_id):
        return False
    return headings.known_fields(row.cells) >= min(2, len(set(columns.values())))


def _note_columns(roster: Roster, header: Row, lists: list[Columns], ids: Columns) -> None:
    used = {column for columns in (*lists, ids) for column in columns.values()}
    if unused := [cell for column, cell in enumerate(header.cells) if cell and column not in used]:
        roster.notes.append(say("Ignored these columns: {names}.", names=_listed(unused)))
    if lists[0]["id"] == lists[0].get("email"):
        roster.notes.append(say("There are no student ids, so the email addresses are user names."))
    if not lists[0].keys() & {"name", "first", "last"}:
        roster.notes.append(say('No column is headed "name" or "姓名", so no names were read.'))


def _misalignment(row: Row, header: Row, separator: str | None) -> Wording | None:
    """A separator inside a cell would move the later cells into the wrong columns."""
    if separator == " " and len(row.filled) != len(header.filled):
        return say(
            "The row has {words} words for {columns} columns. "
            "Separate the columns with commas or tabs.",
            words=len(row.filled),
            columns=len(header.filled),
        )
    if separator not in (None, " ") and any(row.cells[len(header.cells) :]):
        return say(
            "The row has more cells than the {count} of the header. "
            "Put quotation marks around a cell that holds the separator.",
            count=len(header.cells),
        )
    return None


def _listed(cells: list[str], most: int = 12) -> Wording | str:
    names = ", ".join(map(quoted, cells[:most]))
    return say("{names} and more", names=names) if len(cells) > most else names
