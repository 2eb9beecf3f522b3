"""Submissions as history.py reads them, each with what it counts for."""

from dataclasses import replace
from typing import TypeVar

from app.domain.permissions import Actor
from app.domain.text import shown
from app.services.core.context import Context
from app.services.core.paging import BatchedPage, Page, PageRequest
from app.services.grading import credit, revealing
from app.services.submissions import history
from app.services.submissions.history_filters import HistoryFilter
from app.services.submissions.submission_views import (
    SubmissionLine,
    SubmissionView,
)

View = TypeVar("View", SubmissionView, SubmissionLine)


def get_submission(context: Context, actor: Actor, submission_id: int) -> SubmissionView:
    """Also reveals a hidden case of it, if one is due."""
    view = history.get_submission(context, actor, submission_id)
    if view.user == actor.username and revealing.reveal_if_due(context, view):
        view = history.get_submission(context, actor, submission_id)
    return _credited(context, actor, [view])[0]


def list_submissions(
    context: Context, actor: Actor, wanted: HistoryFilter, page: PageRequest, *, with_cases: bool
) -> BatchedPage[SubmissionView]:
    listed = history.list_submissions(context, actor, wanted, page, with_cases=with_cases)
    return replace(listed, batches=(_credited(context, actor, batch) for batch in listed.batches))


def list_lines(
    context: Context, actor: Actor, wanted: HistoryFilter, page: PageRequest
) -> Page[SubmissionLine]:
    listed = history.list_lines(context, actor, wanted, page)
    _credited(context, actor, listed.items)
    return listed


def _credited(context: Context, actor: Actor, views: list[View]) -> list[View]:
    if views:
        with context.database.read() as session:
            found = credit.of_submissions(context, session, actor, [view.id for view in views])
        for view in views:
            own = found[view.id]
            view.counts_for = own.credits
            view.counts_message = shown([own.message], actor.language)[0] if own.message else None
    return views
