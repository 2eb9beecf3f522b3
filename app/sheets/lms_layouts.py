"""Lays out a gradebook as the CSV importers of Canvas and Moodle read it."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from app.domain.lms_ids import CANVAS_IDS, MOODLE_IDS, Lms
from app.sheets.lms_matching import PHP_ESCAPE
from app.sheets.writing import Value, Verbatim, csv_text, write_csv

# Under these headings, the LMS would take the grades from another column, or for something else.
_RESERVED = {
    Lms.CANVAS: {"Student", "LastName", "FirstName", "Section", "Notes", *CANVAS_IDS.values()},
    Lms.MOODLE: {"Full name", "Last downloaded from this course", *MOODLE_IDS.values()},
}
# Canvas passes over a column with one of these anywhere in its heading.
_CANVAS_TOTAL = re.compile("(Current|Final|Override) (?=Score|Points|Grade|Status)")
# It reads this as its own number of an assignment.
_CANVAS_NUMBER = re.compile(r"(?<=\s)\((\d+)\)$")
# It rewrites a cell such as 1.2.3 or 1,5 as a decimal number.
_CANVAS_DECIMAL = re.compile(r"(?=.*(,|\..*\.|\.$))[0-9.,]+%?")
# Both keep 255 characters of a title, and a slug may follow.
_LONGEST_TITLE = 180


class Entry(NamedTuple):
    """One student's cell in a grade column."""

    points: float | None = None
    # Without points: whether the work is no part of their total, rather than not graded yet.
    exempt: bool = False


def grade_headings(lms: Lms, titles: Mapping[str, str]) -> dict[str, str]:
    """By slug: the title, unless the LMS would misread it. Of two alike, the first keeps it."""
    headings, taken = {}, set(_RESERVED[lms])
    for slug, title in titles.items():
        if lms is Lms.CANVAS:
            heading = _CANVAS_NUMBER.sub(r"[\1]", _CANVAS_TOTAL.sub(r"\1-", csv_text(title)))
        else:
            heading = PHP_ESCAPE.sub("/", csv_text(title))
        while heading in taken or (lms is Lms.CANVAS and _CANVAS_DECIMAL.fullmatch(heading)):
            heading = f"{heading if heading.endswith(']') else heading[:_LONGEST_TITLE]} [{slug}]"
        headings[slug] = heading
        taken.add(heading)
    return headings


def write_gradebook(
    lms: Lms,
    student_header: Sequence[str],
    maximums: Mapping[str, float],
    rows: Sequence[tuple[Sequence[str], Sequence[Entry]]],
) -> bytes:
    """`maximums` are by heading. There is no total or note: it would become an assignment."""
    table: list[list[Value]] = [[*student_header, *maximums]]
    if lms is Lms.CANVAS:
        table.append(["    Points Possible", *[""] * (len(student_header) - 1), *maximums.values()])
    table += [[*student, *(_cell(lms, each) for each in entries)] for student, entries in rows]
    return write_csv(table)


def _cell(lms: Lms, entry: Entry) -> Value:
    if entry.points is not None:
        return entry.points
    if lms is Lms.MOODLE:
        # Older versions take only this for "no grade" in a new grade item.
        return Verbatim("-")
    return "EX" if entry.exempt else None
