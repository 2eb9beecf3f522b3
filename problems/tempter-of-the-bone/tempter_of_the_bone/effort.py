"""A ceiling on the work of a student's depth-first search."""

from app.domain.grid import GridMap

from .canvas import all_cells, neighbours


def has_few_walks(grid: GridMap, limit: int) -> bool:
    """Whether at most `limit` walks of up to T steps leave the start, through the door or not.

    A search enters one node for each such walk at most, whatever its order of directions and
    wherever it applies its cuts.
    """
    free = [(r, c) for r, c in all_cells(grid.height, grid.width) if grid.rows[r][c] != "X"]
    bit = {cell: 1 << index for index, cell in enumerate(free)}
    adjacent = {bit[cell]: [bit[n] for n in neighbours(cell) if n in bit] for cell in free}

    start = bit[grid.find("S")]
    walks = [(start, start)]
    total = 1
    for _ in range(grid.parameters[0]):
        walks = [
            (cell, visited | cell)
            for end, visited in walks
            for cell in adjacent[end]
            if not visited & cell
        ]
        total += len(walks)
        if total > limit:
            return False
    return True
