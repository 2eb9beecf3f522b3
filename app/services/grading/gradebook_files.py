"""Gradebooks as files, with one row for each student."""

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple, TypeVar

from app.domain.permissions import Actor, Permission
from app.domain.wording import Wording, say
from app.services.accounts.memberships import find_course
from app.services.core.context import Context
from app.services.grading import assignments, final_grades, gradebook
from app.services.grading.assignment_views import ScoreView
from app.services.grading.gradebook import AssignmentTotal, CourseRow, GradeRow, StudentRow
from app.sheets.writing import Rows, Value, write_csv, write_xlsx

Row = TypeVar("Row", bound=StudentRow)

# Headers are the JSON fields' names in every language, for programs that read the file.
STUDENT_COLUMNS = ("user", "name", "section")
EXTENDED = say("extension")
MOVED = say("changed section")
FORMER = say("{part}: of a former section")


class FileFormat(StrEnum):
    CSV = "csv"
    # For opening in a spreadsheet program, which would otherwise turn the id 007 into 7.
    EXCEL_CSV = "excel-csv"
    XLSX = "xlsx"


CSV_TYPE = "text/csv"
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class GradeFile(NamedTuple):
    name: str
    content: bytes
    media_type: str


def assignment_file(context: Context, actor: Actor, slug: str, format: FileFormat) -> GradeFile:
    """The cell of a problem that does not count for a student is empty."""
    actor.require(Permission.VIEW_GRADES)
    with context.database.read() as session:
        assignment = assignments.find_readable(session, actor, slug)
        problems = [entry.problem.slug for entry in assignment.problems]
        rows = gradebook.assignment_rows(context, session, actor, assignment, None).items
    details = [f"{each} {detail}" for each in problems for detail in ("raw score", "late days")]
    table: list[list[Value]] = [[*STUDENT_COLUMNS, *problems, "total", *details, "notes"]]
    for row in _in_order(rows):
        notes = [note for note, holds in ((EXTENDED, row.extended), (MOVED, row.moved)) if holds]
        notes += _flags({cell.problem: cell for cell in row.scores})
        if row.late_days_spent:
            notes.append(say("free late days spent: {count}", count=row.late_days_spent))
        shown = [value for cell in row.scores for value in (cell.raw_score, cell.late_days)]
        earned = [None if cell.excused or cell.counts_in else cell.score for cell in row.scores]
        table.append(_line(row, earned, shown, notes, actor))
    return _file(f"{slug}-gradebook", table, format)


def course_file(context: Context, actor: Actor, format: FileFormat) -> GradeFile:
    actor.require(Permission.VIEW_GRADES)
    with context.database.read() as session:
        course = find_course(session, actor.course)
        slugs = [assignment.slug for assignment in final_grades.by_due_time(session, course)]
        transcripts, _ = gradebook.course_transcripts(context, session, actor, course)
        rows = list(map(gradebook.course_row, transcripts))
    return file_of_rows("gradebook", slugs, rows, actor, format)


def file_of_rows(
    stem: str, slugs: Sequence[str], rows: Sequence[CourseRow], actor: Actor, format: FileFormat
) -> GradeFile:
    """A cell holds the weighted points. It is empty if the student lacks it or is excused."""
    table: list[list[Value]] = [[*STUDENT_COLUMNS, *slugs, "total", "max_total", "notes"]]
    for row in _in_order(rows):
        own = {each.assignment: each for each in row.assignments}
        totals = [
            own[slug].weighted if slug in own and not own[slug].excused else None for slug in slugs
        ]
        notes = [FORMER.format(part=slug) for slug, each in own.items() if each.moved]
        notes += [say("{part}: dropped", part=slug) for slug, each in own.items() if each.dropped]
        table.append(_line(row, totals, [row.max_total], [*notes, *_flags(own)], actor))
    return _file(stem, table, format)


def _in_order(rows: Sequence[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (row.section, row.user))


def _line(
    row: StudentRow,
    scores: Sequence[Value],
    details: Sequence[Value],
    notes: list[Wording],
    actor: Actor,
) -> list[Value]:
    notes = notes if row.active else [say("deactivated"), *notes]
    # A 0 would be imported elsewhere as a failure.
    total = None if scores and isinstance(row, GradeRow) and set(scores) == {None} else row.total
    said = " / ".join(note.in_language(actor.language) for note in notes)
    return [row.user, row.name, row.section, *scores, total, *details, said]


def _flags(parts: Mapping[str, ScoreView | AssignmentTotal]) -> Iterator[Wording]:
    for name, part in parts.items():
        if part.excused:
            yield say("{part}: excused", part=name)
        elif part.overridden:
            yield say("{part}: overridden", part=name)
        if isinstance(part, ScoreView) and part.counts_in:
            yield say("{part}: counts in {other}", part=name, other=part.counts_in)
        if part.older_revision:
            yield say("{part}: judged on an older revision", part=name)
        if part.pending:
            yield say("{part}: {count} not judged yet", part=name, count=part.pending)
        if part.judge_errors:
            yield say("{part}: {count} JE, to be rejudged", part=name, count=part.judge_errors)


def _file(stem: str, table: Rows, format: FileFormat) -> GradeFile:
    if format is FileFormat.XLSX:
        return GradeFile(f"{stem}.xlsx", write_xlsx(table, "Gradebook"), XLSX_TYPE)
    content = write_csv(table, guard_numbers=format is FileFormat.EXCEL_CSV)
    return GradeFile(f"{stem}.csv", content, CSV_TYPE)
