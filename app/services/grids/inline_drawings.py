"""Small maps as SVG to put into a page, each with the steps that play its route."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from app.domain.grid import GridMap, MapFormat
from app.domain.permissions import Actor
from app.domain.routes import Cell, Route
from app.pictures import draw_svg
from app.pictures.svg_legend import Entry, loose_legend
from app.problems.folder import GridProblem
from app.services.core.context import Context
from app.services.problems import kinds
from app.services.submissions.explanations import MOST_CELLS_DRAWN_INLINE, CounterexampleView

MOST_MAPS_OF_A_SAMPLE = 6

# Each step's name, such as "SR", with where it starts and where it ends or hits.
Legs = tuple[tuple[str, Cell, Cell], ...]


@dataclass(frozen=True)
class Drawing:
    svg: str
    legs: Legs
    # Apart from the picture, so that it does not shrink with it.
    legend: Sequence[Entry]


def with_route(problem: GridProblem, grid: GridMap, language: str) -> Drawing | None:
    """Only for a reader who may know the answer. None if the map is too large."""
    if grid.area > MOST_CELLS_DRAWN_INLINE:
        return None
    return drawn(problem.map_format, grid, problem.best_route(grid), language)


def drawn(map_format: MapFormat, grid: GridMap, route: Route | None, language: str) -> Drawing:
    svg = draw_svg(map_format, grid, route, language=language, with_legend=False)
    return Drawing(svg, legs_of(route), loose_legend(map_format, grid, route or (), language))


def legend_of_cells(problem: GridProblem, language: str) -> Sequence[Entry]:
    """It fits any of the problem's maps that shows no route."""
    return loose_legend(problem.map_format, None, (), language)


def legs_of(route: Route | None) -> Legs:
    return tuple((str(leg.step), leg.origin, leg.end) for leg in route or ())


def of_counterexample(
    context: Context, actor: Actor, slug: str, example: CounterexampleView
) -> Drawing | None:
    if not (problem := kinds.capabilities_by_slug(context, slug).drawing):
        return None
    grid = problem.map_format.read(example.input)[(example.map or 1) - 1]
    return with_route(problem, grid, actor.language)


@lru_cache(maxsize=64)
def of_sample(problem: GridProblem, data: bytes, language: str) -> Mapping[int, Drawing]:
    """Its first small maps, by their number from 1. Every visit to a problem's page asks."""
    maps = problem.map_format.read(data.decode())[:MOST_MAPS_OF_A_SAMPLE]
    drawings = (with_route(problem, grid, language) for grid in maps)
    return {number: drawing for number, drawing in enumerate(drawings, start=1) if drawing}
