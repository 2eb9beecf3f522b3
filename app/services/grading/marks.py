"""A grader's decisions: overrides, excusals and manual points. All of them survive rejudges."""

from typing import Annotated

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from app.db.base import MAX_ID
from app.db.models import Submission
from app.db.models.assignments import Assignment, AssignmentProblem
from app.db.models.marks import Excusal, Mark
from app.domain.errors import ConflictError, InvalidInputError, NotFoundError
from app.domain.permissions import Actor, Permission
from app.domain.text import quoted
from app.domain.wording import say
from app.services.core.context import Context
from app.services.core.names import one_line
from app.services.core.versions import VERSION_HELP, require_unchanged
from app.services.courses import enrolment
from app.services.courses.enrolment import Student
from app.services.grading import assignments, final_grades, gradebook
from app.services.grading.assignment_editing import record
from app.services.grading.assignment_views import Amount, ScoreView
from app.services.grading.gradebook import GradeRow

Reason = Annotated[
    str, Field(max_length=500, description="Only staff read it.", examples=["Regraded."])
]


class Override(BaseModel, extra="forbid"):
    """Either `points` or `excused`."""

    points: Amount | None = Field(
        default=None, description="Takes the place of the computed score.", examples=[80]
    )
    excused: bool = Field(default=False, description="Leaves the problem out of their total.")
    reason: Reason
    version: str | None = Field(default=None, description=VERSION_HELP)


class ManualPoints(BaseModel, extra="forbid"):
    points: Amount | None = Field(description="Null gives none, but still marks it as graded.")
    submission_id: int | None = Field(
        default=None,
        ge=1,
        le=MAX_ID,
        description="The one that was read. By default the one that counts.",
    )
    version: str | None = Field(default=None, description=VERSION_HELP)


class NewExcusal(BaseModel, extra="forbid"):
    reason: Reason


def get_row(context: Context, actor: Actor, slug: str, username: str) -> GradeRow:
    actor.require(Permission.VIEW_GRADES)
    with context.database.read() as session:
        assignment = assignments.find_readable(session, actor, slug)
        return _row(
            context, session, assignment, member_named(session, actor, assignment, username)
        )


def put_override(
    context: Context, actor: Actor, slug: str, username: str, problem: str, given: Override
) -> ScoreView:
    actor.require(Permission.GRADE)
    with context.database.write() as session:
        assignment, student, entry = _locate(session, actor, slug, username, problem)
        mark = mark_of(session, entry, student, given.version)
        override(session, actor, assignment, entry, mark, given)
        return _cell(context, session, assignment, student, entry)


def remove_override(
    context: Context,
    actor: Actor,
    slug: str,
    username: str,
    problem: str,
    version: str | None = None,
) -> None:
    """The computed score holds again. Manual points stay."""
    actor.require(Permission.GRADE)
    with context.database.write() as session:
        assignment, student, entry = _locate(session, actor, slug, username, problem)
        mark = mark_of(session, entry, student, version)
        if (before := _decision(mark)) is None:
            cause = say("{name} has no override for {problem}.")
            raise NotFoundError(
                "no-override", cause, name=student.username, problem=entry.problem.slug
            )
        mark.override, mark.excused, mark.reason = None, False, ""
        record(
            session,
            actor,
            "grade.restored",
            assignment,
            before,
            None,
            user_id=student.id,
            problem=entry.problem.slug,
        )


def put_manual_points(
    context: Context, actor: Actor, slug: str, username: str, problem: str, given: ManualPoints
) -> ScoreView:
    """Also takes the submission out of the grading queue."""
    actor.require(Permission.GRADE)
    with context.database.write() as session:
        assignment, student, entry = _locate(session, actor, slug, username, problem)
        counted = _cell(context, session, assignment, student, entry).submission_id
        if given.submission_id:
            read = session.get(Submission, given.submission_id)
            if not read or (read.user_id, read.problem_id) != (student.id, entry.problem_id):
                cause = say("Submission {id} is not one of {name} to {problem}.")
                raise InvalidInputError(
                    "no-submission",
                    cause,
                    id=given.submission_id,
                    name=student.username,
                    problem=entry.problem.slug,
                )
        mark = mark_of(session, entry, student, given.version)
        give_points(session, actor, assignment, entry, mark, given.points)
        mark.graded_submission_id = given.submission_id or counted
        return _cell(context, session, assignment, student, entry)


