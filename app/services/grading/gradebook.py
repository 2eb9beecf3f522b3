"""Every student's grades, for one assignment or for the whole course, and a student's own."""

from collections.abc import Sequence
from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models.assignments import Assignment
from app.db.models.courses import Course
from app.domain.errors import NotFoundError
from app.domain.permissions import Actor, Permission
from app.services.accounts.memberships import AND, find_course
from app.services.core.context import Context
from app.services.core.paging import Page, PageRequest
from app.services.courses import enrolment
from app.services.courses.enrolment import Student
from app.services.grading import assignments, final_grades
from app.services.grading.assignment_views import Maximum, ScoreView
from app.services.grading.final_grades import Grade, Transcript
from app.services.grading.scores import total_of


class StudentRow(BaseModel):
    user: str = Field(examples=["student1"])
    name: str = Field(examples=["Student 01"])
    section: str = Field(description='`sections`, joined by " and ".')
    sections: list[str] = Field(description="Where they are now.")
    active: bool
    total: float = Field(description="The final grade, in points.", examples=[190])
    max_total: Maximum


class GradeRow(StudentRow):
    due_at: datetime = Field(description="The student's own.")
    closes_at: datetime = Field(description="The student's own.")
    extended: bool
    moved: bool = Field(description="Has left the assignment's sections since submitting.")
    excused: bool = Field(description="From the whole assignment.")
    late_days_spent: int
    scores: list[ScoreView] = Field(description="In the order of the assignment's problems.")


class AssignmentTotal(BaseModel):
    assignment: str = Field(examples=["week-3"])
    title: str
    category: str
    total: float
    max_total: Maximum
    weighted: float = Field(description="What it adds to the course's total, unless dropped.")
    max_weighted: float
    opened: bool
    withheld: bool = Field(default=False, description="From the student, until its release.")
    dropped: bool
    excused: bool = Field(description="From all of its problems.")
    overridden: bool = Field(description="Whether any of its scores is.")
    late_days_spent: int
    moved: bool = Field(description="Has left its sections since submitting.")
    older_revision: bool = Field(description="Whether any of its scores is flagged so.")
    pending: int
    judge_errors: int


class CourseRow(StudentRow):
    total_so_far: float = Field(description="Of the assignments that have opened.")
    max_so_far: float
    late_days_left: int
    assignments: list[AssignmentTotal] = Field(description="Those that they have, by due time.")


def assignment_page(
    context: Context, actor: Actor, slug: str, page: PageRequest | None = None
) -> Page[GradeRow]:
    """Without `page`, all rows."""
    actor.require(Permission.VIEW_GRADES)
    with context.database.read() as session:
        return assignment_rows(
            context, session, actor, assignments.find_readable(session, actor, slug), page
        )


def course_page(context: Context, actor: Actor, page: PageRequest | None = None) -> Page[CourseRow]:
    """Without `page`, all rows."""
    actor.require(Permission.VIEW_GRADES)
    with context.database.read() as session:
        transcripts, cursor = course_transcripts(
            context, session, actor, find_course(session, actor.course), page
        )
        return Page(
            items=list(map(course_row, transcripts)), next=cursor, notes=page.notes if page else []
        )


def own_row(context: Context, actor: Actor) -> CourseRow:
    """The caller's own total in the course, and how it is made up."""
    actor.restrictions.require_unlocked()
    with context.database.read() as session:
        course = find_course(session, actor.course)
        if not (own := enrolment.students_of(session, course.id, [actor.id])):
            raise NotFoundError(
                "not-a-student", "You are not a student of this course, so you have no grades."
            )
        return course_row(
            final_grades.grades_of(context, session, course, own, as_student=True)[actor.id]
        )


def assignment_grades(
    context: Context, session: Session, assignment: Assignment, students: Sequence[Student]
) -> list[Grade]:
    """Of its members, but for those who have moved away and whose work counts in a counterpart."""
    transcripts = final_grades.grades_of(
        context, session, assignment.course, students, [assignment]
    )
    grades = (each.grades.get(assignment) for each in transcripts.values())
    return [
        grade for grade in grades if grade and not (grade.member.moved and grade.counts_elsewhere)
    ]


