"""Decides how large the cells of an SVG are, and cuts a long thin map into panels."""

from dataclasses import dataclass

from app.domain.grid import GridMap
from app.domain.routes import Cell

# All in pixels.
_LONGEST_SIDE = 1080
_SMALL_MAP_SIDE = 480
_LARGEST_CELL = 80
# From this size on, a cell has room for a badge and a numbered step beside it.
ROOMY_CELL = 36
_ROW_NUMBERS = 34
_COLUMN_NUMBERS = 24
_GAP = 16

_THIN_SIDE = 12
_PANEL_CELLS = 30


@dataclass(frozen=True)
class Panel:
    rows: range
    columns: range
    left: int
    top: int
    cell: int

    @property
    def width(self) -> int:
        return len(self.columns) * self.cell

    @property
    def height(self) -> int:
        return len(self.rows) * self.cell

    def holds(self, cell: Cell) -> bool:
        return cell[0] in self.rows and cell[1] in self.columns

    def centre(self, row: float, column: float) -> tuple[float, float]:
        return (
            self.left + (column - self.columns.start + 0.5) * self.cell,
            self.top + (row - self.rows.start + 0.5) * self.cell,
        )


def lay_out(grid: GridMap, left: int, top: int) -> list[Panel]:
    rows, columns = range(grid.height), range(grid.width)
    left, top = left + _ROW_NUMBERS, top + _COLUMN_NUMBERS
    short, long = sorted((grid.height, grid.width))
    if short > _THIN_SIDE or long <= _PANEL_CELLS:
        cell = min(_LARGEST_CELL, max(_SMALL_MAP_SIDE // long, 48), max(_LONGEST_SIDE // long, 4))
        return [Panel(rows, columns, left, top, cell)]
    # Thicker strips get smaller cells, so that the panels together stay near a square.
    length, cell = (_PANEL_CELLS, ROOMY_CELL) if short * long <= 1200 else (60, 18)
    parts = [range(long)[start : start + length] for start in range(0, long, length)]
    if grid.width == long:
        pitch = short * cell + _COLUMN_NUMBERS + _GAP
        return [Panel(rows, part, left, top + n * pitch, cell) for n, part in enumerate(parts)]
    pitch = short * cell + _ROW_NUMBERS + _GAP
    return [Panel(part, columns, left + n * pitch, top, cell) for n, part in enumerate(parts)]


def round_stride(at_least: float) -> int:
    """The first of 1, 2, 5, 10, 20, 50 and so on that is large enough."""
    power = 1
    while 5 * power < at_least:
        power *= 10
    return next(factor * power for factor in (1, 2, 5) if factor * power >= at_least)
