"""The legend of an SVG."""

from collections.abc import Sequence

from app.domain.grid import GridMap, MapFormat
from app.domain.routes import Direction, Route, Step
from app.pictures import captions
from app.pictures.colours import MOVE_COLOUR, PAPER, SHOT_COLOUR
from app.pictures.markup import element, label, label_width, number, placed
from app.pictures.styles import CellStyle, styles_of
from app.pictures.svg_cells import tile
from app.pictures.svg_route import burst
from app.pictures.svg_steps import tag
from app.pictures.textures import TILE

# A drawing of one tile's size, and what it means.
Entry = tuple[str, str]

_FONT = 13
_SAMPLE = 32
_LINE = 38
_GAP = 8


def legend_entries(
    styles: Sequence[CellStyle], grid: GridMap | None, route: Route, language: str
) -> list[Entry]:
    entries = [
        (tile(style, letter_scale=1.5), captions.cell_name(style.kind, grid)) for style in styles
    ]
    if any(not leg.step.is_shot for leg in route):
        line = element("path", d="M-20 0h40", stroke=MOVE_COLOUR, stroke_width=4)
        entries.append((line + placed(-2, 0, 1.4, tag("1", Step(Direction.RIGHT))), captions.MOVE))
    if any(leg.step.is_shot for leg in route):
        line = element(
            "path", d="M-20 0h40", stroke=SHOT_COLOUR, stroke_width=2, stroke_dasharray="4 2"
        )
        sample = tag("1", Step(Direction.RIGHT, is_shot=True))
        entries.append((line + placed(-2, 0, 1.4, sample), captions.SHOT))
        entries.append((placed(0, 0, 1.6, burst()), captions.HIT))
    return [(drawing, meaning.in_language(language)) for drawing, meaning in entries]


def loose_legend(
    map_format: MapFormat, grid: GridMap | None, route: Route, language: str
) -> list[Entry]:
    """For a page to lay out: each drawing is an SVG of its own, and each meaning is plain text."""
    box = {"x": -TILE / 2, "y": -TILE / 2, "width": TILE, "height": TILE}
    paper = element("rect", **box, fill=PAPER)
    frame = {"viewBox": " ".join(map(number, box.values())), "aria_hidden": "true"}
    return [
        (element("svg", paper, drawing, **frame), meaning)
        for drawing, meaning in legend_entries(styles_of(map_format), grid, route, language)
    ]


def entry_width(entry: Entry) -> float:
    return _SAMPLE + _GAP + label_width(entry[1], _FONT)


def legend(entries: Sequence[Entry], left: float, top: float, width: float) -> tuple[str, float]:
    """Fills lines of that width; a width of 0 gives a column. Also gives its lower edge."""
    parts = []
    x, y = left, top + _SAMPLE / 2
    for entry in entries:
        if x > left and x + entry_width(entry) > left + width:
            x, y = left, y + _LINE
        parts.append(placed(x + _SAMPLE / 2, y, 0.8, entry[0]))
        parts.append(label(entry[1], x + _SAMPLE + _GAP, y, _FONT))
        x += entry_width(entry) + 2 * _GAP
    return element("g", *parts, class_="legend"), y + _SAMPLE / 2
