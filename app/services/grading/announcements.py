"""What staff tell all students of an assignment."""

from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models.announcements import Announcement, Question
from app.db.models.assignments import Assignment
from app.domain.errors import ConflictError, ForbiddenError, NotFoundError
from app.domain.permissions import Actor, Permission
from app.domain.wording import say
from app.services.core import news_marks
from app.services.core.context import Context
from app.services.core.names import checked_text, paragraphs
from app.services.core.paging import Page, PageRequest, page_of_query
from app.services.core.versions import VERSION_HELP, require_unchanged, version_of
from app.services.grading import notice_boards
from app.services.problems import catalog

LONGEST_TEXT = 2_000

Text = Annotated[str, Field(max_length=LONGEST_TEXT, description="Plain text.")]
About = Annotated[str | None, Field(max_length=200, description="Its slug. Null for all of them.")]


class NewAnnouncement(BaseModel, extra="forbid"):
    text: Text = Field(examples=["The graph can have loops."])
    problem: About = None


class Correction(BaseModel, extra="forbid"):
    """What is left out stays as it is."""

    text: Text | None = None
    question: Text | None = None
    problem: About = None
    version: str | None = Field(default=None, description=VERSION_HELP)


class AnnouncementView(BaseModel):
    id: int
    problem: str | None
    problem_title: str | None
    question: str = Field(description="What it answers. Empty if nobody asked.")
    text: str = Field(description="Empty for a student once it is withdrawn, as is `question`.")
    author: str = Field(description="Their name, or else their user name.")
    created_at: datetime
    corrected_at: datetime | None
    withdrawn_at: datetime | None
    version: str = Field(description="Changes with each correction, and when it is withdrawn.")
    can_change: bool = Field(description="Whether the caller may correct or withdraw it.")


def list_announcements(
    context: Context, actor: Actor, slug: str, page: PageRequest
) -> Page[AnnouncementView]:
    """Newest first."""
    with context.database.read() as session:
        board = notice_boards.find(session, actor, slug)
        staff_of = board.assignment if actor.may(Permission.ANNOUNCE) else None
        return page_of_query(
            session,
            board.announcements,
            Announcement.id,
            page,
            lambda each: view(actor, each, staff_of),
            newest_first=True,
        )


def announce(context: Context, actor: Actor, slug: str, new: NewAnnouncement) -> AnnouncementView:
    actor.require(Permission.ANNOUNCE)
    with context.database.write() as session:
        assignment = notice_boards.find(session, actor, slug, to_change=True).assignment
        problem_id = notice_boards.problem_id_of(assignment, new.problem)
        return view(actor, add(session, actor, assignment, problem_id, new.text), assignment)


def add(
    session: Session,
    actor: Actor,
    assignment: Assignment,
    problem_id: int | None,
    text: str,
    question: str = "",
) -> Announcement:
    _require_whole_audience(actor, assignment)
    announcement = Announcement(
        assignment_id=assignment.id,
        problem_id=problem_id,
        author_id=actor.id,
        question=question,
        text=checked_text(text),
    )
    session.add(announcement)
    session.flush()
    news_marks.renew(session, news_marks.of_assignment(assignment.id))
    return announcement


def correct(
    context: Context, actor: Actor, slug: str, announcement_id: int, change: Correction
) -> AnnouncementView:
    """Students are told again, unless nothing differs."""
    with context.database.write() as session:
        assignment, stored = _to_change(session, actor, slug, announcement_id)
        if stored.withdrawn_at:
            raise ConflictError("announcement-withdrawn", "This announcement has been withdrawn.")
        require_unchanged(change.version, before := _version(stored))
        if change.text is not None:
            stored.text = checked_text(change.text)
        if change.question is not None:
            stored.question = paragraphs(change.question)
        if "problem" in change.model_fields_set:
            stored.problem_id = notice_boards.problem_id_of(assignment, change.problem)
        if _version(stored) != before:
            stored.corrected_at = now()
            if asked := _question_of(session, stored):
                asked.answer = stored.text
            news_marks.renew(session, news_marks.of_assignment(assignment.id))
        session.flush()
        session.refresh(stored)
        return view(actor, stored, assignment)


def withdraw(context: Context, actor: Actor, slug: str, announcement_id: int) -> None:
    """Students are told so. A question that it answered waits again."""
    with context.database.write() as session:
        assignment, stored = _to_change(session, actor, slug, announcement_id)
        stored.withdrawn_at = stored.withdrawn_at or now()
        if asked := _question_of(session, stored):
            asked.answer = asked.answered_at = asked.answered_by_id = asked.announcement_id = None
        news_marks.renew(
            session,
            news_marks.of_assignment(assignment.id),
            news_marks.of_staff(assignment.course_id),
        )


def reaches_everybody(actor: Actor, sections: list[str]) -> bool:
    """Whether all students of an assignment for these sections are this member of staff's."""
    limit = actor.section_limit
    return not limit or (bool(sections) and limit.issuperset(sections))


def view(
    actor: Actor, stored: Announcement, staff_of: Assignment | None = None
) -> AnnouncementView:
    """For a student, unless `staff_of` gives its assignment."""
    is_blank = stored.withdrawn_at is not None and staff_of is None
    problem = stored.problem
    return AnnouncementView(
        id=stored.id,
        problem=problem.slug if problem else None,
        problem_title=catalog.title_of(problem, actor.language) if problem else None,
        question="" if is_blank else stored.question,
        text="" if is_blank else stored.text,
        author=stored.author.name or stored.author.username,
        created_at=stored.created_at,
        corrected_at=stored.corrected_at,
        withdrawn_at=stored.withdrawn_at,
        version=_version(stored),
        can_change=staff_of is not None
        and not (stored.withdrawn_at or staff_of.course.archived_at)
        and (stored.author_id == actor.id or actor.may(Permission.MANAGE_ASSIGNMENTS)),
    )


def _to_change(
    session: Session, actor: Actor, slug: str, announcement_id: int
) -> tuple[Assignment, Announcement]:
    """An assistant changes only their own."""
    actor.require(Permission.ANNOUNCE)
    board = notice_boards.find(session, actor, slug, to_change=True)
    stored = session.scalar(board.announcements.where(Announcement.id == announcement_id))
    if stored is None:
        raise NotFoundError("no-announcement", "There is no announcement {id}.", id=announcement_id)
    if stored.author_id != actor.id:
        actor.require(Permission.MANAGE_ASSIGNMENTS)
    _require_whole_audience(actor, board.assignment)
    return board.assignment, stored


def _require_whole_audience(actor: Actor, assignment: Assignment) -> None:
    if not reaches_everybody(actor, [each.section for each in assignment.sections]):
        cause = say("{title} is also for students outside your sections, so you cannot tell all.")
        raise ForbiddenError("beyond-sections", cause, title=assignment.title)


def _question_of(session: Session, stored: Announcement) -> Question | None:
    own = {"assignment_id": stored.assignment_id, "announcement_id": stored.id}
    return session.scalar(select(Question).filter_by(**own))


def _version(stored: Announcement) -> str:
    if stored.withdrawn_at:
        return "withdrawn"
    return version_of(stored.text, stored.question, stored.problem_id, stored.corrected_at)
