"""Drawing maps from sets of cells, and turning finished ones."""

from collections.abc import Container
from itertools import product

from app.domain.grid import GridMap

Cell = tuple[int, int]


def all_cells(rows: int, columns: int) -> list[Cell]:
    return list(product(range(rows), range(columns)))


def neighbours(cell: Cell) -> tuple[Cell, ...]:
    row, column = cell
    return (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)


def distance(first: Cell, second: Cell) -> int:
    return abs(first[0] - second[0]) + abs(first[1] - second[1])


def draw(
    rows: int, columns: int, start: Cell, door: Cell, walls: Container[Cell], steps: int
) -> GridMap:
    ends = {start: "S", door: "D"}
    lines = (
        "".join(ends.get((r, c), "X" if (r, c) in walls else ".") for c in range(columns))
        for r in range(rows)
    )
    return GridMap(tuple(lines), (steps,))


def orientations(grid: GridMap) -> list[GridMap]:
    """The map's distinct rotations and reflections."""
    transposed = tuple(map("".join, zip(*grid.rows, strict=True)))
    turned = (
        GridMap(tuple(row[::across] for row in rows[::down]), grid.parameters)
        for rows in (grid.rows, transposed)
        for down in (1, -1)
        for across in (1, -1)
    )
    return list(dict.fromkeys(turned))
