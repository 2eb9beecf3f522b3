"""Shows what the LMS has been told of each grade, and sends grades again."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from enum import StrEnum

from pydantic import BaseModel, Field
from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models.assignments import Assignment
from app.db.models.lti import LtiContext, LtiResourceLink
from app.db.models.lti_grades import AddedColumn, GradeCheck, GradeFeed, SentScore
from app.domain.errors import ConflictError
from app.domain.permissions import Actor, Permission
from app.domain.wording import Wording, say
from app.services.accounts.memberships import find_course
from app.services.core.context import Context
from app.services.core.paging import Page, PageRequest, page_of_list
from app.services.courses import enrolment
from app.services.courses.enrolment import Student
from app.services.grading import assignments
from app.services.grading.lms_grades import Standing
from app.services.lms import grade_service, wanted_scores
from app.services.lms.wanted_scores import Cell

GONE = {404, 410}


class State(StrEnum):
    FAILED = "failed"
    WAITING = "waiting"
    # The LMS has not named the student yet.
    UNLINKED = "unlinked"
    SENT = "sent"
    EMPTY = "empty"


class ReturnedGrade(BaseModel):
    user: str
    name: str
    state: State
    lms_course: str | None = None
    column: str | None = Field(default=None, description="The URL of the line item.")
    points: float | None = Field(default=None, description="What the LMS should have.")
    maximum: float | None = None
    blank: Standing | None = Field(default=None, description="Why it should have nothing.")
    told_points: float | None = Field(default=None, description="What it last accepted.")
    told_maximum: float | None = None
    told_at: datetime | None = None
    error: str | None = Field(default=None, description="Why it failed, or has to wait.")
    retry_at: datetime | None = None


class ReturnSummary(BaseModel):
    assignment: str
    title: str
    counts: dict[State, int]


class Resend(BaseModel, extra="forbid"):
    user: str | None = Field(default=None, description="By default every student.")


def has_lms(context: Context, actor: Actor) -> bool:
    """Whether the course is linked to one."""
    with context.database.read() as session:
        return bool(linked_to(session, find_course(session, actor.course).id))


def linked_to(session: Session, course_id: int) -> Sequence[LtiContext]:
    query = select(LtiContext).filter_by(course_id=course_id).order_by(LtiContext.id)
    return session.scalars(query).all()


def list_summaries(context: Context, actor: Actor, page: PageRequest) -> Page[ReturnSummary]:
    """Of the assignments that the LMS links to."""
    actor.require(Permission.VIEW_GRADES)
    with context.database.read() as session:
        course = find_course(session, actor.course)
        students = enrolment.students_in_reach(session, actor, course.id)
        summaries = [
            ReturnSummary(assignment=each.slug, title=each.title, counts=counts_of(grades))
            for each, grades in _report(context, session, actor, course.id, students).items()
        ]
    return page_of_list(summaries, page)


def counts_of(grades: Collection[ReturnedGrade]) -> dict[State, int]:
    counts = Counter(each.state for each in grades)
    return {state: counts[state] for state in State}


def list_grades(
    context: Context, actor: Actor, slug: str, page: PageRequest | None = None
) -> Page[ReturnedGrade]:
    """One for each student and column; none if no link leads here. Without `page`, all."""
    actor.require(Permission.VIEW_GRADES)
    with context.database.read() as session:
        assignment = assignments.find(session, actor, slug)
        students = enrolment.students_in_reach(session, actor, assignment.course_id)
        report = _report(context, session, actor, assignment.course_id, students, assignment)
    grades = report.get(assignment, [])
    return page_of_list(grades, page) if page else Page(items=grades, next=None)


def resend(context: Context, actor: Actor, slug: str, wanted: Resend) -> None:
    """Also what the LMS has accepted, since somebody may have changed it there."""
    actor.require(Permission.GRADE)
    with context.database.write() as session:
        assignment = assignments.find(session, actor, slug)
        if wanted.user is None:
            students = enrolment.students_in_reach(session, actor, assignment.course_id)
        else:
            students = [enrolment.student_named(session, actor, assignment.course_id, wanted.user)]
        columns = {
            each.id: urls
            for each in linked_to(session, assignment.course_id)
            if (urls := wanted_scores.columns_of(session, each).get(assignment)) is not None
        }
        if not columns:
            cause = say("The judge knows of no link in the LMS that leads to {slug}. Open it once.")
            raise ConflictError("lms-no-link", cause, slug=assignment.slug)
        for context_id, urls in columns.items():
            scores = update(SentScore).filter_by(context_id=context_id)
            scores = scores.where(SentScore.column_url.in_(urls))
            scores = scores.where(SentScore.user_id.in_(each.id for each in students))
            if wanted.user is None and actor.may(Permission.MANAGE_ASSIGNMENTS):
                _forget_deleted_columns(session, context_id, assignment, urls)
            session.execute(scores.values(retry_at=now(), failures=0, error=None))
            added = update(AddedColumn).filter_by(
                context_id=context_id, assignment_id=assignment.id
            )
            session.execute(added.values(retry_at=None, failures=0, error=None))
            session.add(GradeCheck(context_id=context_id))


def _forget_deleted_columns(
    session: Session, context_id: int, assignment: Assignment, urls: list[str]
) -> None:
    """One that the judge added is added anew. A link's is dropped only if another is left."""
    statuses: defaultdict[str, set[int | None]] = defaultdict(set)
    latest = select(SentScore.column_url, SentScore.error_status).filter_by(context_id=context_id)
    for url, status in session.execute(latest.where(SentScore.column_url.in_(urls)).distinct()):
        statuses[url].add(status)
    gone = [url for url in urls if statuses[url] & GONE]
    own = {"context_id": context_id, "assignment_id": assignment.id}
    session.execute(delete(AddedColumn).filter_by(**own).where(AddedColumn.url.in_(gone)))
    # A link comes back only with a launch, so one student's 404 is not enough.
    gone = [url for url in gone if statuses[url] <= GONE]
    if len(gone) < len(urls):
        links = delete(LtiResourceLink).filter_by(**own)
        session.execute(links.where(LtiResourceLink.line_item_url.in_(gone)))


