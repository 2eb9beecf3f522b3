"""Imports overrides and manual points from a sheet: all of its rows, or none."""

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.models.assignments import Assignment
from app.db.models.marks import Mark
from app.domain.errors import GridjudgeError, InvalidInputError
from app.domain.people import username_key
from app.domain.permissions import Actor, Permission
from app.domain.text import quoted
from app.domain.wording import say
from app.files.uploads import Upload
from app.services.core.context import Context
from app.services.core.names import one_line
from app.services.core.versions import require_unchanged, version_of
from app.services.courses import enrolment
from app.services.courses.enrolment import Student
from app.services.courses.roster import RosterError
from app.services.grading import assignments, final_grades, marks
from app.services.grading.final_grades import Cell
from app.services.grading.marks import Override
from app.sheets import grade_sheets
from app.sheets.grade_sheets import GradeLine
from app.sheets.students import Fault, Place

MAX_ROWS = 5_000
LONGEST_REASON = 500

# A user name and a problem's slug.
Key = tuple[str, str]


class ImportedGrade(BaseModel):
    row: int
    user: str
    problem: str
    before: float | None = Field(description="The final score. Null if excused.")
    after: float | None
    overrides: bool = Field(description="False if the row gives only manual points.")


class GradeImport(BaseModel):
    dry_run: bool
    skipped: int = Field(description="Rows with no points in them.")
    items: list[ImportedGrade]
    version: str = Field(
        description="Of the marks that these rows replace. Send it with the import."
    )


def import_grades(
    context: Context,
    actor: Actor,
    slug: str,
    upload: Upload,
    *,
    dry_run: bool,
    reason: str = "",
    version: str | None = None,
) -> GradeImport:
    """`reason` is for the overrides whose row gives none."""
    actor.require(Permission.GRADE)
    file_name = one_line(upload.name[:200]) or say("The file").in_language(actor.language)
    read = grade_sheets.read_grades(upload.data, file_name, upload.decoding)
    lines = [line for line in read if line.points or line.manual_points]
    if not 0 < len(lines) <= MAX_ROWS:
        cause = say("{file} must have points in 1 to {limit:,} rows.")
        raise InvalidInputError("row-count", cause, file=file_name, limit=MAX_ROWS)
    with context.database.write() as session:
        assignment = assignments.find_readable(session, actor, slug, to_change=True)
        reach = enrolment.students_in_reach(session, actor, assignment.course_id)
        members = [each.user for each in enrolment.members_among(session, assignment, reach)]
        sheet = _Sheet(session, actor, assignment, members, reason)
        old_scores = _scores(_cells(context, session, assignment, members))
        faults = []
        for line in lines:
            try:
                with session.no_autoflush:
                    sheet.apply(line)
            except GridjudgeError as error:
                faults.append(Fault(Place(line.row), error.code, error.message))
        if faults:
            raise RosterError("grade-faults", file=file_name, faults=faults)
        require_unchanged(version, replaced := version_of(sheet.replaced))
        cells = _cells(context, session, assignment, members)
        new_scores = _scores(cells)
        for key, mark in sheet.graded.items():
            mark.graded_submission_id = attempt.id if (attempt := cells[key].attempt) else None
        if dry_run:
            session.rollback()
    overriding = {line.row for line in lines if line.points}
    items = [
        ImportedGrade(
            row=row,
            user=key[0],
            problem=key[1],
            before=old_scores[key],
            after=new_scores[key],
            overrides=row in overriding,
        )
        for key, row in sheet.rows.items()
    ]
    return GradeImport(
        dry_run=dry_run, skipped=len(read) - len(lines), items=items, version=replaced
    )


class _Sheet:
    def __init__(
        self,
        session: Session,
        actor: Actor,
        assignment: Assignment,
        members: list[Student],
        reason: str,
    ) -> None:
        self.session, self.actor, self.assignment, self.reason = session, actor, assignment, reason
        self.members = {username_key(each.username): each for each in members}
        stored = session.scalars(select(Mark).filter_by(assignment_id=assignment.id))
        self.marks = {(each.user_id, each.problem_id): each for each in stored}
        self.rows: dict[Key, int] = {}
        self.graded: dict[Key, Mark] = {}
        # The version of each mark before its row.
        self.replaced: list[str] = []

    def apply(self, line: GradeLine) -> None:
        assignment = self.assignment
        if line.overflows:
            raise InvalidInputError(
                "row-misaligned",
                "The row has more cells than the header. Put quotation marks around a cell that "
                "holds the separator.",
            )
        if line.points and line.manual_points:
            raise InvalidInputError(
                "row-ambiguous",
                "The row has both, but points would override its manual points. Keep one.",
            )
        if (student := self.members.get(username_key(line.user))) is None:
            cause = say("{name} is not one of your students with this assignment.")
            raise InvalidInputError("no-user", cause, name=quoted(line.user))
        is_implied = not line.problem and len(assignment.problems) == 1
        entry = (
            assignment.problems[0] if is_implied else marks.entry_named(assignment, line.problem)
        )
        if (
            first := self.rows.setdefault((student.username, entry.problem.slug), line.row)
        ) != line.row:
            raise InvalidInputError(
                "row-repeated", "This student and problem are also in row {row}.", row=first
            )
        mark = self.marks.get((student.id, entry.problem_id))
        self.replaced.append(final_grades.mark_version(mark))
        if mark is None:
            mark = Mark(
                assignment_id=assignment.id,
                user_id=student.id,
                problem_id=entry.problem_id,
                excused=False,
                reason="",
            )
            self.session.add(mark)
        if line.manual_points:
            self.graded[student.username, entry.problem.slug] = mark
            marks.give_points(
                self.session,
                self.actor,
                assignment,
                entry,
                mark,
                grade_sheets.number_in(line.manual_points),
            )
        if line.points:
            excused, reason = (
                line.points.casefold() in grade_sheets.EXCUSED,
                line.reason or self.reason,
            )
            if len(reason) > LONGEST_REASON:
                raise InvalidInputError(
                    "too-long", "A reason has at most {limit} characters.", limit=LONGEST_REASON
                )
            given = Override(
                points=None if excused else grade_sheets.number_in(line.points),
                excused=excused,
                reason=reason,
            )
            marks.override(self.session, self.actor, assignment, entry, mark, given)


def _cells(
    context: Context, session: Session, assignment: Assignment, members: list[Student]
) -> dict[Key, Cell]:
    transcripts = final_grades.grades_of(context, session, assignment.course, members, [assignment])
    return {
        (each.student.username, cell.slug): cell
        for each in transcripts.values()
        for cell in each.grades[assignment].cells
    }


def _scores(cells: dict[Key, Cell]) -> dict[Key, float | None]:
    return {key: None if cell.excused else cell.earned for key, cell in cells.items()}
