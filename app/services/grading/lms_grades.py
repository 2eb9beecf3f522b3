"""What an LMS is told of a grade, by a file or by LTI: points, or why it has none."""

from collections.abc import Collection, Sequence
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models.assignments import Assignment
from app.db.models.courses import Course
from app.services.core.context import Context
from app.services.courses.enrolment import Student
from app.services.grading import final_grades
from app.services.grading.final_grades import Cell, Grade, Transcript
from app.services.grading.scores import total_of


class Standing(StrEnum):
    """The values are stored in frozen copies."""

    GRADED = "graded"
    # It has points, which a submission without a verdict may yet raise.
    MAY_RISE = "may_rise"
    # Some of its problems are excused or count elsewhere. The points keep the share of the rest.
    SCALED = "scaled"
    EXCUSED = "excused"
    DROPPED = "dropped"
    # They do not have it, or it counts in a counterpart.
    NOT_THEIRS = "not_theirs"
    # It has not opened, or is open and they have nothing that counts yet.
    TO_COME = "to_come"
    # All that they sent still waits, or the judge has failed on it.
    UNJUDGED = "unjudged"
    UNRELEASED = "unreleased"
    NO_POINTS = "no_points"


EXEMPT = {Standing.EXCUSED, Standing.DROPPED, Standing.NOT_THEIRS}


class LmsGrade(NamedTuple):
    standing: Standing
    # Out of `maximum_of` the assignment.
    points: float | None = None


def maximum_of(assignment: Assignment) -> float:
    """What it is worth in the course's total, so that the LMS's sum is ours."""
    if assignment.weight is not None:
        return assignment.weight
    return total_of(round(each.points + each.manual_points, 2) for each in assignment.problems)


def transcripts_of(
    context: Context,
    session: Session,
    course: Course,
    students: Sequence[Student],
    only: Collection[Assignment] | None = None,
) -> dict[int, Transcript]:
    """By user id, for `grade_of`. Students read the LMS, so it gets no more than they may see."""
    # Any other assignment may decide whether these are dropped.
    needed = None if course.drop_lowest else only
    return final_grades.grades_of(context, session, course, students, needed, as_student=True)


def grades_of(
    context: Context, session: Session, course: Course, students: Sequence[Student]
) -> dict[int, dict[str, LmsGrade]]:
    """By user id, and by the slug of each assignment that the student has."""
    return {
        user_id: {each.slug: grade_of(grade) for each, grade in transcript.grades.items()}
        for user_id, transcript in transcripts_of(context, session, course, students).items()
    }


def grade_of(grade: Grade | None) -> LmsGrade:
    if grade is None or grade.counts_elsewhere:
        return LmsGrade(Standing.NOT_THEIRS)
    if lacking := _why_none(grade):
        return LmsGrade(lacking)
    counted = [cell for cell in grade.cells if cell.counts]
    standing, points = Standing.GRADED, grade.weighted(grade.total)
    if len(counted) < len(grade.cells):
        share = grade.total / grade.max_total
        standing, points = Standing.SCALED, round(share * maximum_of(grade.assignment), 2)
    return LmsGrade(Standing.MAY_RISE if any(map(_may_rise, counted)) else standing, points)


def _why_none(grade: Grade) -> Standing | None:
    assignment, window = grade.assignment, grade.member.window
    counted = [cell for cell in grade.cells if cell.counts]
    if not counted:
        return Standing.EXCUSED
    if now() < window.opens_at:
        return Standing.TO_COME
    if grade.is_withheld:
        return Standing.UNRELEASED
    if not maximum_of(assignment) or not grade.max_total:
        return Standing.EXCUSED if len(counted) < len(grade.cells) else Standing.NO_POINTS
    begun = [cell for cell in counted if _is_begun(cell)]
    if not begun and any(map(_may_rise, counted)):
        return Standing.UNJUDGED
    if not assignment.feedback_released and any(
        cell.most_manual and cell.override is None for cell in begun
    ):
        return Standing.UNRELEASED
    # Somebody who was shut out before the end has not earned a zero.
    has_closed = window.closes_at < (grade.member.user.deactivated_at or now())
    if not has_closed and (grade.dropped or not begun):
        return Standing.TO_COME
    return Standing.DROPPED if grade.dropped else None


def _is_begun(cell: Cell) -> bool:
    is_marked = cell.mark is not None and cell.mark.manual_points is not None
    return bool(cell.attempt) or cell.override is not None or is_marked


def _may_rise(cell: Cell) -> bool:
    is_waiting = cell.tally.pending or cell.tally.judge_errors
    return bool(is_waiting) and cell.override is None and cell.automatic < round(cell.worth, 2)
