"""Everybody's submissions. Each one opens on the page that its author sees, with more on it."""

from fastapi import APIRouter, Response

from app.web.dependencies import CurrentVisit, Paging
from app.web.pages.history import FILTERS, filtered_page

router = APIRouter(prefix="/teach/submissions")


@router.get("", dependencies=FILTERS)
def submissions_page(visit: CurrentVisit, page: Paging, user: str = "") -> Response:
    return filtered_page(visit, page, "teaching/course/submissions.html", user.strip())
