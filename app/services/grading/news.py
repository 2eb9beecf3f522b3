"""What an open page tells its reader: announcements, answers, and questions that wait."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from app.db.models import Problem
from app.db.models.announcements import Announcement, Question
from app.db.models.assignments import Assignment, AssignmentProblem
from app.db.models.courses import Course
from app.domain.permissions import Actor, Permission
from app.domain.text import printable
from app.services.core import news_marks
from app.services.core.context import Context
from app.services.courses import enrolment
from app.services.grading import announcements, notice_boards, questions
from app.services.grading.announcements import AnnouncementView
from app.services.grading.notice_boards import Board
from app.services.grading.questions import QuestionView

_WATCHED = enrolment.candidates(
    Assignment.id.in_(bindparam("running"))
    | Assignment.problems.any(AssignmentProblem.problem.has(Problem.slug == bindparam("problem")))
    | (
        (Assignment.slug == bindparam("assignment"))
        & Assignment.course.has(Course.slug == bindparam("course"))
    )
)


class Watch(NamedTuple):
    """The slugs of what a page is about. A course alone stands for its staff's overview."""

    course: str = ""
    assignment: str = ""
    problem: str = ""


@dataclass(frozen=True)
class OwnBoard:
    """What a student reads of one assignment, newest first."""

    course: str
    slug: str
    title: str
    announcements: list[AnnouncementView]
    questions: list[QuestionView]


class Waiting(NamedTuple):
    """An assignment with questions that have no answer."""

    slug: str
    title: str
    questions: int


@dataclass(frozen=True)
class News:
    boards: list[OwnBoard] = field(default_factory=list)
    waiting: list[Waiting] = field(default_factory=list)
    # For asking `has_changed`.
    topics: list[str] = field(default_factory=list)
    stamp: str = ""


def read(context: Context, actor: Actor, watch: Watch) -> News:
    """Of the page's subject and the reader's running exams. An unknown subject has none."""
    marks, watch = news_marks.current(context.database), Watch._make(map(printable, watch))
    news = News()
    with context.database.read() as session:
        if actor.is_a_student:
            news.topics.append(news_marks.of_student(actor.id))
            for board in _watched(session, actor, watch):
                news.boards.append(_own(session, actor, board))
                news.topics.append(news_marks.of_assignment(board.assignment.id))
        staff = replace(actor, course=watch.course)
        if watch.course and staff.may(Permission.ANNOUNCE):
            for course_id in session.scalars(
                select(Course.id).filter_by(slug=watch.course, archived_at=None)
            ).all():
                news.waiting.extend(_waiting(session, staff, course_id, watch.assignment))
                news.topics.append(news_marks.of_staff(course_id))
    return replace(news, stamp=news_marks.stamp(marks, news.topics))


def has_changed(context: Context, topics: list[str], stamp: str) -> bool:
    return news_marks.stamp(news_marks.current(context.database), topics) != stamp


def own_board(context: Context, actor: Actor, slug: str) -> OwnBoard | None:
    """For a student. None while they may not read the paper."""
    with context.database.read() as session:
        board = notice_boards.find(session, actor, slug)
        return _own(session, actor, board) if board.is_shown else None


def _watched(session: Session, actor: Actor, watch: Watch) -> list[Board]:
    running = [each.assignment_id for each in actor.restrictions.running]
    if not (running or watch.assignment or watch.problem):
        return []
    held = enrolment.own_assignments(
        session, actor.id, _WATCHED, running=running, **watch._asdict()
    )
    boards = (notice_boards.of_student(session, actor, *each) for each in held.items())
    return [board for board in boards if board.is_shown]


def _own(session: Session, actor: Actor, board: Board) -> OwnBoard:
    announced = session.scalars(board.announcements.order_by(Announcement.id.desc())).all()
    asked = session.scalars(board.questions.order_by(Question.id.desc())).all()
    return OwnBoard(
        board.assignment.course.slug,
        board.assignment.slug,
        board.assignment.title,
        [announcements.view(actor, each) for each in announced],
        [questions.view(actor, each) for each in asked],
    )


def _waiting(session: Session, actor: Actor, course_id: int, slug: str) -> list[Waiting]:
    query = (
        select(Assignment.slug, Assignment.title, func.count())
        .join_from(Question, Assignment)
        .where(Assignment.course_id == course_id, Question.answered_at.is_(None))
        .where(*notice_boards.is_in_reach(session, actor, course_id))
        .group_by(Assignment.id)
        .order_by(Assignment.id)
    )
    return list(
        map(Waiting._make, session.execute(query.where(Assignment.slug == slug) if slug else query))
    )
