"""Maps as pictures of their own, for those that are too large or too many to put into a page."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Query, Response

from app.domain.permissions import Actor
from app.http.limiters import painters
from app.services.core.context import Context
from app.services.grids.picture_files import PictureRequest
from app.web.visit import Visit

WantedMap = Annotated[int | None, Query(ge=1, le=10**9, alias="map")]


async def picture(
    draw: Callable[[Context, Actor, int, PictureRequest], str],
    visit: Visit,
    key: int,
    wanted: int | None,
    *,
    legend: bool = True,
) -> Response:
    request = PictureRequest(map=wanted, legend=legend)
    svg = await painters.run(draw, visit.context, visit.actor, key, request)
    return Response(svg, media_type="image/svg+xml")
