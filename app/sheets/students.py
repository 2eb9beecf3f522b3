"""Makes a student of one row, and knows the rows that are none."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from app.domain.errors import InvalidInputError
from app.domain.lms_ids import LABELS, LmsIds, checked_id
from app.domain.people import USERNAME, checked_detail, checked_username
from app.domain.text import quoted
from app.domain.wording import Wording, say
from app.sheets.headings import Columns
from app.sheets.tables import Row

_HAN = "[\u3400-\u9fff\U00020000-\U0003134f]"
_TOTAL = re.compile(
    r"(?i)((grand |sub ?)?totals?|average|points possible)($|[ :])"
    r"|[合总總小共] ?[计計]|[总總]?人[数數]|共 ?\d+ ?[人名条條页頁]"
)
_REMARK = re.compile(
    r"(?i)(notes?|source|count|date|signature|instructor|teacher) ?:|page \d|end of "
    r"|(printed|generated|exported|created|prepared)[ :]|\(?\d+ (students|rows|records)"
    r"|[制製]表|打印|列印|[导導]出|[备備][注註]|[说說]明|[注註]:|第 ?\d+ ?[页頁]|.{0,4}[签簽][名字]"
    r"|((任[课課])?教[师師]|日期) ?:|# |[-=_*]{3}"
)
# The logins with which instructors try the students' view in Canvas, and in Blackboard.
_CANVAS_TEST_LOGIN = re.compile(r"[0-9a-f]{40}")
_PREVIEW_SUFFIX = "_previewuser"
_STUDENT_ROLE = re.compile(r"(?i)^s$|student|learner|studier|teilnehm|[学學][生员員]|[科究]生")
_OTHER_ROLE = re.compile(
    r"(?i)\b(ta|gsi)\b|^(ta)?enrollment|teach|instructor|lecturer|professor|assistant|tutor|grader"
    r"|designer|builder|observer|manager|admin|staff|faculty|guest|dozent|trainer|lehre"
    r"|[教老][师師]|助教|管理[员員]|[观觀]察"
)
_DATE = re.compile(r"(19|20)\d\d[-/.]\d\d?[-/.]\d\d?($|[ T])")
_SCIENTIFIC = re.compile(r"(?i)\d[.,]\d+E\+?\d+|\dE\+\d+")
_FORMULA_ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|#+)")
_NOTHING = {"-", "--", "—", "/", "n/a", "na", "none", "null", "nan", "无", "無"}


@dataclass(frozen=True)
class Place:
    row: int
    # Only in a workbook of several sheets.
    sheet: str | None = None

    @property
    def wording(self) -> Wording:
        if self.sheet:
            return say("row {row} of sheet {sheet}", row=self.row, sheet=quoted(self.sheet))
        return say("row {row}", row=self.row)

    def __str__(self) -> str:
        return self.wording.en


@dataclass(frozen=True)
class Student:
    place: Place
    username: str
    name: str
    section: str
    email: str
    lms_ids: LmsIds = field(default_factory=dict)


@dataclass(frozen=True)
class Fault:
    place: Place
    code: str
    message: Wording


def is_remark(row: Row, columns: Columns) -> bool:
    """A total, a page number, a signature or a title between the students."""
    given_id, first = _narrow(row.cell(columns["id"])), _narrow(row.filled[0])
    if _TOTAL.match(first) or _TOTAL.match(given_id) or _REMARK.match(given_id or first):
        return True
    if not given_id:
        details = (row.cell(columns[name]) for name in columns.keys() - {"section"})
        return "Points Possible" in row.cells or not any(details)
    if len(row.filled) > 1 or len(set(columns.values())) == 1:
        return False
    # Alone in its row. What might be a mistyped id must be reported, not passed over.
    might_be_id = given_id.isascii() and (
        USERNAME.fullmatch(given_id) or sum(map(str.isdigit, given_id)) * 2 >= len(given_id)
    )
    return not might_be_id or bool(_DATE.match(given_id))


def is_test_account(row: Row, columns: Columns, header: Row) -> bool:
    """The account that a learning platform adds for previews, whatever language names it."""
    given_id, name = row.cell(columns["id"]), row.filled[0]
    logins = [row.cell(column) for column, each in enumerate(header.cells) if "Login" in each]
    return (
        "Student, Test" in row.cells
        or (name == "Test Student" and (not given_id or bool(_CANVAS_TEST_LOGIN.match(given_id))))
        or any(map(_CANVAS_TEST_LOGIN.fullmatch, logins))
        or any(cell.casefold().endswith(_PREVIEW_SUFFIX) for cell in row.cells)
    )


def is_student_role(role: str) -> bool | None:
    """None for a role that we do not know. Somebody with several is a student if one says so."""
    known = [
        not _OTHER_ROLE.search(each)
        for each in map(str.strip, re.split("[,;/，、]", role))
        if _OTHER_ROLE.search(each) or _STUDENT_ROLE.search(each)
    ]
    return any(known) if known else None


def read_student(row: Row, columns: Columns, place: Place) -> tuple[Student, list[Fault]]:
    """A field with a fault is left empty."""
    cells = {name: unguarded(row.cell(column)) for name, column in columns.items()}
    faults = []

    def checked(check: Callable[[str], str], text: str) -> str:
        try:
            if _FORMULA_ERROR.fullmatch(text):
                cause = say("A cell holds the spreadsheet error {text}.")
                raise InvalidInputError("cell-error", cause, text=quoted(text))
            return check(text)
        except InvalidInputError as error:
            faults.append(Fault(place, error.code, error.message))
            return ""

    student = Student(
        place,
        username=checked(_username, cells["id"]),
        name=checked(lambda text: checked_detail("name", text), _name(cells)),
        section=checked(_section, cells.get("section", "")),
        email=checked(_email, cells.get("email", "")),
    )
    return student, faults


def read_lms_ids(row: Row, columns: Columns, place: Place) -> tuple[LmsIds, list[Wording]]:
    """A damaged id is left out, with a note: the student can do without it."""
    ids, notes = {}, []
    for key, column in columns.items():
        text = _whole(unguarded(row.cell(column)))
        if text.casefold() in _NOTHING | {""}:
            continue
        if not (_SCIENTIFIC.fullmatch(text) or _FORMULA_ERROR.fullmatch(text)):
            with suppress(InvalidInputError):
                ids[key] = checked_id(key, text)
        if key not in ids:
            note = say("Did not keep the {label} in {place}, which is damaged: {text}.")
            notes.append(note.format(label=LABELS[key], place=place.wording, text=quoted(text)))
    return ids, notes


def _narrow(text: str) -> str:
    return unicodedata.normalize("NFKC", text[:200])


def unguarded(text: str) -> str:
    """Exports write ="007" or '007 to keep a spreadsheet from making a number of it."""
    guarded = re.fullmatch(r"=\"([^\"]*)\"|['`‘’]([\d=+@-].*)", text)
    return (guarded[1] or guarded[2] or "").strip() if guarded else text


