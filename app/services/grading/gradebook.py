"""Every student's scores, for one assignment or for the whole course."""

from collections.abc import Sequence
from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.models import User
from app.db.models.assignments import Assignment
from app.domain.permissions import Actor, Permission, Role
from app.services.core.context import Context
from app.services.core.paging import Page, PageRequest
from app.services.courses import enrolment
from app.services.courses.enrolment import Member
from app.services.grading import assignments, scores
from app.services.grading.assignment_views import ScoreView


class StudentRow(BaseModel):
    user: str = Field(examples=["student1"])
    name: str = Field(examples=["Student 01"])
    section: str = Field(description="Where they are now.")
    active: bool
    total: float = Field(description="100 a problem, after penalties.", examples=[190])


class GradeRow(StudentRow):
    due_at: datetime = Field(description="The student's own.")
    closes_at: datetime = Field(description="The student's own.")
    extended: bool
    moved: bool = Field(description="Has left the assignment's sections since submitting.")
    scores: list[ScoreView] = Field(description="In the order of the assignment's problems.")


class AssignmentTotal(BaseModel):
    assignment: str = Field(examples=["week-3"])
    total: float
    max_total: int
    moved: bool = Field(description="Has left its sections since submitting.")
    older_revision: bool = Field(description="Whether any of its scores is flagged so.")
    pending: int
    judge_errors: int


class CourseRow(StudentRow):
    max_total: int
    assignments: list[AssignmentTotal] = Field(description="Those that they have, by due time.")


def assignment_page(
    context: Context, actor: Actor, slug: str, page: PageRequest | None = None
) -> Page[GradeRow]:
    """Without `page`, all rows."""
    actor.require(Permission.VIEW_GRADES)
    with context.database.read() as session:
        return assignment_rows(session, assignments.find(session, slug), page)


def course_page(context: Context, actor: Actor, page: PageRequest | None = None) -> Page[CourseRow]:
    """Without `page`, all rows."""
    actor.require(Permission.VIEW_GRADES)
    with context.database.read() as session:
        return course_rows(session, by_due_time(session), page)


def by_due_time(session: Session) -> Sequence[Assignment]:
    return session.scalars(select(Assignment).order_by(Assignment.due_at, Assignment.id)).all()


def assignment_rows(
    session: Session, assignment: Assignment, page: PageRequest | None
) -> Page[GradeRow]:
    members = {member.user.id: member for member in enrolment.members(session, assignment)}
    user_ids, cursor = _one_page(list(members), page)
    earned = scores.scores_of(session, assignment, [members[each] for each in user_ids])
    rows = [_grade_row(members[each], earned[each]) for each in user_ids]
    return Page(items=rows, next=cursor, notes=page.notes if page else [])


def course_rows(
    session: Session, course: Sequence[Assignment], page: PageRequest | None
) -> Page[CourseRow]:
    students = session.scalars(select(User).filter_by(role=Role.STUDENT)).all()
    classes = [enrolment.members_among(session, assignment, students) for assignment in course]
    users = {user.id: user for user in students if user.deactivated_at is None}
    users |= {member.user.id: member.user for members in classes for member in members}
    user_ids, cursor = _one_page(sorted(users), page)
    totals: dict[int, list[AssignmentTotal]] = {each: [] for each in user_ids}
    for assignment, members in zip(course, classes, strict=True):
        shown = [member for member in members if member.user.id in totals]
        earned = scores.scores_of(session, assignment, shown)
        for member in shown:
            user_id = member.user.id
            totals[user_id].append(_assignment_total(assignment, member, earned[user_id]))
    rows = [_course_row(users[each], totals[each]) for each in user_ids]
    return Page(items=rows, next=cursor, notes=page.notes if page else [])


def _one_page(user_ids: list[int], page: PageRequest | None) -> tuple[Sequence[int], str | None]:
    if page is None:
        return user_ids, None
    last = page.last_key or 0
    return page.cut([each for each in user_ids if each > last], int)


def _student_row(user: User, total: float) -> StudentRow:
    return StudentRow(
        user=user.username, name=user.name, section=user.section, active=user.active, total=total
    )


def _grade_row(member: Member, cells: list[ScoreView]) -> GradeRow:
    return GradeRow(
        **dict(_student_row(member.user, scores.total_of(cell.score for cell in cells))),
        due_at=member.window.due_at,
        closes_at=member.window.closes_at,
        extended=member.extended,
        moved=member.moved,
        scores=cells,
    )


def _assignment_total(
    assignment: Assignment, member: Member, cells: list[ScoreView]
) -> AssignmentTotal:
    return AssignmentTotal(
        assignment=assignment.slug,
        total=scores.total_of(cell.score for cell in cells),
        max_total=scores.POINTS_PER_PROBLEM * len(cells),
        moved=member.moved,
        older_revision=any(cell.older_revision for cell in cells),
        pending=sum(cell.pending for cell in cells),
        judge_errors=sum(cell.judge_errors for cell in cells),
    )


def _course_row(user: User, totals: list[AssignmentTotal]) -> CourseRow:
    return CourseRow(
        **dict(_student_row(user, scores.total_of(each.total for each in totals))),
        max_total=sum(each.max_total for each in totals),
        assignments=totals,
    )
