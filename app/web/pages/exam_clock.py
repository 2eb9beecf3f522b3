"""The bar that counts down on every page of a student who sits an exam."""

from fastapi import APIRouter, Response

from app.web.dependencies import CurrentVisit

router = APIRouter()


@router.get("/exam-clock")
def exam_clock(visit: CurrentVisit) -> Response:
    """A page's script asks now and then, and so learns of extra time, and of a lock-down."""
    return visit.fragment("parts/exam_bar.html")
