"""The submissions that count and that no grader has read."""

from collections.abc import Iterable

from pydantic import BaseModel

from app.domain.permissions import Actor, Permission
from app.services.core.context import Context
from app.services.core.paging import Page, PageRequest
from app.services.grading import gradebook
from app.services.grading.gradebook import GradeRow


class Ungraded(BaseModel):
    submission_id: int
    user: str
    name: str
    problem: str


def ungraded(
    context: Context, actor: Actor, slug: str, problem: str | None = None
) -> list[Ungraded]:
    """Oldest first. One that a better submission has replaced since it was graded is back."""
    actor.require(Permission.GRADE)
    return waiting_in(gradebook.assignment_page(context, actor, slug).items, problem)


def waiting_in(rows: Iterable[GradeRow], problem: str | None = None) -> list[Ungraded]:
    waiting = [
        Ungraded(
            submission_id=cell.submission_id, user=row.user, name=row.name, problem=cell.problem
        )
        for row in rows
        for cell in row.scores
        if cell.submission_id and problem in (None, cell.problem)
        if not (cell.graded or cell.overridden or cell.excused or cell.counts_in)
    ]
    return sorted(waiting, key=lambda each: each.submission_id)


def ungraded_page(
    context: Context, actor: Actor, slug: str, problem: str | None, page: PageRequest
) -> Page[Ungraded]:
    rest = [
        each
        for each in ungraded(context, actor, slug, problem)
        if each.submission_id > (page.last_key or 0)
    ]
    shown, cursor = page.cut(rest, lambda each: each.submission_id)
    return Page(items=list(shown), next=cursor, notes=page.notes)
