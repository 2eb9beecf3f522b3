"""What an invigilator sees of each student during an exam, and what they can put right."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from typing import Any, Literal

from pydantic import BaseModel, Field
from sqlalchemy import Row, delete, select
from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models import Submission
from app.db.models.accounts import BrowserSession
from app.db.models.assignments import Assignment, ExamVisit
from app.domain.errors import ConflictError
from app.domain.permissions import Actor, Permission
from app.domain.verdicts import Verdict
from app.domain.wording import say
from app.services.accounts import users
from app.services.core import news_marks
from app.services.core.context import Context
from app.services.core.paging import Page, PageRequest
from app.services.courses import enrolment
from app.services.courses.enrolment import Member
from app.services.grading import assignments, marks
from app.services.grading.assignment_editing import record

State = Literal["not_open", "not_started", "running", "handed_in", "time_up", "absent"]


class VisitView(BaseModel):
    at: datetime
    address: str
    session: int = Field(description="Numbers the student's browsers and tokens, from 1.")
    refused: bool


class LastSubmission(BaseModel):
    id: int
    problem: str
    verdict: Verdict | None
    at: datetime


class SittingView(BaseModel):
    user: str
    name: str
    sections: list[str]
    state: State
    opens_at: datetime = Field(description="Of their window; with a clock, their start.")
    started_at: datetime | None
    ends_at: datetime
    seconds_left: float | None = Field(description="While it runs for them.")
    extra_minutes: int
    submissions: int
    last_submission: LastSubmission | None
    holds_session: bool = Field(description="With `one_session`: a browser or token has it.")
    address_changes: int
    visits: list[VisitView] = Field(description="The first request, and each from somewhere else.")


class SittingChange(BaseModel, extra="forbid"):
    free_session: bool = Field(default=False, description="The next browser or token gets it.")
    reopen: bool = Field(default=False, description="Undoes handing in. Their clock has run on.")


def list_sittings(
    context: Context, actor: Actor, slug: str, page: PageRequest | None = None
) -> Page[SittingView]:
    """Without `page`, all students."""
    actor.require(Permission.VIEW_GRADES)
    with context.database.read() as session:
        assignment = assignments.find(session, actor, slug)
        students = enrolment.students_in_reach(session, actor, assignment.course_id)
        members: Sequence[Member] = enrolment.members_among(session, assignment, students)
        cursor = None
        if page:
            rest = [each for each in members if each.user.id > (page.last_key or 0)]
            members, cursor = page.cut(rest, lambda member: member.user.id)
        views = _views(session, assignment, members)
    return Page(items=views, next=cursor, notes=page.notes if page else [])


def change_sitting(
    context: Context, actor: Actor, slug: str, username: str, change: SittingChange
) -> SittingView:
    actor.require(Permission.MANAGE_EXTENSIONS)
    with context.database.write() as session:
        assignment = assignments.find(session, actor, slug, to_change=True)
        student = marks.member_named(session, actor, assignment, username)
        users.lock_user(session, student.id)
        [member] = enrolment.members_among(session, assignment, [student])
        if (sitting := member.sitting) is None:
            raise ConflictError(
                "not-started", say("{name} has not started it.", name=member.user.username)
            )
        about = {"user_id": member.user.id}
        if change.free_session and sitting.login:
            # The old browser would otherwise take it again with its next request.
            session.execute(delete(BrowserSession).filter_by(sha256=sitting.login))
            sitting.login = None
            record(session, actor, "sitting.freed", assignment, None, None, **about)
        if change.reopen and sitting.handed_in_at:
            before = {"handed_in_at": sitting.handed_in_at}
            sitting.handed_in_at = None
            record(session, actor, "sitting.reopened", assignment, before, None, **about)
        news_marks.renew(session, news_marks.of_student(student.id))
        session.flush()
        return _views(session, assignment, enrolment.members(session, assignment, member.user.id))[
            0
        ]


def _views(
    session: Session, assignment: Assignment, members: Sequence[Member]
) -> list[SittingView]:
    windows = {member.user.id: member.counted for member in members}
    slugs = {entry.problem_id: entry.problem.slug for entry in assignment.problems}
    last_closing = max((each.closes_at for each in windows.values()), default=assignment.opens_at)
    columns = Submission.id, Submission.user_id, Submission.problem_id, Submission.verdict
    query = select(*columns, Submission.created_at).where(
        Submission.problem_id.in_(slugs),
        Submission.user_id.in_(windows),
        Submission.created_at.between(assignment.opens_at, last_closing),
    )
    sent: defaultdict[int, list[Row[*tuple[Any, ...]]]] = defaultdict(list)
    for row in session.execute(query.order_by(Submission.created_at)):
        if windows[row.user_id].holds(row.created_at):
            sent[row.user_id].append(row)
    visits: defaultdict[int, list[ExamVisit]] = defaultdict(list)
    recorded = select(ExamVisit).filter_by(assignment_id=assignment.id).order_by(ExamVisit.id)
    for visit in session.scalars(recorded.where(ExamVisit.user_id.in_(windows))):
        visits[visit.user_id].append(visit)
    return [
        _view(assignment, each, slugs, sent[each.user.id], visits[each.user.id]) for each in members
    ]


def _view(
    assignment: Assignment,
    member: Member,
    slugs: dict[int, str],
    sent: Sequence[Row[*tuple[Any, ...]]],
    visits: Sequence[ExamVisit],
) -> SittingView:
    moment, student, sitting = now(), member.user, member.sitting
    state, extension = _state(member, moment), student.extensions.get(assignment.id)
    logins = list(dict.fromkeys(visit.login for visit in visits))
    last = None
    if sent:
        row = sent[-1]
        last = LastSubmission(
            id=row.id, problem=slugs[row.problem_id], verdict=row.verdict, at=row.created_at
        )
    return SittingView(
        user=student.username,
        name=student.name,
        sections=student.sections,
        state=state,
        opens_at=member.window.opens_at,
        started_at=sitting.started_at if sitting else None,
        ends_at=member.window.closes_at,
        seconds_left=(member.window.closes_at - moment).total_seconds()
        if state == "running"
        else None,
        extra_minutes=extension.minutes if extension else 0,
        submissions=len(sent),
        last_submission=last,
        holds_session=bool(sitting and sitting.login and assignment.one_session),
        address_changes=sum(one.address != other.address for one, other in pairwise(visits)),
        visits=[
            VisitView(
                at=it.created_at,
                address=it.address,
                session=logins.index(it.login) + 1,
                refused=it.was_refused,
            )
            for it in visits
        ],
    )


def _state(member: Member, moment: datetime) -> State:
    if moment < member.window.opens_at:
        return "not_open"
    is_over = moment > member.window.closes_at
    if member.sitting is None:
        return "absent" if is_over else "not_started"
    return "handed_in" if member.sitting.handed_in_at else "time_up" if is_over else "running"
