"""Models of programs whose answers are right for as long as they give any."""

from collections.abc import Iterator, Sequence
from random import Random

from app.domain.grid import GridMap
from app.problems.authoring import Outcome

from .canvas import all_cells, distance, neighbours
from .effort import free_cells, spare_steps
from .solver import solve

# What optimised C++ cannot do within the time limit.
HOPELESS_NODES = 500_000_000
_DESCENTS = 20


def lacks_floor(grid: GridMap) -> bool:
    return grid.parameters[0] >= free_cells(grid)


def has_wrong_parity(grid: GridMap) -> bool:
    return spare_steps(grid) % 2 == 1


def missing_cuts(
    maps: Sequence[GridMap], *, cuts_parity: bool, cuts_free_cells: bool
) -> Iterator[str | Outcome]:
    nodes = 0
    for grid in maps:
        odd, cramped = has_wrong_parity(grid), lacks_floor(grid)
        is_cut = (odd and cuts_parity) or (cramped and cuts_free_cells)
        # Less floor than this has too few walks to matter.
        if (odd or cramped) and not is_cut and free_cells(grid) > 20:
            nodes += estimated_nodes(grid, Random(nodes))
        if nodes > HOPELESS_NODES:
            yield Outcome.FAILURE
            return
        yield solve(grid)


def estimated_nodes(grid: GridMap, rng: Random) -> int:
    """Knuth's unbiased estimate of an exhaustive search with the distance cut.

    On a map whose answer is NO, a search with no cuts at all enters at least as many nodes.
    """
    free = {(r, c) for r, c in all_cells(grid.height, grid.width) if grid.rows[r][c] != "X"}
    start, door, total = grid.find("S"), grid.find("D"), 0
    for _ in range(_DESCENTS):
        cell, left, width = start, grid.parameters[0], 1
        unvisited = free - {start}
        while 0 < distance(cell, door) <= left:
            choices = [near for near in neighbours(cell) if near in unvisited]
            if not choices:
                break
            width *= len(choices)
            total += width
            unvisited.remove(cell := rng.choice(choices))
            left -= 1
    return total // _DESCENTS


def skipped_header(maps: Sequence[GridMap]) -> Iterator[str | Outcome]:
    """After the free-cells cut it takes the next header for cells, and never finds the end."""
    for grid in maps:
        if lacks_floor(grid):
            yield Outcome.FAILURE
            return
        yield solve(grid)
