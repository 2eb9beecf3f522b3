"""A student's request to have a problem graded again, and the staff's answer."""

from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import Select, false, select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models.assignments import Assignment
from app.db.models.courses import Course
from app.db.models.marks import RegradeRequest
from app.domain.errors import ConflictError, InvalidInputError, NotFoundError
from app.domain.permissions import Actor, Permission
from app.domain.text import printable
from app.domain.wording import say
from app.services.accounts.memberships import find_course
from app.services.core.context import Context
from app.services.core.names import checked_text
from app.services.core.paging import Page, PageRequest, page_of_query
from app.services.courses import enrolment
from app.services.grading import assignments, marks
from app.services.grading.assignment_editing import record

MOST_FOR_ONE_PROBLEM = 5


class NewRegrade(BaseModel, extra="forbid"):
    problem: str = Field(max_length=200, examples=["battle-city"])
    text: str = Field(max_length=5_000, examples=["Line 12 does check the bounds."])


class RegradeAnswer(BaseModel, extra="forbid"):
    text: str = Field(max_length=5_000, description="The student reads it at once.")


class RegradeView(BaseModel):
    id: int
    assignment: str
    problem: str
    user: str
    name: str
    text: str
    created_at: datetime
    answer: str | None
    answered_by: str | None = Field(description="Their name, or else their user name.")
    answered_at: datetime | None


def list_requests(
    context: Context,
    actor: Actor,
    page: PageRequest,
    assignment: str | None = None,
    answered: bool | None = None,
) -> Page[RegradeView]:
    """Newest first: a student's own, or those of the staff's students."""
    with context.database.read() as session:
        query = _readable(session, actor, find_course(session, actor.course))
        if assignment:
            query = query.where(Assignment.slug == printable(assignment))
        if answered is not None:
            query = query.where(RegradeRequest.answered_at.is_not(None) == answered)
        return page_of_query(session, query, RegradeRequest.id, page, _view, newest_first=True)


def ask(context: Context, actor: Actor, slug: str, new: NewRegrade) -> RegradeView:
    """A student can have one unanswered request for each problem."""
    actor.restrictions.require_unlocked()
    with context.database.write() as session:
        assignment = assignments.find(session, actor, slug, to_change=True)
        if not (found := enrolment.members(session, assignment, actor.id)):
            if not actor.may(Permission.VIEW_ALL_ASSIGNMENTS):
                raise assignments.missing(slug)
            raise InvalidInputError("not-a-student", "Only a student can ask for a regrade.")
        # Naming a problem would tell whether an unseen exam has it.
        [member] = found
        if now() < member.window.opens_at or (
            assignment.hide_problems and member.has_yet_to_start and member.window.holds(now())
        ):
            raise ConflictError("not-open-yet", "The assignment has not opened yet.")
        own = {
            "assignment_id": assignment.id,
            "user_id": actor.id,
            "problem_id": marks.entry_named(assignment, new.problem).problem_id,
        }
        answers = session.scalars(select(RegradeRequest.answered_at).filter_by(**own)).all()
        if None in answers:
            raise ConflictError(
                "already-asked", "Your earlier request about this problem has no answer yet."
            )
        if len(answers) >= MOST_FOR_ONE_PROBLEM:
            cause = say("You have asked about this problem {count} times. Talk to your instructor.")
            raise ConflictError("already-asked", cause, count=len(answers))
        session.add(request := RegradeRequest(**own, text=checked_text(new.text)))
        session.flush()
        return _view(request)


def answer(context: Context, actor: Actor, request_id: int, given: RegradeAnswer) -> RegradeView:
    """Changes no grade by itself: that takes an override, or manual points."""
    actor.require(Permission.GRADE)
    with context.database.write() as session:
        course = find_course(session, actor.course, to_change=True)
        request = session.scalar(
            _readable(session, actor, course).where(RegradeRequest.id == request_id)
        )
        if request is None:
            raise NotFoundError("no-request", "There is no regrade request {id}.", id=request_id)
        if request.answered_at:
            raise ConflictError("already-answered", "This request has been answered already.")
        request.answer, request.answered_by_id, request.answered_at = (
            checked_text(given.text),
            actor.id,
            now(),
        )
        about = {"user_id": request.user_id, "problem": request.problem.slug}
        record(
            session,
            actor,
            "regrade.answered",
            request.assignment,
            None,
            {"id": request.id},
            **about,
        )
        session.flush()
        session.refresh(request)
        return _view(request)


def _readable(session: Session, actor: Actor, course: Course) -> Select[RegradeRequest]:
    query = select(RegradeRequest).join(Assignment).where(Assignment.course_id == course.id)
    if actor.restrictions.is_locked_down:  # a request could hold the student's notes
        return query.where(false())
    if not actor.may(Permission.GRADE):
        return query.where(RegradeRequest.user_id == actor.id)
    return query.where(
        RegradeRequest.user_id.in_(
            each.id for each in enrolment.students_in_reach(session, actor, course.id)
        )
    )


def _view(request: RegradeRequest) -> RegradeView:
    grader = request.answered_by
    return RegradeView(
        id=request.id,
        assignment=request.assignment.slug,
        problem=request.problem.slug,
        user=request.user.username,
        name=request.user.name,
        text=request.text,
        created_at=request.created_at,
        answer=request.answer,
        answered_by=grader.name or grader.username if grader else None,
        answered_at=request.answered_at,
    )
