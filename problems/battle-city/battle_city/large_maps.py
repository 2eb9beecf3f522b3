"""Models of programs that are right on small maps, and run out of room or time on large ones."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import lru_cache
from random import Random

from app.domain.grid import GridMap
from app.problems.authoring import Outcome

from .imitation import DIRECTIONS, Directions
from .solver import UNREACHABLE, solve

# A model also matches a program whose infinity is near its own, as few answers lie between them.
INFINITIES = (
    *(999, 1_000, 2_000, 5_000, 9_999, 10_000, 0x3F3F, 20_000, 30_000, 32_767, 50_000, 65_535),
    *(88_888, 90_000, 99_999, 100_000, 111_111),
)
QUEUE_SIZES = (1_000, 10_000, 90_000, 90_005, 100_000, 180_000)
# What optimised C++ cannot do within the time limit.
HOPELESS_CALLS = 500_000_000

_COSTS = {"E": 1, "Y": 1, "T": 1, "B": 2}
_WORTH_REMEMBERING = 2_000
_solve_and_remember = lru_cache(maxsize=32)(solve)


def _answer(grid: GridMap) -> str:
    """Many models ask about the same few large maps."""
    return _solve_and_remember(grid) if grid.area > _WORTH_REMEMBERING else solve(grid)


def _framed(grid: GridMap) -> tuple[str, int]:
    stride = grid.width + 1
    return "S" * stride + "S".join(grid.rows) + "S" * (stride + 1), stride


def small_infinity(infinity: int, maps: Sequence[GridMap]) -> Iterator[str | Outcome]:
    """For a longer route, programs print -1, their infinity, or whatever else they began with."""
    for answer in map(_answer, maps):
        fits = answer == UNREACHABLE or int(answer) < infinity
        yield answer if fits else Outcome.SOME_OTHER_LINE


def queue_entries(grid: GridMap, limit: int, directions: Directions = DIRECTIONS) -> int:
    """How often a plain queue takes a cell whose turns have improved. Stops just past the limit.

    It never takes a cell that is already waiting, so no variant needs a shorter queue.
    """
    cells, stride = _framed(grid)
    offsets = [down * stride + side for down, side in directions]
    costs = [_COSTS.get(cell) for cell in cells]
    start = cells.index("Y")
    turns, waiting = [2 * len(cells)] * len(cells), [False] * len(cells)
    turns[start] = 0
    queue, entries = deque([start]), 1
    while queue and entries <= limit:
        cell = queue.popleft()
        waiting[cell] = False
        for offset in offsets:
            cost = costs[near := cell + offset]
            if cost and turns[cell] + cost < turns[near]:
                turns[near] = turns[cell] + cost
                if not waiting[near]:
                    waiting[near] = True
                    queue.append(near)
                    entries += 1
    return entries


_count_and_remember = lru_cache(maxsize=32)(queue_entries)


def fixed_queue(size: int, maps: Sequence[GridMap]) -> Iterator[str | Outcome]:
    for grid in maps:
        count = _count_and_remember if grid.area > _WORTH_REMEMBERING else queue_entries
        if count(grid, max(QUEUE_SIZES)) > size:
            yield Outcome.FAILURE
            return
        yield _answer(grid)


def every_route(maps: Sequence[GridMap]) -> Iterator[str | Outcome]:
    calls = 0
    for grid in maps:
        calls += _estimated_routes(grid)
        if calls > HOPELESS_CALLS:
            yield Outcome.FAILURE
            return
        yield _answer(grid)


def _estimated_routes(grid: GridMap) -> int:
    """Knuth's estimate of the size of the backtracking tree, from random descents."""
    if grid.area <= 25:
        return 0
    cells, stride = _framed(grid)
    rng = Random(0)
    descents = 16 if grid.area <= 10_000 else 2
    total = 0
    for _ in range(descents):
        cell, width = cells.index("Y"), 1
        visited = {cell}
        while cells[cell] != "T" and total <= descents * HOPELESS_CALLS:
            around = (cell - stride, cell + stride, cell - 1, cell + 1)
            choices = [near for near in around if cells[near] in _COSTS and near not in visited]
            if not choices:
                break
            width *= len(choices)
            total += width
            visited.add(cell := rng.choice(choices))
    return total // descents