def assignment_rows(
    context: Context,
    session: Session,
    actor: Actor,
    assignment: Assignment,
    page: PageRequest | None,
) -> Page[GradeRow]:
    students = enrolment.students_in_reach(session, actor, assignment.course_id)
    members = [member.user for member in enrolment.members_among(session, assignment, students)]
    shown, cursor = _one_page(members, page)
    rows = [grade_row(grade) for grade in assignment_grades(context, session, assignment, shown)]
    return Page(items=rows, next=cursor, notes=page.notes if page else [])


def course_transcripts(
    context: Context,
    session: Session,
    actor: Actor,
    course: Course,
    page: PageRequest | None = None,
) -> tuple[list[Transcript], str | None]:
    """Of the active students and of others who have an assignment, with the next page's cursor."""
    students = enrolment.students_in_reach(session, actor, course.id)
    inactive = [each for each in students if not each.active]
    assigned = {
        member.user.id
        for assignment in (final_grades.by_due_time(session, course) if inactive else ())
        for member in enrolment.members_among(session, assignment, inactive)
    }
    shown, cursor = _one_page(
        [each for each in students if each.active or each.id in assigned], page
    )
    return list(final_grades.grades_of(context, session, course, shown).values()), cursor


def grade_row(grade: Grade) -> GradeRow:
    member = grade.member
    return GradeRow(
        **_identity(member.user),
        total=grade.total,
        max_total=grade.max_total,
        due_at=member.window.due_at,
        closes_at=member.window.closes_at,
        extended=member.extended,
        moved=member.moved,
        excused=grade.excusal is not None,
        late_days_spent=grade.late_days_spent,
        scores=[grade.view(cell, for_staff=True) for cell in grade.cells],
    )


def course_row(transcript: Transcript) -> CourseRow:
    totals = [_total(grade) for grade in transcript.grades.values() if not grade.counts_elsewhere]
    counted = [each for each in totals if not each.dropped]
    known = [each for each in counted if each.opened and not each.withheld]
    return CourseRow(
        **_identity(transcript.student),
        total=total_of(each.weighted for each in counted),
        max_total=total_of(each.max_weighted for each in counted),
        total_so_far=total_of(each.weighted for each in known),
        max_so_far=total_of(each.max_weighted for each in known),
        late_days_left=transcript.late_days_left,
        assignments=totals,
    )


def _one_page(
    students: list[Student], page: PageRequest | None
) -> tuple[Sequence[Student], str | None]:
    if page is None:
        return students, None
    last = page.last_key or 0
    return page.cut([each for each in students if each.id > last], lambda student: student.id)


def _identity(student: Student) -> dict[str, object]:
    sections = {"section": AND.join(student.sections), "sections": student.sections}
    return {"user": student.username, "name": student.name, "active": student.active, **sections}


def _total(grade: Grade) -> AssignmentTotal:
    assignment, cells = grade.assignment, grade.cells
    is_older = any(cell.attempt.older_revision for cell in cells if cell.attempt)
    return AssignmentTotal(
        assignment=assignment.slug,
        title=assignment.title,
        category=assignment.category,
        total=grade.total,
        max_total=grade.max_total,
        weighted=grade.weighted(grade.total),
        max_weighted=grade.weighted(grade.max_total),
        opened=grade.member.window.opens_at <= now(),
        withheld=grade.is_withheld,
        dropped=grade.dropped,
        excused=all(cell.excused for cell in cells),
        overridden=any(cell.override is not None for cell in cells),
        late_days_spent=grade.late_days_spent,
        moved=grade.member.moved,
        older_revision=is_older and not assignment.course.archived_at,
        pending=sum(cell.tally.pending for cell in cells),
        judge_errors=sum(cell.tally.judge_errors for cell in cells),
    )
