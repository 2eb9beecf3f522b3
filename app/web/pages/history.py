"""A user's own submissions."""

from dataclasses import replace
from datetime import UTC, date, datetime, time

from fastapi import APIRouter, Response

from app.domain.errors import InvalidInputError
from app.domain.text import quoted
from app.domain.verdicts import Verdict
from app.domain.wording import say
from app.services.core.paging import Page, PageRequest, every
from app.services.grading import credited_history
from app.services.problems import catalog
from app.services.submissions.history_filters import HistoryFilter
from app.services.submissions.submission_views import SubmissionLine
from app.services.workers import languages
from app.web.dependencies import CurrentVisit, Paging, filtered_by
from app.web.visit import Visit

router = APIRouter()

FILTER_NAMES = ("problem", "verdict", "language", "since", "until")


@router.get("/submissions", dependencies=filtered_by(*FILTER_NAMES))
def history_page(visit: CurrentVisit, page: Paging) -> Response:
    return filtered_page(visit, page, "history.html", HistoryFilter(user=visit.actor.username))


def filtered_page(
    visit: Visit, page: PageRequest, template: str, whose: HistoryFilter, **values: object
) -> Response:
    """For a template that includes parts/filters.html. It adds the address's filters to `whose`."""
    context, actor = visit.context, visit.actor
    refusal = None
    try:
        listed = credited_history.list_lines(context, actor, _wanted(visit, whose), page)
    except InvalidInputError as error:
        refusal, listed = error, Page[SubmissionLine](items=[], next=None)
    return visit.form_page(
        template,
        refusal,
        submissions=listed,
        problems=list(catalog.titles(context, actor).items()),
        languages=[(each.id, each.name) for each in every(languages.list_languages, context)],
        verdicts=list(Verdict),
        **values,
    )


def _wanted(visit: Visit, whose: HistoryFilter) -> HistoryFilter:
    """A filter that is left empty is sent as an empty text."""
    query = visit.request.query_params
    verdict = query.get("verdict")
    if verdict and verdict not in Verdict.__members__:
        raise InvalidInputError("bad-option", "There is no verdict {name}.", name=quoted(verdict))
    return replace(
        whose,
        problem=query.get("problem"),
        verdict=Verdict(verdict) if verdict else None,
        language=query.get("language"),
        since=_on_day(visit, query.get("since"), time.min),
        until=_on_day(visit, query.get("until"), time.max),
    )


def _on_day(visit: Visit, day: str | None, clock: time) -> datetime | None:
    if not day:
        return None
    try:
        return datetime.combine(date.fromisoformat(day), clock, visit.zone).astimezone(UTC)
    except (ValueError, OverflowError) as error:
        cause = say("{text} is not a date like 2026-03-01.")
        raise InvalidInputError("time-invalid", cause, text=quoted(day)) from error
