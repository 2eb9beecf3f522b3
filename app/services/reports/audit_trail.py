"""Reads the audit trail."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import exists, select

from app.db.database import Database
from app.db.models import Problem, User
from app.db.models.assignments import Assignment, AssignmentProblem
from app.db.models.audit import AuditEntry
from app.db.models.courses import Membership
from app.domain.people import username_key
from app.domain.permissions import Actor, Permission
from app.domain.text import printable
from app.services.accounts.memberships import find_course
from app.services.core.paging import Page, PageRequest, page_of_query

# No user name can be this.
OPERATOR_NAME = "(command line)"


class AuditView(BaseModel):
    id: int
    at: datetime
    actor: str = Field(description="A user name.", examples=["admin"])
    action: str = Field(examples=["grade.overridden"])
    course: str | None
    user: str | None = Field(description="Whose grade or access it is about.")
    assignment: str | None
    problem: str | None
    before: dict[str, Any] | None = Field(description="What changed. Null if it is new.")
    after: dict[str, Any] | None = Field(description="With the `reason`, if one was given.")


@dataclass(frozen=True)
class AuditFilter:
    actor: str | None = None
    user: str | None = None
    assignment: str | None = None
    # An action, or its first word.
    action: str | None = None


def list_entries(
    database: Database, actor: Actor, wanted: AuditFilter, page: PageRequest, *, everything: bool
) -> Page[AuditView]:
    """Newest first. A course's also has the changes to its members' accounts and its problems."""
    actor.require(Permission.VIEW_WHOLE_AUDIT if everything else Permission.VIEW_AUDIT)
    query = select(AuditEntry)
    for column, name in ((AuditEntry.actor_id, wanted.actor), (AuditEntry.user_id, wanted.user)):
        if name:
            query = query.where(
                column.in_(select(User.id).filter_by(username_key=username_key(name)))
            )
    if wanted.assignment:
        query = query.filter_by(assignment=printable(wanted.assignment))
    if wanted.action:
        query = query.where(AuditEntry.action.startswith(printable(wanted.action), autoescape=True))
    with database.read() as session:
        if not everything:
            course_id = find_course(session, actor.course).id
            is_member = exists().where(
                Membership.course_id == course_id,
                Membership.user_id == AuditEntry.user_id,
                Membership.removed_at.is_(None) | (AuditEntry.at <= Membership.removed_at),
            )
            assigned = (
                select(Problem.slug)
                .join(AssignmentProblem)
                .join(Assignment)
                .where(Assignment.course_id == course_id)
            )
            of_account = is_member & AuditEntry.course_id.is_(None) & AuditEntry.problem.is_(None)
            of_problem = AuditEntry.problem.in_(assigned) & (
                AuditEntry.action.startswith("problem.")
                | (is_member & AuditEntry.course_id.is_(None))
            )
            query = query.where((AuditEntry.course_id == course_id) | of_account | of_problem)
        return page_of_query(session, query, AuditEntry.id, page, _view, newest_first=True)


def _view(entry: AuditEntry) -> AuditView:
    return AuditView(
        id=entry.id,
        at=entry.at,
        actor=entry.actor.username if entry.actor else entry.agent or OPERATOR_NAME,
        action=entry.action,
        course=entry.course.slug if entry.course else None,
        user=entry.user.username if entry.user else None,
        assignment=entry.assignment,
        problem=entry.problem,
        before=entry.before,
        after=(entry.after or {}) | {"reason": entry.reason} if entry.reason else entry.after,
    )
