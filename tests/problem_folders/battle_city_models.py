"""Battle City as students solve it, with a switch for each known mistake."""

from collections import deque
from functools import partial
from heapq import heappop, heappush
from math import inf

from tests.problem_folders.support import (
    DIAGONALS,
    DIRECTION_ORDERS,
    DIRECTIONS,
    SIDES,
    bounds,
    cells_of,
    map_by_map,
    neighbours,
)

COSTS = {"E": 1, "Y": 1, "T": 1, "B": 2}
# What a program finds in a cell of its array that no map has filled.
BLANK = "\0"


def dijkstra(
    maps,
    *,
    costs=COSTS,
    directions=DIRECTIONS,
    infinity=inf,
    unreachable="-1",
    keeps_cells=False,
    keeps_visited=False,
    marks_corner=False,
    **bounds_error,
):
    board, visited = {}, set()
    for grid in maps:
        board = (board if keeps_cells else {}) | cells_of(grid)
        visited = visited if keeps_visited else set()
        rows, columns = bounds(grid, **bounds_error)
        visited.add((0, 0) if marks_corner else grid.find("Y"))
        heap = [(0, grid.find("Y"))]
        while heap and board.get(heap[0][1]) != "T":
            turns, cell = heappop(heap)
            for near in neighbours(cell, directions):
                cost = costs.get(board.get(near, BLANK))
                inside = near[0] in rows and near[1] in columns
                if cost and inside and near not in visited and turns + cost < infinity:
                    visited.add(near)
                    heappush(heap, (turns + cost, near))
        yield str(heap[0][0]) if heap else unreachable


def first_arrival(grid, directions, empty_to_front=False):
    board = cells_of(grid)
    turns = {grid.find("Y"): 0}
    queue = deque(turns)
    while queue:
        cell = queue.popleft()
        for near in neighbours(cell, directions):
            if board.get(near) in COSTS and near not in turns:
                turns[near] = turns[cell] + COSTS[board[near]]
                if empty_to_front and board[near] != "B":
                    queue.appendleft(near)
                else:
                    queue.append(near)
    return str(turns.get(grid.find("T"), -1))


def relaxation(grid, directions=DIRECTIONS, capacity=inf, overwrites_bricks=False):
    """It never queues a cell that is already waiting, so no variant needs a shorter queue."""
    board = cells_of(grid)
    turns = {grid.find("Y"): 0}
    queue, waiting = deque(turns), set(turns)
    pushes = 1
    while queue:
        cell = queue.popleft()
        waiting.remove(cell)
        for near in neighbours(cell, directions):
            cost = COSTS.get(board.get(near))
            if cost and turns[cell] + cost < turns.get(near, inf):
                turns[near] = turns[cell] + cost
                if overwrites_bricks:
                    board[near] = "E"
                if near not in waiting:
                    waiting.add(near)
                    queue.append(near)
                    pushes += 1
        if pushes > capacity:
            return "overflow"
    return str(turns.get(grid.find("T"), -1))


def _in_every_order(name, answer, **options):
    return {
        f"{name}, order {number}": map_by_map(answer, directions=order, **options)
        for number, order in enumerate(DIRECTION_ORDERS)
    }


SMALL_MAP_MISTAKES = {
    "bricks cost 1": partial(dijkstra, costs=COSTS | {"B": 1}),
    "bricks cost 3": partial(dijkstra, costs=COSTS | {"B": 3}),
    "bricks block": partial(dijkstra, costs=COSTS | {"B": None}),
    "rivers crossed": partial(dijkstra, costs=COSTS | {"R": 1}),
    "rivers shot": partial(dijkstra, costs=COSTS | {"R": 2}),
    "steel shot": partial(dijkstra, costs=COSTS | {"S": 2}),
    "diagonal moves": partial(dijkstra, directions=DIRECTIONS + DIAGONALS),
    "0 when unreachable": partial(dijkstra, unreachable="0"),
    "corner marked": partial(dijkstra, marks_corner=True),
    "visited kept": partial(dijkstra, keeps_visited=True),
    "rows and columns swapped": partial(dijkstra, swapped=True),
    **{f"tight at the {side}": partial(dijkstra, side=side, by=-1) for side in SIDES},
    **{
        f"loose at the {side}, cells kept: {kept}": partial(
            dijkstra, side=side, by=1, costs=COSTS | {BLANK: 1}, keeps_cells=kept
        )
        for side in SIDES
        for kept in (False, True)
    },
    **{
        f"leftovers read at the {side}": partial(dijkstra, side=side, by=1, keeps_cells=True)
        for side in ("bottom", "right")
    },
    **_in_every_order("first arrival", first_arrival),
    **_in_every_order("empty cells to the front", first_arrival, empty_to_front=True),
    **_in_every_order("bricks overwritten", relaxation, overwrites_bricks=True),
}
