"""A contest's scoreboard, and its reveal."""

import time
from functools import lru_cache
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from app.api.dependencies import AppContext, Caller, FilterNotes
from app.api.routes.assignments import AssignmentSlug
from app.http.limiters import scoreboard_readers
from app.http.shared_bodies import SharedBody
from app.services.core.paging import MAX_LIMIT, Page, PageRequest, page_of_list
from app.services.grading.scoreboards import reading, resolving
from app.services.grading.scoreboards.boards import Board
from app.services.grading.scoreboards.views import Reveal, RowView, SummaryView

router = APIRouter(tags=["assignments"])

View = Annotated[
    Literal["public"] | None, Query(description="For staff: the board that students get.")
]


@router.get(
    "/assignments/{slug}/scoreboard",
    response_model=Page[RowView],
    responses={304: {"description": "It has not changed since the `ETag` in `If-None-Match`."}},
)
async def get_scoreboard(
    context: AppContext,
    caller: Caller,
    request: Request,
    slug: AssignmentSlug,
    notes: FilterNotes,
    view: View = None,
    limit: Annotated[int | None, Query(ge=1, le=MAX_LIMIT, description="Else all rows.")] = None,
    cursor: Annotated[str | None, Query(description="`next` of the previous page.")] = None,
) -> Response:
    """From the top. Staff get the true board, and the assignment's students the public one."""
    asked_at = time.monotonic()

    def answer() -> Response:
        found = reading.read(context, caller, slug, public=bool(view), asked_at=asked_at)
        return _body(found.board, limit, cursor, tuple(notes)).answer(request)

    return await scoreboard_readers.run(answer)


@router.get("/assignments/{slug}/scoreboard/summary")
@scoreboard_readers.limit
def get_scoreboard_summary(
    context: AppContext, caller: Caller, slug: AssignmentSlug, view: View = None
) -> SummaryView:
    """Its problems, how far it is frozen, and a student's own row."""
    return reading.read(context, caller, slug, public=bool(view)).summary


@router.post("/assignments/{slug}/scoreboard/reveal")
def reveal_scoreboard(
    context: AppContext, caller: Caller, slug: AssignmentSlug, wanted: Reveal
) -> SummaryView:
    """For instructors. Gives the public board's summary."""
    return resolving.reveal(context, caller, slug, wanted)


@lru_cache(maxsize=16)
def _body(
    board: Board, limit: int | None, cursor: str | None, notes: tuple[str, ...]
) -> SharedBody:
    rows = [reading.row_view(board, row) for row in board.rows.values()]
    cut = page_of_list(rows, PageRequest(limit or len(rows), cursor))
    page = Page[RowView](items=cut.items, next=cut.next, notes=list(notes))
    return SharedBody(page.model_dump_json(), "application/json")
