"""The bar at the top of a page: an exam's clock, announcements, answers and waiting questions."""

from fastapi import APIRouter, Request, Response

from app.services.grading import news
from app.services.grading.news import Watch
from app.web.dependencies import CLOCK_ADDRESS, CurrentVisit

router = APIRouter()
CHANGES_ADDRESS = f"{CLOCK_ADDRESS}/changed"


@router.get(CLOCK_ADDRESS)
def exam_clock(
    visit: CurrentVisit, course: str = "", assignment: str = "", problem: str = ""
) -> Response:
    """With the other parts of the asking page that follow the news."""
    watch = Watch(course, assignment, problem)
    found = news.read(visit.context, visit.actor, watch)
    return visit.fragment("parts/news.html", news=found, watch=watch)


def has_changed(request: Request, topics: str = "", stamp: str = "") -> bool:
    """Whether the bar that came with these is out of date.

    Every open page asks it every few seconds, so site.py puts no guard before it.
    """
    return news.has_changed(request.app.state.context, topics.split(), stamp)
