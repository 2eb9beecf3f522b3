"""A ceiling on the work of a student's depth-first search."""

from collections.abc import Iterator
from math import inf

from app.domain.grid import GridMap

from .canvas import all_cells, distance, neighbours

# Python enters over a million nodes a second, and has three seconds.
NODES_PER_CASE = 250_000
MAPS_PER_CASE = 400
# Counting this many walks takes a few milliseconds.
_WORTH_COUNTING = 5_000


def effort(grid: GridMap) -> float:
    nodes = 0 if _is_cut_at_once(grid) else _most_walks(grid)
    return 1 / MAPS_PER_CASE + nodes / NODES_PER_CASE


def has_few_walks(grid: GridMap, limit: int) -> bool:
    """Whether at most `limit` walks of up to T steps leave the start, through the door or not.

    A search enters one node for each such walk at most, whatever its order of directions and
    wherever it applies its cuts.
    """
    total = 1
    for count in _walks_by_length(grid):
        total += count
        if total > limit:
            return False
    return True


def free_cells(grid: GridMap) -> int:
    return grid.area - "".join(grid.rows).count("X")


def spare_steps(grid: GridMap) -> int:
    return grid.parameters[0] - distance(grid.find("S"), grid.find("D"))


def _is_cut_at_once(grid: GridMap) -> bool:
    spare = spare_steps(grid)
    # Two steps of grace, for a free-cells cut that is a little too cautious.
    return spare < 0 or spare % 2 == 1 or grid.parameters[0] >= free_cells(grid) + 2


def _most_walks(grid: GridMap) -> float:
    longest = min(grid.parameters[0], free_cells(grid) - 1)
    total = 1
    for length, count in enumerate(_walks_by_length(grid), 1):
        total += count
        if total > _WORTH_COUNTING:
            # Each further step has three ways to go at most.
            total += sum(count * 3**more for more in range(1, longest - length + 1))
            return total if total <= NODES_PER_CASE else inf
    return total


def _walks_by_length(grid: GridMap) -> Iterator[int]:
    free = [(r, c) for r, c in all_cells(grid.height, grid.width) if grid.rows[r][c] != "X"]
    bit = {cell: 1 << index for index, cell in enumerate(free)}
    adjacent = {bit[cell]: [bit[n] for n in neighbours(cell) if n in bit] for cell in free}

    start = bit[grid.find("S")]
    walks = [(start, start)]
    for _ in range(grid.parameters[0]):
        walks = [
            (cell, visited | cell)
            for end, visited in walks
            for cell in adjacent[end]
            if not visited & cell
        ]
        yield len(walks)
