"""Numbers the steps of a route with tags that point the way, as many as there is room for."""

from collections.abc import Sequence

from app.domain.routes import Direction, Leg, Route, Step
from app.pictures.colours import MOVE_COLOUR, PAPER, SHOT_COLOUR
from app.pictures.layout import ROOMY_CELL, Panel, round_stride
from app.pictures.markup import element, label, number, placed
from app.pictures.svg_landmarks import Point
from app.pictures.svg_route import SHOT_LANE

# Longer numbers on every step would cover each other.
_LONGEST_FULLY_NUMBERED = 99
_MOST_TAGS_ON_ROOMY_CELLS = 200
_MOST_TAGS = 25


def tag(text: str, step: Step) -> str:
    """Centred on the origin. A move's is filled and a shot's hollow: no colour is needed."""
    x, y, tip = _half_width(text), 5.5, 5
    corners = {
        Direction.UP: ((-x, -y), (0, -y - tip), (x, -y), (x, y), (-x, y)),
        Direction.DOWN: ((-x, -y), (x, -y), (x, y), (0, y + tip), (-x, y)),
        Direction.LEFT: ((-x, -y), (x, -y), (x, y), (-x, y), (-x - tip, 0)),
        Direction.RIGHT: ((-x, -y), (x, -y), (x + tip, 0), (x, y), (-x, y)),
    }[step.direction]
    points = " ".join(number(value) for corner in corners for value in corner)
    fill, ink = (PAPER, SHOT_COLOUR) if step.is_shot else (MOVE_COLOUR, PAPER)
    return element("polygon", points=points, fill=fill, stroke=ink, stroke_width=0.8) + label(
        text, 0, 0, 9, fill=ink, font_weight="bold", text_anchor="middle"
    )


def step_tags(route: Route, panel: Panel, keep_clear: Sequence[Point]) -> str:
    is_roomy = panel.cell >= ROOMY_CELL
    scale = max(1, panel.cell / 56) if is_roomy else 1.2
    stride = 1
    if not is_roomy or len(route) > _LONGEST_FULLY_NUMBERED:
        most = _MOST_TAGS_ON_ROOMY_CELLS if is_roomy else _MOST_TAGS
        stride = round_stride(max(len(route) / most, 100 / panel.cell))
    at_spot: dict[Point, list[int]] = {}
    # A route shorter than the stride still gets its last number.
    for n in range(min(stride, len(route)) or 1, len(route) + 1, stride):
        if panel.holds(route[n - 1].origin):
            at_spot.setdefault(_spot(route[n - 1], panel), []).append(n)
    taken = list(keep_clear)
    tags = []
    for (x, y), numbers in at_spot.items():
        # Where the route passes again, the tag points the way of the first pass.
        text = ",".join(map(str, numbers[:2])) + ("…" if len(numbers) > 2 else "")
        if stride > 1:
            room = scale * _half_width(text) + 24
            if any(abs(x - other[0]) < room and abs(y - other[1]) < 26 for other in taken):
                continue
            taken.append((x, y))
        tags.append(placed(x, y, scale, tag(text, route[numbers[0] - 1].step)))
    return element("g", *tags, class_="steps")


def _half_width(text: str) -> float:
    return max(5.5, 3.1 * len(text) + 1)


def _spot(leg: Leg, panel: Panel) -> Point:
    down, right = leg.step.direction.value
    row, column = leg.origin[0] + down / 2, leg.origin[1] + right / 2
    if leg.step.is_shot:
        # Nearer the muzzle than the middle, to leave room for the burst.
        row, column = row + SHOT_LANE - down * 0.08, column + SHOT_LANE - right * 0.08
    return panel.centre(row, column)
