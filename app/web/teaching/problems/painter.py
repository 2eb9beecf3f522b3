"""The map painter. Its form holds the map as text, so it also works without a script."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from app.db.base import MAX_ID
from app.domain.errors import GridjudgeError
from app.http.limiters import Limiter, solvers
from app.services.grids import case_details, map_editor
from app.services.grids.map_editor import Solution
from app.web.dependencies import CurrentVisit
from app.web.teaching.problems import adding
from app.web.teaching.problems.frame import problem_page
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/problems/{slug}/paint")

# Apart from the uploads' solvers, which may be busy for minutes.
_quick_solvers = Limiter(2)


@router.get("")
def painter_page(
    visit: CurrentVisit,
    slug: str,
    case: Annotated[int | None, Query(ge=0, le=MAX_ID)] = None,
    map: int = 1,
) -> Response:
    """With `case`, it starts from a copy of one of that case's maps."""
    if case is None:
        return _page(visit, slug)
    return _page(
        visit, slug, text=case_details.read_map(visit.context, visit.actor, slug, case, map)
    )


@router.post("")
@solvers.limit
def save_map(visit: CurrentVisit, slug: str) -> Response:
    try:
        added = adding.store_maps(visit, slug, visit.form.text("map"), "painted")
    except MENDABLE as error:
        return _page(visit, slug, error)
    return adding.added_page(visit, slug, added)


@router.post("/answer")
@_quick_solvers.limit
def answer_map(visit: CurrentVisit, slug: str, part: bool = False) -> Response:
    solution, fault = None, ""
    try:
        solution = map_editor.solve(visit.context, visit.actor, slug, visit.form.text("map"))
    except MENDABLE as error:
        if not part:
            return _page(visit, slug, error)
        fault = visit.explain(error)
    if not part:
        return _page(visit, slug, solution=solution)
    template = "teaching/problems/solution.html"
    return visit.fragment(template, status=422 if fault else 200, solution=solution, fault=fault)


def _page(
    visit: Visit,
    slug: str,
    error: GridjudgeError | None = None,
    *,
    text: str = "",
    solution: Solution | None = None,
) -> Response:
    palette = map_editor.palette(visit.context, visit.actor, slug)
    values = {"palette": palette, "text": text or palette.blank_map, "solution": solution}
    return problem_page(visit, slug, "painter", error, fault="", **values)
