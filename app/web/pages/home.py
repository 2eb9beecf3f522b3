"""The first page."""

from functools import partial

from fastapi import APIRouter, Response

from app.services import problems
from app.web.dependencies import CurrentVisit, every

router = APIRouter()


@router.get("/")
def home_page(visit: CurrentVisit) -> Response:
    listed = every(partial(problems.list_problems, visit.context, visit.actor))
    return visit.page("home.html", problems=list(listed))
