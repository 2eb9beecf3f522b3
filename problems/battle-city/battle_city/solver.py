"""The reference: 0-1 BFS on a graph with two nodes for each cell.

Entering a cell costs 1, or 2 for a brick, and those are not 0-1 weights. So each cell is split into
"reached" and "cleared". A move from a cleared cell reaches a neighbour for 1. Clearing a reached
cell costs 1 for a brick (the shot) and 0 otherwise.
"""

from collections import deque

from app.domain.grid import GridMap

UNREACHABLE = "-1"


def solve(grid: GridMap) -> str:
    # A frame of steel spares the bounds checks. One column serves as both side walls.
    stride = grid.width + 1
    cells = "S" * stride + "S".join(grid.rows) + "S" * (stride + 1)
    target = cells.index("T")
    # All the edges into a node weigh the same, so the first one to be followed is the best.
    unreached = [cell in "EBT" for cell in cells]

    queue = deque([(0, cells.index("Y"), True)])
    while queue:
        turns, cell, cleared = queue.popleft()
        if cleared:
            if cell == target:
                return str(turns)
            for neighbour in (cell - stride, cell - 1, cell + 1, cell + stride):
                if unreached[neighbour]:
                    unreached[neighbour] = False
                    queue.append((turns + 1, neighbour, False))
        elif cells[cell] == "B":
            queue.append((turns + 1, cell, True))
        else:
            queue.appendleft((turns, cell, True))
    return UNREACHABLE
