"""Maps as pictures of their own, for those that are too large or too many to put into a page."""

from collections.abc import Callable
from typing import Annotated

from anyio import CapacityLimiter, to_thread
from fastapi import Depends, Query, Response

from app.domain.people import Actor
from app.services.core.context import Context
from app.services.grids.picture_files import PictureRequest
from app.web.visit import Visit

# Drawing a large map is Python work, and one page asks for many.
_painters = CapacityLimiter(1)


async def _wanted(map: Annotated[int | None, Query(ge=1, le=10**9)] = None) -> PictureRequest:
    return PictureRequest(map=map)


WantedMap = Annotated[PictureRequest, Depends(_wanted)]


async def picture(
    draw: Callable[[Context, Actor, int, PictureRequest], str],
    visit: Visit,
    key: int,
    wanted: PictureRequest,
) -> Response:
    svg = await to_thread.run_sync(draw, visit.context, visit.actor, key, wanted, limiter=_painters)
    return Response(svg, media_type="image/svg+xml")
