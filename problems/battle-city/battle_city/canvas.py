"""Drawing on a map that is not finished yet, and turning finished ones."""

from collections.abc import Mapping
from random import Random

from app.domain.grid import GridMap

Canvas = list[list[str]]
Cell = tuple[int, int]


def filled(rows: int, columns: int, symbol: str) -> Canvas:
    return [[symbol] * columns for _ in range(rows)]


def scattered(rng: Random, rows: int, columns: int, weights: Mapping[str, float]) -> Canvas:
    symbols, shares = list(weights), list(weights.values())
    return [rng.choices(symbols, shares, k=columns) for _ in range(rows)]


def any_two_cells(rng: Random, rows: int, columns: int) -> tuple[Cell, Cell]:
    first, second = rng.sample(range(rows * columns), 2)
    return divmod(first, columns), divmod(second, columns)


def far_apart_cells(rng: Random, rows: int, columns: int) -> tuple[Cell, Cell]:
    """A cell near the top left corner, and one near the bottom right."""

    def margin(size: int) -> int:
        return rng.randint(0, size // 20)

    near = margin(rows), margin(columns)
    return near, (rows - 1 - margin(rows), columns - 1 - margin(columns))


def finish(rng: Random, canvas: Canvas, tank: Cell, target: Cell) -> GridMap:
    """Places the tank and the target, and mirrors the map at random so that no side is special."""
    canvas[tank[0]][tank[1]] = "Y"
    canvas[target[0]][target[1]] = "T"
    down, across = rng.choice((1, -1)), rng.choice((1, -1))
    return GridMap(tuple("".join(row[::across]) for row in canvas[::down]))


def transposed(grid: GridMap) -> GridMap:
    return GridMap(tuple(map("".join, zip(*grid.rows, strict=True))))


def orientations(grid: GridMap) -> list[GridMap]:
    """The map's distinct rotations and reflections."""
    turned = (
        GridMap(tuple(row[::across] for row in rows[::down]))
        for rows in (grid.rows, transposed(grid).rows)
        for down in (1, -1)
        for across in (1, -1)
    )
    return list(dict.fromkeys(turned))
