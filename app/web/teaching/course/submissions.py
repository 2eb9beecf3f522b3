"""Everybody's submissions. Each one opens on the page that its author sees, with more on it."""

from fastapi import APIRouter, Response

from app.services.submissions.history_filters import HistoryFilter
from app.web.dependencies import CurrentVisit, Paging, filtered_by
from app.web.pages.history import FILTER_NAMES, filtered_page
from app.web.teaching.course import choices

router = APIRouter(prefix="/teach/submissions")


@router.get("", dependencies=filtered_by(*FILTER_NAMES, "section", "assignment"))
def submissions_page(visit: CurrentVisit, page: Paging, user: str = "") -> Response:
    query = visit.request.query_params
    wanted = HistoryFilter(
        user=user.strip(),
        course=visit.actor.course if visit.has_several_courses else None,
        section=query.get("section"),
        assignment=query.get("assignment"),
    )
    return filtered_page(
        visit,
        page,
        "teaching/course/submissions.html",
        wanted,
        sections=[(each.name, each.name) for each in choices.all_sections(visit)],
        assignments=[(each.slug, each.title) for each in choices.all_assignments(visit)],
    )
