"""Explanations and pictures."""

from typing import Annotated, Any

from anyio import to_thread
from fastapi import APIRouter, Depends, Query, Request, Response

from app.api.dependencies import AppContext, Caller, SendersDecoding, Slug
from app.http import bodies
from app.http.limiters import painters
from app.http.parameters import Id
from app.services.grids import picture_files
from app.services.grids.picture_files import PictureFormat, PictureRequest
from app.services.submissions import explanations
from app.services.submissions.explanations import ExplanationView

router = APIRouter(tags=["explanations"])


AS_TEXT: dict[int | str, dict[str, Any]] = {
    200: {"description": "SVG, or text if `format` asks for it.", "content": {"text/plain": {}}}
}


class Picture(Response):
    media_type = "image/svg+xml"

    @classmethod
    def of(cls, drawing: str, request: PictureRequest) -> "Picture":
        is_svg = request.format is PictureFormat.SVG
        return cls(drawing, media_type=None if is_svg else "text/plain")


async def _picture_request(
    format: PictureFormat = PictureFormat.SVG,
    map: Annotated[int | None, Query(ge=1, le=10**9, description="Which map, from 1.")] = None,
    route: Annotated[
        bool | None, Query(description="By default drawn if you may know the answer.")
    ] = None,
) -> PictureRequest:
    return PictureRequest(format, map, route)


Wanted = Annotated[PictureRequest, Depends(_picture_request)]


@router.get(
    "/submissions/{submission_id}/explanation",
    responses={202: {"model": ExplanationView, "description": "The search is still running."}},
)
async def get_explanation(
    context: AppContext,
    caller: Caller,
    submission_id: Id,
    response: Response,
    wait: Annotated[bool, Query(description="Wait a bounded time for the search.")] = False,
) -> ExplanationView:
    """Hints, and a small fresh input on which the program fails."""
    if wait:
        view = await explanations.wait_for_explanation(context, caller, submission_id)
    else:
        view = await to_thread.run_sync(
            explanations.get_explanation, context, caller, submission_id
        )
    response.status_code = 202 if view.state == "searching" else 200
    return view


@router.get(
    "/submissions/{submission_id}/explanation/picture", response_class=Picture, responses=AS_TEXT
)
@painters.limit
def draw_counterexample(
    context: AppContext, caller: Caller, submission_id: Id, wanted: Wanted
) -> Picture:
    """The counterexample, with an optimal route."""
    drawing = picture_files.draw_counterexample(context, caller, submission_id, wanted)
    return Picture.of(drawing, wanted)


@router.get("/cases/{case_id}/picture", response_class=Picture, responses=AS_TEXT)
async def draw_case(context: AppContext, caller: Caller, case_id: Id, wanted: Wanted) -> Picture:
    drawing = await painters.run(picture_files.draw_case, context, caller, case_id, wanted)
    return Picture.of(drawing, wanted)


@router.post(
    "/problems/{slug}/picture",
    response_class=Picture,
    responses=AS_TEXT,
    openapi_extra=bodies.MAP_FILE_BODY,
)
async def draw_own_map(
    context: AppContext,
    caller: Caller,
    slug: Slug,
    request: Request,
    decoding: SendersDecoding,
    wanted: Wanted,
) -> Picture:
    """Draws a map file of your own. Nothing is stored."""
    async with bodies.spooled_file(context, request, decoding) as sent:
        drawing = await painters.run(
            picture_files.draw_own_map, context, caller, slug, sent, wanted
        )
    return Picture.of(drawing, wanted)