def _username(text: str) -> str:
    if text.casefold() in _NOTHING | {""}:
        raise InvalidInputError("student-id-missing", "The student id is missing.")
    if _SCIENTIFIC.fullmatch(text):
        cause = say(
            "The student id {id} has lost digits, because a spreadsheet took it for a number. "
            "Export the list again, with that column as text."
        )
        raise InvalidInputError("student-id-rounded", cause, id=quoted(text))
    # Brightspace writes #1001.
    return checked_username(_whole(text.removeprefix("'").removeprefix("#") or text))


def _section(text: str) -> str:
    return checked_detail("section", _whole(text))


def _whole(text: str) -> str:
    """Programs that take a column for numbers write 1001.0."""
    return re.sub(r"^(\d+)\.0+$", r"\1", text)


def _name(cells: dict[str, str]) -> str:
    first, last = cells.get("first", ""), cells.get("last", "")
    joined = last + first if re.fullmatch(f"{_HAN}+", last + first) else f"{first} {last}"
    # Lists pad a name of two characters to the width of three.
    return re.sub(f"^({_HAN}) ({_HAN})$", r"\1\2", cells.get("name") or joined)


def _email(text: str) -> str:
    if text.casefold() in _NOTHING:
        return ""
    wrapped = re.fullmatch(r"[^<>]*<([^<>]*)>|mailto:(.*)", text)
    return checked_detail("email", (wrapped[1] or wrapped[2] or "") if wrapped else text)
