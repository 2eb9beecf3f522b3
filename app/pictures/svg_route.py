"""Draws the lines of a route, in cell units: moves solid, shots dashed in a lane beside them."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from app.domain.routes import Cell, Leg
from app.pictures.colours import MOVE_COLOUR, PAPER, SHOT_COLOUR
from app.pictures.layout import Panel, round_stride
from app.pictures.markup import element, number, placed, reference
from app.pictures.svg_cells import pattern
from app.pictures.textures import TILE

# How far shots are drawn below and to the right of the cell centres, in cells.
SHOT_LANE = 0.3

_MOST_ARROWS = 1000
# In pixels. On smaller cells a line that fits them is too thin to find.
_THINNEST_PLAIN_CELL = 12
# Beyond this, lines wide enough to see from afar would hide the map.
_MOST_BOLD_MOVES = 5000
# Beyond this, a shot that only clears the next move's cell is drawn as its burst alone.
_MOST_PLAIN_SHOTS = 5000


def burst() -> str:
    """Marks a cell that is hit. In tile units."""
    outline = "M0-7.5L1.7-4 5.3-5.3 4-1.7 7.5 0 4 1.7 5.3 5.3 1.7 4 0 7.5"
    outline += "-1.7 4-5.3 5.3-4 1.7-7.5 0-4-1.7-5.3-5.3-1.7-4z"
    return element("path", d=outline, fill=SHOT_COLOUR, stroke=PAPER, stroke_width=1)


def hit_pattern() -> str:
    return pattern("hit", placed(SHOT_LANE * TILE, SHOT_LANE * TILE, 1, burst()))


def route_lines(legs: Sequence[Leg], panel: Panel) -> str:
    moves = [leg for leg in legs if not leg.step.is_shot]
    shots = [leg for leg in legs if leg.step.is_shot]
    parts = _move_lines(moves, panel) if moves else []
    if shots:
        flights = shots if len(shots) <= _MOST_PLAIN_SHOTS else _shots_aside(legs)
        if flights:
            parts.append(_shot_lines(flights))
        parts.append(_hits(shots))
    return element("g", *parts, fill="none", stroke_linejoin="round")


def _move_lines(moves: Sequence[Leg], panel: Panel) -> list[str]:
    path = _joined((leg.origin, leg.end) for leg in moves)
    is_bold = len(moves) <= _MOST_BOLD_MOVES
    width = min(max(0.09, 3.5 / panel.cell), 0.3) if is_bold else 0.25
    parts = []
    if is_bold and panel.cell < _THINNEST_PLAIN_CELL:
        # Seen from afar, while the cells under it can still be read from close up.
        for colour, pixels, opacity in ((PAPER, 11, 0.65), (MOVE_COLOUR, 4.5, 0.5)):
            band = pixels / panel.cell
            parts.append(element("path", d=path, stroke=colour, stroke_width=band, opacity=opacity))
    elif is_bold:
        parts.append(element("path", d=path, stroke=PAPER, stroke_width=width + 2.5 / panel.cell))
    parts.append(element("path", d=path, class_="moves", stroke=MOVE_COLOUR, stroke_width=width))
    return [*parts, _arrows(moves, width, panel)]


def _shots_aside(legs: Sequence[Leg]) -> list[Leg]:
    """The shots that are not followed at once by a move into the cell that they hit."""
    return [
        leg
        for leg, after in zip_longest(legs, legs[1:])
        if leg.step.is_shot and (after is None or after.step.is_shot or after.end != leg.end)
    ]


def _joined(lines: Iterable[tuple[Cell, Cell]]) -> str:
    """A path of straight lines. One that starts where the last ended costs two bytes or none."""
    parts: list[str] = []
    at: Cell | None = None
    axis, length = "", 0
    for origin, end in lines:
        down, right = end[0] - origin[0], end[1] - origin[1]
        next_axis, next_length = ("v", down) if down else ("h", right)
        if origin == at and next_axis == axis and next_length * length > 0:
            length += next_length
        else:
            if axis:
                parts.append(f"{axis}{length}")
            if at is None:
                parts.append(f"M{origin[1]} {origin[0]}")
            elif origin != at:
                parts.append(f"m{origin[1] - at[1]} {origin[0] - at[0]}")
            axis, length = next_axis, next_length
        at = end
    return "".join(parts) + f"{axis}{length}"


def _arrows(moves: Sequence[Leg], line_width: float, panel: Panel) -> str:
    """Arrowheads on the line, which show its direction between the numbered tags."""
    size = min(0.8 * line_width + 0.02, 3.6 / panel.cell)
    stride = round_stride(max(len(moves) / _MOST_ARROWS, 16 / panel.cell))
    parts = []
    for leg in moves[::stride]:
        down, right = leg.step.direction.value
        x, y = (leg.origin[1] + leg.end[1]) / 2, (leg.origin[0] + leg.end[0]) / 2
        corners = (
            (x + size * right, y + size * down),
            (x - size * (right + down), y - size * (down + right)),
            (x - size * (right - down), y - size * (down - right)),
        )
        parts.append("M" + " ".join(number(value) for corner in corners for value in corner) + "z")
    return element(
        "path", d="".join(parts), class_="arrows", fill=PAPER, stroke=MOVE_COLOUR, stroke_width=0.03
    )


def _shot_lines(shots: Sequence[Leg]) -> str:
    path = _joined((leg.origin, leg.end) for leg in shots)
    parts = [
        element(
            "path",
            d=path,
            class_="shots",
            stroke=SHOT_COLOUR,
            stroke_width=0.05,
            stroke_dasharray=".12 .08",
        )
    ]
    if len(shots) <= _MOST_ARROWS:
        muzzles = "".join(f"M{leg.origin[1]} {leg.origin[0]}h.001" for leg in shots)
        parts.insert(0, element("path", d=path, stroke=PAPER, stroke_width=0.09))
        parts.append(
            element(
                "path", d=muzzles, stroke=SHOT_COLOUR, stroke_width=0.14, stroke_linecap="round"
            )
        )
    return placed(SHOT_LANE, SHOT_LANE, 1, *parts)


def _hits(shots: Sequence[Leg]) -> str:
    """A line one cell thick over the cells that are hit, painted with a burst on each."""
    lines = []
    last = None
    for hit in dict.fromkeys(leg.end for leg in shots):
        if last is not None and abs(hit[0] - last[0]) + abs(hit[1] - last[1]) == 1:
            lines.append((last, hit))
        else:
            lines.append((hit, hit))
        last = hit
    return element(
        "path",
        d=_joined(lines),
        class_="hits",
        stroke=reference("hit"),
        stroke_linecap="square",
        stroke_linejoin="miter",
    )