def excuse(
    context: Context, actor: Actor, slug: str, username: str, given: NewExcusal | None
) -> None:
    """Excuses a student from the whole assignment. None takes that back."""
    actor.require(Permission.GRADE)
    with context.database.write() as session:
        assignment = assignments.find_readable(session, actor, slug, to_change=True)
        student = member_named(session, actor, assignment, username)
        earlier = session.get(Excusal, (assignment.id, student.id))
        reason = _reason(given.reason) if given else ""
        if given:
            session.merge(Excusal(assignment_id=assignment.id, user_id=student.id, reason=reason))
        elif earlier:
            session.delete(earlier)
        else:
            cause = say("{name} is not excused from {slug}.")
            raise NotFoundError("no-override", cause, name=student.username, slug=assignment.slug)
        before, after = ({"excused": each is not None} for each in (earlier, given))
        action = "grade.excused" if given else "grade.restored"
        record(session, actor, action, assignment, before, after, user_id=student.id, reason=reason)


def member_named(session: Session, actor: Actor, assignment: Assignment, username: str) -> Student:
    student = enrolment.student_named(session, actor, assignment.course_id, username)
    if not enrolment.members_among(session, assignment, [student]):
        cause = say("{name} does not have the assignment {slug}. An extension gives it to them.")
        raise ConflictError("not-assigned", cause, name=student.username, slug=assignment.slug)
    return student


def entry_named(assignment: Assignment, problem: str) -> AssignmentProblem:
    for entry in assignment.problems:
        if entry.problem.slug == problem:
            return entry
    cause = say("The assignment {slug} does not have {problem}.")
    raise NotFoundError("no-problem", cause, slug=assignment.slug, problem=quoted(problem))


def mark_of(
    session: Session, entry: AssignmentProblem, student: Student, version: str | None
) -> Mark:
    """The stored one, or a new and empty one."""
    key = {
        "assignment_id": entry.assignment_id,
        "user_id": student.id,
        "problem_id": entry.problem_id,
    }
    mark = session.get(Mark, key)
    require_unchanged(version, final_grades.mark_version(mark))
    if mark is None:
        session.add(mark := Mark(**key, excused=False, reason=""))
    return mark


def override(
    session: Session,
    actor: Actor,
    assignment: Assignment,
    entry: AssignmentProblem,
    mark: Mark,
    given: Override,
) -> None:
    if given.excused == (given.points is not None):
        raise InvalidInputError("field-invalid", "Give either points, or excuse the student.")
    _require_at_most(given.points, round(entry.points + entry.manual_points, 2), entry)
    if session.get(Excusal, (assignment.id, mark.user_id)):
        raise ConflictError(
            "excused", "The student is excused from the whole assignment. Take that back first."
        )
    before, reason = _decision(mark), _reason(given.reason)
    is_new_reason = reason != mark.reason
    mark.override, mark.excused, mark.reason = given.points, given.excused, reason
    if is_new_reason or before != _decision(mark):
        action = "grade.excused" if given.excused else "grade.overridden"
        record(
            session,
            actor,
            action,
            assignment,
            before,
            _decision(mark),
            user_id=mark.user_id,
            problem=entry.problem.slug,
            reason=reason,
        )


def give_points(
    session: Session,
    actor: Actor,
    assignment: Assignment,
    entry: AssignmentProblem,
    mark: Mark,
    points: float | None,
) -> None:
    if points and not entry.manual_points:
        cause = say("{problem} has no manual points. Give it some in the assignment's settings.")
        raise InvalidInputError("points-too-high", cause, problem=entry.problem.slug)
    _require_at_most(points, entry.manual_points, entry)
    before, after = ({"manual_points": each} for each in (mark.manual_points, points))
    mark.manual_points = points
    record(
        session,
        actor,
        "grade.marked",
        assignment,
        before,
        after,
        user_id=mark.user_id,
        problem=entry.problem.slug,
    )


def _require_at_most(points: float | None, most: float, entry: AssignmentProblem) -> None:
    if points is not None and points > most:
        cause = say("{points:g} is more than the {most:g} points that {problem} can get here.")
        raise InvalidInputError(
            "points-too-high", cause, points=points, most=most, problem=entry.problem.slug
        )


def _reason(text: str) -> str:
    if not (reason := one_line(text)):
        raise InvalidInputError(
            "field-missing", "Give a reason, for whoever reads the grade later."
        )
    return reason


def _decision(mark: Mark) -> dict[str, object] | None:
    if mark.excused:
        return {"excused": True}
    return None if mark.override is None else {"points": mark.override}


def _locate(
    session: Session, actor: Actor, slug: str, username: str, problem: str
) -> tuple[Assignment, Student, AssignmentProblem]:
    assignment = assignments.find_readable(session, actor, slug, to_change=True)
    return (
        assignment,
        member_named(session, actor, assignment, username),
        entry_named(assignment, problem),
    )


def _row(context: Context, session: Session, assignment: Assignment, student: Student) -> GradeRow:
    grade = final_grades.grade_of(context, session, assignment, student)
    assert grade
    return gradebook.grade_row(grade)


def _cell(
    context: Context,
    session: Session,
    assignment: Assignment,
    student: Student,
    entry: AssignmentProblem,
) -> ScoreView:
    return _row(context, session, assignment, student).scores[assignment.problems.index(entry)]
