"""What each cell of an LMS course's gradebook should hold: the grade as its student sees it."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models.accounts import Identity
from app.db.models.assignments import Assignment
from app.db.models.lti import LtiContext, LtiMember, LtiResourceLink
from app.db.models.lti_grades import AddedColumn, SentScore
from app.domain.deadlines import later
from app.domain.permissions import CourseRole
from app.services.core.context import Context
from app.services.courses import enrolment
from app.services.courses.enrolment import Student
from app.services.grading import final_grades
from app.services.grading.final_grades import Grade

COLUMN_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"


class Blank(StrEnum):
    """Why a cell should be empty."""

    UNASSIGNED = "unassigned"
    UNOPENED = "unopened"
    EXCUSED = "excused"
    WITHHELD = "withheld"
    NO_POINTS = "no-points"
    NOT_SUBMITTED = "not-submitted"
    NO_RESULT = "no-result"


@dataclass(frozen=True)
class Score:
    points: float | None = None
    maximum: float | None = None
    # Of the newest submission that counts.
    submitted_at: datetime | None = None
    blank: Blank | None = None


@dataclass
class Cell:
    assignment: Assignment
    # None while the assignment has no column.
    column_url: str | None
    student: Student
    subject: str
    score: Score
    # When time alone may change the score.
    changes_at: datetime | None
    sent: SentScore | None

    @property
    def is_news(self) -> bool:
        """Whether it differs from the latest request, whatever became of that."""
        last = (self.sent.points, self.sent.maximum) if self.sent else (None, None)
        return last != (self.score.points, self.score.maximum)

    @property
    def is_due(self) -> bool:
        retry_at = self.sent and self.sent.retry_at
        return self.is_news or bool(retry_at and retry_at <= now())


def columns_of(session: Session, lms_course: LtiContext) -> dict[Assignment, list[str]]:
    """The assignments that its links lead to, each with the URLs of its line items."""
    links = select(LtiResourceLink.assignment_id, LtiResourceLink.line_item_url)
    links = links.filter_by(context_id=lms_course.id).order_by(LtiResourceLink.id)
    added = select(AddedColumn.assignment_id, AddedColumn.url).filter_by(context_id=lms_course.id)
    urls: defaultdict[int | None, list[str]] = defaultdict(list)
    taken = set()
    for assignment_id, url in (*session.execute(links), *session.execute(added)):
        own = urls[assignment_id]
        # A column takes one assignment's grades, or two would overwrite each other for ever.
        if assignment_id and url and url not in taken:
            own.append(url)
            taken.add(url)
    assignments = final_grades.by_due_time(session, lms_course.course) if lms_course.course else []
    return {each: urls[each.id] for each in assignments if each.id in urls}


def where_to_add_columns(lms_course: LtiContext) -> str | None:
    """None if the judge may not."""
    return lms_course.line_items_url if COLUMN_SCOPE in lms_course.grade_scopes else None


def subjects_of(session: Session, lms_course: LtiContext) -> dict[int, str]:
    """The LMS's ids of its students, by user id. An account that was unlinked has none."""
    members = select(LtiMember.user_id, LtiMember.subject).filter_by(
        context_id=lms_course.id, role=CourseRole.STUDENT
    )
    linked = (Identity.user_id == LtiMember.user_id) & (Identity.subject == LtiMember.subject)
    query = members.join(Identity, linked).where(Identity.provider == lms_course.platform.provider)
    return dict(session.execute(query).all())


def cells_of(
    context: Context,
    session: Session,
    lms_course: LtiContext,
    columns: dict[Assignment, list[str]],
    user_ids: Collection[int] | None = None,
) -> list[Cell]:
    """Of those who are students in both courses. Anybody else's cell is left as it is."""
    if not (columns and lms_course.course):
        return []
    course, subjects = lms_course.course, subjects_of(session, lms_course)
    students = enrolment.students_of(session, course.id, user_ids)
    students = [each for each in students if each.id in subjects]
    transcripts = final_grades.grades_of(
        context, session, course, students, columns.keys(), as_student=True
    )
    stored = select(SentScore).where(
        SentScore.context_id == lms_course.id,
        SentScore.column_url.in_(url for urls in columns.values() for url in urls),
        SentScore.subject.in_(subjects[each.id] for each in students),
    )
    sent = {(each.column_url, each.subject): each for each in session.scalars(stored)}
    cells, moment = [], now()
    for assignment, urls in columns.items():
        for student in students:
            grade, subject = transcripts[student.id].grades.get(assignment), subjects[student.id]
            score, changes_at = _score(grade, moment), _next_change(grade, moment)
            cells += [
                Cell(
                    assignment,
                    url or None,
                    student,
                    subject,
                    score,
                    changes_at,
                    sent.get((url, subject)),
                )
                for url in urls or [""]
            ]
    return cells


def _score(grade: Grade | None, moment: datetime) -> Score:
    if grade is None or grade.counts_elsewhere:
        return Score(blank=Blank.UNASSIGNED)
    window, counting = grade.member.window, [cell for cell in grade.cells if cell.counts]
    if moment < window.opens_at:
        return Score(blank=Blank.UNOPENED)
    if not counting:
        return Score(blank=Blank.EXCUSED)
    if grade.is_withheld:
        return Score(blank=Blank.WITHHELD)
    if not grade.max_total:
        return Score(blank=Blank.NO_POINTS)
    times = [cell.attempt.created_at for cell in counting if cell.attempt]
    if not times and all(cell.override is cell.manual_points is None for cell in counting):
        # A submission that waits, or that the judge failed on, must not read as a zero.
        if any(cell.tally.attempts for cell in counting):
            return Score(blank=Blank.NO_RESULT)
        if min(moment, grade.member.user.deactivated_at or moment) <= window.closes_at:
            return Score(blank=Blank.NOT_SUBMITTED)
    return Score(grade.total, grade.max_total, max(times, default=None))


def _next_change(grade: Grade | None, moment: datetime) -> datetime | None:
    if grade is None:
        return None
    window = grade.member.window
    times = window.opens_at, later(window.closes_at, timedelta(microseconds=1))
    return next((each for each in times if each > moment), None)
