"""Gradebooks as files that Canvas and Moodle import, and what to know before importing one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.models import User
from app.db.models.assignments import Assignment
from app.db.models.courses import Course, Membership
from app.domain.errors import ConflictError, InvalidInputError
from app.domain.lms_ids import Lms, LmsMatch
from app.domain.permissions import Actor, Permission
from app.domain.text import shown
from app.domain.wording import Wording, say
from app.files.names import listing
from app.services.accounts.memberships import AND, find_course
from app.services.core.context import Context
from app.services.courses import enrolment
from app.services.grading import assignments, final_grades, lms_grades, snapshots
from app.services.grading.gradebook_files import CSV_TYPE, GradeFile
from app.services.grading.lms_grades import EXEMPT, LmsGrade, Standing
from app.sheets import lms_layouts, lms_matching
from app.sheets.lms_layouts import Entry
from app.sheets.lms_matching import Matching, Person

MAX_NAMES_IN_NOTE = 10
NOT_THEIRS = LmsGrade(Standing.NOT_THEIRS)
MATCHERS = {Lms.CANVAS: lms_matching.for_canvas, Lms.MOODLE: lms_matching.for_moodle}
NOTES = {
    Standing.UNJUDGED: say("No grade until their submissions are judged or rejudged: {names}."),
    Standing.MAY_RISE: say("May rise once their submissions are judged or rejudged: {names}."),
    Standing.UNRELEASED: say("No grade until the results or manual points are released: {names}."),
    Standing.TO_COME: say("No grade yet, as it has not closed for them: {names}."),
    Standing.SCALED: say("Scaled up from the problems that count for them: {names}."),
    Standing.EXCUSED: say("Excused: {names}."),
    Standing.DROPPED: say("Dropped, and written as if excused: {names}."),
}


@dataclass(frozen=True)
class Export:
    """Of the course, unless an assignment or a frozen copy is named."""

    lms: Lms
    match: LmsMatch | None = None
    assignment: str | None = None
    snapshot: int | None = None


class LmsColumn(BaseModel):
    assignment: str
    title: str
    heading: str = Field(description="The title, unless the LMS would misread it.")
    maximum: float
    notes: list[str] = Field(description="Who has no grade in it, or a scaled one, and why.")


class LmsPreview(BaseModel):
    students: int = Field(description="How many the file has.")
    match: LmsMatch = Field(
        description="Moodle's first column, or what stands in for Canvas's login."
    )
    left_out: list[str] = Field(description="Those without an id that is theirs alone.")
    assumed: list[str] = Field(description="Those whose user name or email stands in for an id.")
    columns: list[LmsColumn]


class _Column(NamedTuple):
    title: str
    maximum: float


class _Row(NamedTuple):
    section: str
    grades: Mapping[str, LmsGrade]


class _Book(NamedTuple):
    stem: str
    # By slug, and by user id.
    columns: dict[str, _Column]
    rows: dict[int, _Row]


class _Sheet(NamedTuple):
    book: _Book
    headings: dict[str, str]
    matching: Matching
    # By user name, in the file's order.
    rows: dict[str, _Row]
    left_out: list[str]


def file(context: Context, actor: Actor, export: Export) -> GradeFile:
    book, headings, matching, rows, _ = _sheet(context, actor, export)
    maximums = {headings[slug]: column.maximum for slug, column in book.columns.items()}
    lines = [
        (matching.cells[user], [_entry(row.grades.get(slug, NOT_THEIRS)) for slug in book.columns])
        for user, row in rows.items()
    ]
    content = lms_layouts.write_gradebook(export.lms, matching.header, maximums, lines)
    return GradeFile(f"{book.stem}-{export.lms}.csv", content, CSV_TYPE)


def preview(context: Context, actor: Actor, export: Export) -> LmsPreview:
    book, headings, matching, rows, left_out = _sheet(context, actor, export)
    return LmsPreview(
        students=len(rows),
        match=matching.match,
        left_out=left_out,
        assumed=[user for user in rows if user in matching.assumed],
        columns=[
            LmsColumn(
                assignment=slug,
                heading=headings[slug],
                notes=shown(_notes(slug, rows), actor.language),
                **column._asdict(),
            )
            for slug, column in book.columns.items()
        ],
    )


def _sheet(context: Context, actor: Actor, export: Export) -> _Sheet:
    actor.require(Permission.VIEW_GRADES)
    if export.assignment is not None and export.snapshot is not None:
        raise InvalidInputError("field-invalid", "Give `assignment` or `snapshot`, not both.")
    with context.database.read() as session:
        course = find_course(session, actor.course)
        if export.snapshot is None:
            book = _present(context, session, actor, course, export.assignment)
        else:
            book = _frozen(session, actor, export.snapshot)
        # Of the whole course and oldest first, so that every file heads an assignment alike.
        oldest_first = sorted(final_grades.by_due_time(session, course), key=lambda each: each.id)
        titles = {each.slug: each.title for each in oldest_first}
        for slug, column in book.columns.items():
            titles.setdefault(slug, column.title)
        people, nameless = _people(session, course, book)
    # Among all students, as one outside this file may have the same id or name.
    named = [each for user_id, each in people.items() if user_id not in nameless]
    matching = MATCHERS[export.lms](named, export.match)
    ordered = sorted(book.rows, key=lambda each: (people[each].section, people[each].username))
    rows = {people[each].username: book.rows[each] for each in ordered}
    return _Sheet(
        book,
        lms_layouts.grade_headings(export.lms, titles),
        matching,
        rows={user: row for user, row in rows.items() if user in matching.cells},
        left_out=[user for user in rows if user not in matching.cells],
    )


def _present(
    context: Context, session: Session, actor: Actor, course: Course, slug: str | None
) -> _Book:
    wanted: Sequence[Assignment] = (
        final_grades.by_due_time(session, course)
        if slug is None
        else [assignments.find_readable(session, actor, slug)]
    )
    students = enrolment.students_in_reach(session, actor, course.id)
    grades = lms_grades.grades_of(context, session, course, students)
    rows = {
        each.id: _Row(AND.join(each.sections), grades[each.id])
        for each in students
        if each.active or grades[each.id]
    }
    if slug is not None:
        # The others may have their own section's grades in the same column of the LMS.
        rows = {
            key: row for key, row in rows.items() if row.grades.get(slug, NOT_THEIRS) != NOT_THEIRS
        }
    columns = {each.slug: _Column(each.title, lms_grades.maximum_of(each)) for each in wanted}
    return _Book(slug or "gradebook", columns, rows)


def _frozen(session: Session, actor: Actor, snapshot_id: int) -> _Book:
    snapshot = snapshots.find(session, actor, snapshot_id)
    if snapshot.lms_columns is None:
        raise ConflictError(
            "snapshot-too-old",
            "This copy was frozen by an earlier version, which did not keep what an LMS needs. "
            "Download the present gradebook, or freeze a new copy.",
        )
    rows = {
        row.user_id: _Row(
            row.grades["section"],
            {
                slug: LmsGrade(Standing(standing), points)
                for slug, (standing, points) in row.grades["lms_grades"].items()
            },
        )
        for row in snapshots.rows_of(session, snapshot)
    }
    columns = {slug: _Column(*snapshot.lms_columns[slug]) for slug in snapshot.assignments}
    return _Book(f"gradebook-{snapshot.created_at:%Y-%m-%d}", columns, rows)


def _people(session: Session, course: Course, book: _Book) -> tuple[dict[int, Person], set[int]]:
    """The course's students and the book's, by user id, and which of them are anonymised."""
    wanted = {each.id for each in enrolment.students_of(session, course.id)} | book.rows.keys()
    people, nameless = {}, set()
    members = select(Membership, User).join(User).where(Membership.course_id == course.id)
    for member, user in session.execute(members):
        if user.id in wanted:
            section = book.rows[user.id].section if user.id in book.rows else ""
            ids = member.lms_ids or {}
            people[user.id] = Person(user.username, user.name, user.email, section, ids)
            if member.anonymised:
                nameless.add(user.id)
    return people, nameless


def _entry(grade: LmsGrade) -> Entry:
    return Entry(grade.points, exempt=grade.standing in EXEMPT)


def _notes(slug: str, rows: Mapping[str, _Row]) -> Iterator[Wording]:
    standings = {user: row.grades.get(slug, NOT_THEIRS).standing for user, row in rows.items()}
    for standing, note in NOTES.items():
        if users := [user for user, own in standings.items() if own is standing]:
            yield note.format(names=listing(users, MAX_NAMES_IN_NOTE))