def _report(
    context: Context,
    session: Session,
    actor: Actor,
    course_id: int,
    students: Sequence[Student],
    only: Assignment | None = None,
) -> dict[Assignment, list[ReturnedGrade]]:
    """It works the grades out afresh, so it is right even while no worker runs."""
    report: dict[Assignment, list[ReturnedGrade]] = {}
    user_ids = [each.id for each in students]
    for lms_course in linked_to(session, course_id):
        columns = wanted_scores.columns_of(session, lms_course)
        columns = {each: urls for each, urls in columns.items() if only in (None, each)}
        for assignment in columns:
            report.setdefault(assignment, [])
        cells = wanted_scores.cells_of(context, session, lms_course, columns, user_ids)
        for assignment, view in _views(session, lms_course, cells, actor.language):
            report[assignment].append(view)
    for assignment, grades in report.items():
        known = {each.user for each in grades}
        grades += [
            ReturnedGrade(user=member.user.username, name=member.user.name, state=State.UNLINKED)
            for member in enrolment.members_among(session, assignment, students)
            if member.user.username not in known
        ]
        grades.sort(key=lambda each: each.user)
    return report


def _views(
    session: Session, lms_course: LtiContext, cells: Sequence[Cell], language: str
) -> Iterator[tuple[Assignment, ReturnedGrade]]:
    feed = session.get(GradeFeed, lms_course.id)
    stored = session.scalars(select(AddedColumn).filter_by(context_id=lms_course.id))
    added = {each.assignment_id: each for each in stored}
    for cell in cells:
        sent, score = cell.sent, cell.score
        if score.blank is Standing.NOT_THEIRS and not sent:
            continue
        view = ReturnedGrade(
            user=cell.student.username,
            name=cell.student.name,
            state=State.EMPTY if score.blank else State.SENT,
            lms_course=lms_course.title,
            column=cell.column_url,
            points=score.points,
            maximum=score.maximum,
            blank=score.blank,
        )
        if sent:
            view.told_points, view.told_maximum = sent.told_points, sent.told_maximum
            view.told_at = sent.told_at
        # Of the cell's own request, or of adding its column.
        tried = (
            (None if cell.is_news else sent) if cell.column_url else added.get(cell.assignment.id)
        )
        if cell.is_due or (sent and sent.error):
            error = _obstacle(lms_course, cell)
            if not error and tried and tried.error:
                error, view.retry_at = tried.error, tried.retry_at
            view.state = State.FAILED if error else State.WAITING
            error = error or (feed.error if feed else None)
            view.error = error.in_language(language) if error else None
            if feed and feed.paused_until and feed.paused_until > (view.retry_at or now()):
                view.retry_at = feed.paused_until
        yield cell.assignment, view


def _obstacle(lms_course: LtiContext, cell: Cell) -> Wording | None:
    """What keeps the judge from even trying."""
    if not lms_course.platform.enabled:
        return say("An administrator has turned this LMS off.")
    if grade_service.SCORE_SCOPE not in lms_course.grade_scopes:
        return say("The LMS does not let the judge send grades. Allow it, then open a link again.")
    if not (cell.column_url or wanted_scores.where_to_add_columns(lms_course)):
        return say("The link has no column in the LMS's gradebook, and the judge may not add one.")
    return None
