"""What a gradebook file tells an LMS of one grade: points, or why it has none."""

from enum import StrEnum
from typing import NamedTuple

from app.db.base import now
from app.db.models.assignments import Assignment
from app.services.grading.final_grades import Cell, Grade, Transcript
from app.services.grading.scores import total_of


class Standing(StrEnum):
    """The values are stored in frozen copies."""

    GRADED = "graded"
    # Some of its problems are excused or count elsewhere. The points keep the share of the rest.
    SCALED = "scaled"
    EXCUSED = "excused"
    DROPPED = "dropped"
    # They do not have it, or it counts in a counterpart.
    NOT_THEIRS = "not_theirs"
    # It has not opened, or is open and they have nothing that counts yet.
    TO_COME = "to_come"
    UNJUDGED = "unjudged"
    UNRELEASED = "unreleased"


EXEMPT = {Standing.EXCUSED, Standing.DROPPED, Standing.NOT_THEIRS}


class LmsGrade(NamedTuple):
    standing: Standing
    points: float | None = None


def maximum_of(assignment: Assignment) -> float:
    """What it is worth in the course's total, so that the LMS's sum is ours."""
    if assignment.weight is not None:
        return assignment.weight
    return total_of(round(each.points + each.manual_points, 2) for each in assignment.problems)


def grades_in(transcript: Transcript) -> dict[str, LmsGrade]:
    """By slug, of the assignments that the student has."""
    return {each.slug: _lms_grade(grade) for each, grade in transcript.grades.items()}


def _lms_grade(grade: Grade) -> LmsGrade:
    counted = [cell for cell in grade.cells if cell.counts]
    if not counted:
        return LmsGrade(Standing.NOT_THEIRS if grade.counts_elsewhere else Standing.EXCUSED)
    # Somebody who was shut out before the end has not earned a zero.
    has_closed = grade.member.window.closes_at < (grade.member.user.deactivated_at or now())
    exam = grade.assignment
    if grade.is_withheld or (exam.withhold_results and exam.awaits_release):
        return LmsGrade(Standing.UNRELEASED)
    computed = [cell for cell in counted if cell.override is None]
    if any(map(_may_rise, computed)):
        return LmsGrade(Standing.UNJUDGED)
    if not grade.assignment.feedback_released and any(
        cell.most_manual and _is_begun(cell) for cell in computed
    ):
        return LmsGrade(Standing.UNRELEASED)
    if not has_closed and (grade.dropped or not any(map(_is_begun, counted))):
        return LmsGrade(Standing.TO_COME)
    if grade.dropped:
        return LmsGrade(Standing.DROPPED)
    if len(counted) == len(grade.cells):
        return LmsGrade(Standing.GRADED, grade.weighted(grade.total))
    if not grade.max_total:
        return LmsGrade(Standing.EXCUSED)
    share = grade.total / grade.max_total
    return LmsGrade(Standing.SCALED, round(share * maximum_of(grade.assignment), 2))


def _is_begun(cell: Cell) -> bool:
    return bool(cell.attempt) or cell.override is not None or cell.manual_points is not None


def _may_rise(cell: Cell) -> bool:
    is_waiting = cell.tally.pending or cell.tally.judge_errors
    return bool(is_waiting) and cell.automatic < round(cell.worth, 2)
