"""The map itself as text. Marks are ASCII: arrows are twice as wide on Chinese terminals."""

from collections.abc import Callable
from itertools import groupby

from app.domain.grid import GridMap
from app.domain.routes import Cell, Direction, Route
from app.domain.wording import say

# Takes a cell's symbol and the text that stands for such cells.
Painter = Callable[[str, str], str]

HIT = "*"
SEVERAL_WAYS = "+"
ARROWS = {Direction.UP: "^", Direction.DOWN: "v", Direction.LEFT: "<", Direction.RIGHT: ">"}

_COLUMNS = say("Columns {first}-{last}")
_SPACIOUS_PITCH = 8


def suits_spacious_map(grid: GridMap, route: Route) -> bool:
    """Between two cells there is room for one move with a number of two digits."""
    if not 0 < len(route) < 100 or grid.width > 12 or grid.height > 20:
        return False
    crossings = [frozenset((leg.origin, leg.end)) for leg in route if not leg.step.is_shot]
    return len(set(crossings)) == len(crossings)


def spacious_map(grid: GridMap, route: Route, paint: Painter) -> list[str]:
    """Every move stands between its two cells, with its number."""
    hits = {leg.end for leg in route if leg.step.is_shot}
    beside: dict[Cell, str] = {}
    below: dict[Cell, str] = {}
    for n, leg in enumerate(route, start=1):
        if leg.step.is_shot:
            continue
        direction, first = leg.step.direction, min(leg.origin, leg.end)
        if direction is Direction.RIGHT:
            beside[first] = f"-{n:->2}->"
        elif direction is Direction.LEFT:
            beside[first] = f"<-{n:-<2}-"
        else:
            below[first] = f" {ARROWS[direction]}{n}"
    columns = range(grid.width)
    lines = ["    " + "".join(f" {column + 1}".ljust(_SPACIOUS_PITCH) for column in columns)]
    for row, symbols in enumerate(grid.rows):
        cells = (
            paint(symbol, f" {symbol}{HIT if (row, column) in hits else ' '}")
            + beside.get((row, column), "").ljust(5)
            for column, symbol in enumerate(symbols)
        )
        lines.append(f"{row + 1:>3} " + "".join(cells))
        if row + 1 < grid.height:
            moves = (below.get((row, column), "").ljust(_SPACIOUS_PITCH) for column in columns)
            lines.append("    " + "".join(moves))
    return lines


def dense_map(grid: GridMap, route: Route, paint: Painter, language: str) -> list[str]:
    """A line a row, in panels of columns. A cell is followed by the way the route leaves it."""
    marks = _marks(route)
    pitch, per_panel = (3, 30) if route else (2, 40)
    margin = max(3, len(str(grid.height)))
    lines: list[str] = []
    for start in range(0, grid.width, per_panel):
        columns = range(grid.width)[start : start + per_panel]
        if grid.width > per_panel:
            heading = _COLUMNS.format(first=start + 1, last=columns.stop).in_language(language)
            lines += ["", heading] if start else [heading]
        lines.append(" " * (margin + 2) + _ruler(columns, pitch))
        for row, symbols in enumerate(grid.rows):
            runs = (
                paint(
                    symbol, "".join([(symbol + marks.get((row, c), "")).ljust(pitch) for c in run])
                )
                for symbol, run in groupby(columns, symbols.__getitem__)
            )
            lines.append(f"{row + 1:>{margin}}  " + "".join(runs))
    return lines


def _marks(route: Route) -> dict[Cell, str]:
    marks: dict[Cell, str] = {}
    for leg in route:
        if not leg.step.is_shot:
            arrow = ARROWS[leg.step.direction]
            marks[leg.origin] = arrow if marks.get(leg.origin, arrow) == arrow else SEVERAL_WAYS
    for hit in {leg.end for leg in route if leg.step.is_shot}:
        marks[hit] = HIT + marks.get(hit, "")
    return marks


def _ruler(columns: range, pitch: int) -> str:
    """Each number starts above its column. If they would touch, every fifth is written."""
    all_fit = len(str(columns.stop)) < pitch
    ruler = ""
    for offset, column in enumerate(columns):
        if all_fit or offset == 0 or (column + 1) % 5 == 0:
            ruler = ruler.ljust(offset * pitch) + str(column + 1)
    return ruler
