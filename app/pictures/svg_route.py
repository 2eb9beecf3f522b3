"""Draws the lines of a route, in cell units: moves solid, shots dashed in a lane beside them."""

from collections.abc import Iterable, Sequence

from app.domain.routes import Cell, Leg
from app.pictures.colours import MOVE_COLOUR, PAPER, SHOT_COLOUR
from app.pictures.layout import Panel, round_stride
from app.pictures.markup import element, number, placed, reference
from app.pictures.svg_cells import pattern
from app.pictures.textures import TILE

# How far shots are drawn below and to the right of the cell centres, in cells.
SHOT_LANE = 0.3

_MOST_ARROWS = 1000
# Beyond this, lines wide enough to see from afar would hide the map.
_MOST_BOLD_MOVES = 5000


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
    width = max(0.09, 3 / panel.cell) if len(moves) <= _MOST_BOLD_MOVES else 0.25
    parts = []
    if moves:
        path = _joined((leg.origin, leg.end) for leg in moves)
        if len(moves) <= _MOST_BOLD_MOVES:
            parts.append(
                element("path", d=path, stroke=PAPER, stroke_width=width + 2.5 / panel.cell)
            )
        parts.append(
            element("path", d=path, class_="moves", stroke=MOVE_COLOUR, stroke_width=width)
        )
        parts.append(_arrows(moves, width))
    if shots:
        parts += [_shot_lines(shots), _hits(shots)]
    return element("g", *parts, fill="none", stroke_linejoin="round")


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


def _arrows(moves: Sequence[Leg], line_width: float) -> str:
    """Notches inside the line, which show its direction to a reader who zooms in."""
    size = max(0.4 * line_width, 0.08)
    parts = []
    for leg in moves[:: round_stride(len(moves) / _MOST_ARROWS)]:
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
    for leg in shots:
        hit = leg.end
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
