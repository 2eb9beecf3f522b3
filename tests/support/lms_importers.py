"""Reads a gradebook file by the rules of Canvas's and Moodle's importers.

The rules are those of lib/gradebook_importer.rb and grade/import/csv/classes/load_data.php.
"""

import csv
import io
import re
from dataclasses import dataclass, field

TOTALS = [f"{a} {b}" for a in ("Current", "Final") for b in ("Score", "Points", "Grade")]
TOTALS += ["Override Score", "Override Grade", "Override Status"]


@dataclass
class Imported:
    # By the assignment's title, and by the LMS's name of a student. None is no grade.
    grades: dict[str, dict[str, object]] = field(default_factory=dict)
    maximums: dict[str, float] = field(default_factory=dict)
    # The rows that Canvas would ask about.
    strangers: list[str] = field(default_factory=list)


def into_canvas(content, students, numbered=None):
    """`students` maps names to their `id`, `sis` and `login`; `numbered` ids to titles."""
    # Canvas keeps a BOM, and only looks for words inside the first two headings.
    header, *rows = ([_as_canvas_reads(cell) for cell in row] for row in _rows(content, "utf-8"))
    assert len(header) > 3 and "Student" in header[0] and "ID" in header[1]
    assert header[2:4] == ["SIS User ID", "SIS Login ID"]
    section = 4
    for optional in ("Integration ID", "Root Account"):
        section += header[section] == optional
    assert "Section" in header[section]
    assert "Notes" not in header, "It is the name of Canvas's own column of notes."
    columns = {}
    for heading in header[section + 1 :]:
        if not any(total in heading for total in TOTALS):
            title = heading
            if with_id := re.fullmatch(r"(.*)\s\((\d+)\)", heading):
                title = (numbered or {}).get(int(with_id[2]), with_id[1])
            columns[title] = header.index(heading)
    result = Imported({title: {} for title in columns})
    for row in rows:
        if "Points Possible" in row[0]:
            result.maximums = {title: float(row[at]) for title, at in columns.items()}
        elif name := _canvas_student(row, students):
            for title, at in columns.items():
                assert name not in result.grades[title], "Two rows are for one student."
                result.grades[title][name] = row[at] if row[at] == "EX" else _number(row[at], "")
        else:
            result.strangers.append(row[0])
    return result


def into_moodle(content, students, column, by):
    """The user maps `column` to the field `by`, and the columns after the name to grade items."""
    assert not re.search(rb'\\("|,|\r)', content), "PHP would take it for an escape."
    header, *rows = _rows(content, "utf-8-sig")
    assert "Last downloaded from this course" not in header
    items = range(header.index("Full name") + 1, len(header))
    result = Imported({header[at]: {} for at in items})
    for row in rows:
        wanted = row[header.index(column)].strip()
        # A user who is missing, or found twice, stops the whole import.
        [name] = [name for name, ids in students.items() if wanted and ids.get(by) == wanted]
        for at in items:
            assert name not in result.grades[header[at]], "Two rows are for one student."
            result.grades[header[at]][name] = _number(row[at], "-")
    return result


def _rows(content, encoding):
    rows = list(csv.reader(io.StringIO(content.decode(encoding)), strict=True))
    assert len({len(row) for row in rows}) == 1
    return rows


def _as_canvas_reads(cell):
    """In what looks like a number, the last mark is the decimal point, and the others go."""
    if not re.fullmatch(r"-?[0-9.,]+%?", cell):
        return cell
    *whole, last = re.split("[.,]", cell)
    return f"{''.join(whole)}.{last}" if whole else last


def _canvas_student(row, students):
    for key, cell in zip(("id", "sis", "login"), row[1:4], strict=True):
        for name, ids in students.items():
            if cell and ids.get(key) == cell:
                return name
    return row[0] if row[0] in students else None


def _number(cell, no_grade):
    assert cell == no_grade or re.fullmatch(r"\d+(\.\d\d?)?", cell), cell
    return None if cell == no_grade else float(cell)
