"""Makes the unique cells, such as the start and the goal, easy to find."""

import math
from collections.abc import Sequence

from app.domain.grid import GridMap
from app.domain.routes import Route
from app.pictures.colours import INK, PAPER
from app.pictures.layout import ROOMY_CELL, Panel
from app.pictures.markup import element, number, placed
from app.pictures.styles import CellStyle
from app.pictures.svg_cells import badge
from app.pictures.textures import TILE

Point = tuple[float, float]

_SMALLEST_READABLE_CELL = 18
_RING = 8
_REACH = 44
_LEGS_NEAR_AN_END = 60


def landmarks(
    styles: Sequence[CellStyle], grid: GridMap, route: Route, panel: Panel
) -> tuple[str, list[Point]]:
    """Their markup, and the points that step numbers must keep clear of."""
    centres = {
        style: panel.centre(*cell)
        for style in styles
        if style.kind.unique and panel.holds(cell := grid.find(style.kind.symbol))
    }
    parts = [placed(*at, panel.cell / TILE, badge(style)) for style, at in centres.items()]
    taken = list(centres.values()) if panel.cell < ROOMY_CELL else []
    if panel.cell < _SMALLEST_READABLE_CELL:
        ends = (*route[:_LEGS_NEAR_AN_END], *route[-_LEGS_NEAR_AN_END:])
        on_route = [panel.centre(*leg.end) for leg in ends]
        for style, centre in centres.items():
            spot = _free_spot(centre, panel, taken + on_route)
            taken.append(spot)
            parts.append(_pin(style, centre, spot))
    return element("g", *parts, class_="landmarks"), taken


def _free_spot(centre: Point, panel: Panel, taken: Sequence[Point]) -> Point:
    def merit(spot: Point) -> tuple[bool, float]:
        x, y = spot[0] - panel.left, spot[1] - panel.top
        inside = min(x, y, panel.width - x, panel.height - y) >= 12
        return inside, round(min(math.dist(spot, other) for other in taken))

    angles = (math.radians(degrees) for degrees in range(0, 360, 15))
    spots = ((centre[0] + _REACH * math.cos(a), centre[1] + _REACH * math.sin(a)) for a in angles)
    return max(spots, key=merit)


def _pin(style: CellStyle, centre: Point, spot: Point) -> str:
    """A ring around the cell, and a large badge beside it, which leaves the cell in sight."""
    x, y = (near + (far - near) * _RING / _REACH for near, far in zip(centre, spot, strict=True))
    pointer = element("circle", cx=centre[0], cy=centre[1], r=_RING) + element(
        "path", d=f"M{number(x)} {number(y)}L{number(spot[0])} {number(spot[1])}"
    )
    return element(
        "g",
        element("g", pointer, fill="none", stroke=PAPER, stroke_width=4, opacity=0.6),
        element("circle", cx=spot[0], cy=spot[1], r=20, fill=PAPER, opacity=0.6),
        element("g", pointer, fill="none", stroke=INK, stroke_width=1.2),
        placed(*spot, 1.25, badge(style), opacity=0.85),
        class_="pin",
    )
