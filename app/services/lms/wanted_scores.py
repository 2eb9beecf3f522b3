"""What each cell of an LMS course's gradebook should hold, by grading/lms_grades.py."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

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
from app.services.grading import final_grades, lms_grades
from app.services.grading.final_grades import Grade, Transcript
from app.services.grading.lms_grades import Standing

COLUMN_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"
READING_SCOPES = (COLUMN_SCOPE, COLUMN_SCOPE + ".readonly")


@dataclass(frozen=True)
class Score:
    points: float | None = None
    maximum: float | None = None
    # Of the newest submission that counts.
    submitted_at: datetime | None = None
    # Why the cell should be empty.
    blank: Standing | None = None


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
    # Not those of a course that it was linked to before.
    added = added.join(Assignment).where(Assignment.course_id == lms_course.course_id)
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
    # Before the grades, so that a closing between the two is not missed.
    moment = now()
    transcripts = lms_grades.transcripts_of(context, session, course, students, columns.keys())
    changes = {user_id: _next_change(each, moment) for user_id, each in transcripts.items()}
    stored = select(SentScore).where(
        SentScore.context_id == lms_course.id,
        SentScore.column_url.in_(url for urls in columns.values() for url in urls),
        SentScore.subject.in_(subjects[each.id] for each in students),
    )
    sent = {(each.column_url, each.subject): each for each in session.scalars(stored)}
    cells = []
    for assignment, urls in columns.items():
        for student in students:
            grade, subject = transcripts[student.id].grades.get(assignment), subjects[student.id]
            score, changes_at = _score(grade), changes[student.id]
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


def _score(grade: Grade | None) -> Score:
    standing, points = lms_grades.grade_of(grade)
    if grade is None or points is None:
        return Score(blank=standing)
    times = [cell.attempt.created_at for cell in grade.cells if cell.counts and cell.attempt]
    return Score(points, lms_grades.maximum_of(grade.assignment), max(times, default=None))


def _next_change(transcript: Transcript, moment: datetime) -> datetime | None:
    """Of any assignment, since its opening may change which is dropped."""
    windows = [grade.member.window for grade in transcript.grades.values()]
    times = [each.opens_at for each in windows]
    times += [later(each.closes_at, timedelta(microseconds=1)) for each in windows]
    return min((each for each in times if each > moment), default=None)
