"""For instructors: what a map is painted with, and the answer of one that is not stored yet."""

from dataclasses import dataclass

from app.domain.errors import InvalidInputError
from app.domain.grid import GridMap, HeaderNumber, MapFormat
from app.domain.permissions import Actor, Permission
from app.domain.wording import say
from app.pictures import captions
from app.pictures.svg_parts import tile_patterns
from app.problems.child import in_child
from app.problems.solving import solve_one_map
from app.services.core.context import Context
from app.services.grids.inline_drawings import Drawing, Legs, drawn, legs_of
from app.services.problems import kinds
from app.services.submissions.explanations import MOST_CELLS_DRAWN_INLINE

# Of the map that the painter starts with, where the problem allows them.
FIRST_ROWS, FIRST_COLUMNS, FIRST_PARAMETER = 6, 8, 10


@dataclass(frozen=True)
class Palette:
    map_format: MapFormat
    # SVG: see `tile_patterns`.
    tiles: str
    blank_map: str


@dataclass(frozen=True)
class Solution:
    grid: GridMap
    answer: str
    legs: Legs
    route_summary: str
    # None if the map is too large.
    drawing: Drawing | None


def palette(context: Context, actor: Actor, slug: str) -> Palette:
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    map_format = kinds.map_solver(context, slug).map_format
    return Palette(map_format, tile_patterns(map_format), map_format.write([_blank(map_format)]))


def solve(context: Context, actor: Actor, slug: str, text: str) -> Solution:
    """Reads one map as an upload would. Nothing is stored."""
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    map_format = kinds.map_solver(context, slug).map_format
    solved = in_child(solve_one_map, text.encode(errors="replace"), slug, context.grid_problems)
    grid, route, legs = solved.grid, solved.route, legs_of(solved.route)
    drawing = None
    if grid.area <= MOST_CELLS_DRAWN_INLINE:
        drawing = drawn(map_format, grid, route, actor.language)
    summary = captions.route_summary(route).in_language(actor.language) if route else ""
    return Solution(grid, solved.answer, legs, summary, drawing)


def _blank(map_format: MapFormat) -> GridMap:
    """The plainest cell everywhere, but for the unique ones, which go to the two ends in turn."""
    if not map_format.ordinary_symbols:
        cause = say("This problem has only unique cells, so there is nothing to paint.")
        raise InvalidInputError("cannot-paint", cause)
    rows = _nearest(FIRST_ROWS, map_format.rows)
    columns = _nearest(FIRST_COLUMNS, map_format.columns)
    unique = "".join(kind.symbol for kind in map_format.cells if kind.unique)
    cells = unique[::2] + map_format.ordinary_symbols[0] * (rows * columns - len(unique))
    cells += unique[1::2]
    return GridMap(
        tuple(cells[row * columns : (row + 1) * columns] for row in range(rows)),
        tuple(_nearest(FIRST_PARAMETER, number) for number in map_format.parameters),
    )


def _nearest(wanted: int, allowed: HeaderNumber) -> int:
    return min(max(wanted, allowed.minimum), allowed.maximum)
