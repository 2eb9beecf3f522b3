"""Fresh maps for the mistakes that random small maps seldom show."""

from collections.abc import Callable, Sequence
from random import Random

from app.domain.grid import GridMap

from . import generators as kinds
from .canvas import finish, scattered, transposed
from .imitation import Program
from .solver import solve

MakeMaps = Callable[[Random], list[GridMap]]

_ATTEMPTS = 400
_WANTED = 16
_SMALL_KINDS = (kinds.mixed, kinds.brick_field, kinds.obstacles, kinds.cut_off)


def misleading(programs: Sequence[Program], after_a_larger_map: bool = False) -> MakeMaps:
    """Small maps that one of these programs gets wrong."""

    def make(rng: Random) -> list[GridMap]:
        runs = []
        for _ in range(_ATTEMPTS):
            run = [rng.choice(_SMALL_KINDS)(rng, rng.randint(2, 6), rng.randint(2, 6))]
            if after_a_larger_map:
                run.insert(0, kinds.brick_field(rng, run[0].height + 1, run[0].width + 1))
            if list(rng.choice(programs).answers(run)) != list(map(solve, run)):
                runs.append(run)
                if len(runs) == _WANTED:
                    break
        return [grid for run in runs for grid in run]

    return make


def forks(rng: Random) -> list[GridMap]:
    """The quicker way has more moves, which fools even a queue that takes cells again."""
    maps = []
    for _ in range(_WANTED):
        bricks, margin = rng.randint(3, 5), rng.randint(0, 1)
        canvas = scattered(rng, rng.randint(2, 3), bricks + 2 + margin, {"E": 1, "B": 1, "S": 1})
        canvas[0][1 : bricks + 1] = "B" * bricks
        canvas[1][: bricks + 2] = "E" * (bricks + 2)
        grid = finish(rng, canvas, (0, 0), (0, bricks + 1))
        maps.append(rng.choice((grid, transposed(grid))))
    return maps


def long_routes(rng: Random) -> list[GridMap]:
    """The last map is as large but has a short route: an array that is too small fails there."""
    # Three of the longest, since a hint needs several wrong answers and each run is costly.
    sides = (rng.randint(34, 40), rng.randint(100, 110), *rng.sample(range(295, 301), 3))
    snakes = [kinds.diagonal_snake(rng, side, side) for side in sides]
    return [*snakes, kinds.brick_field(rng, sides[-1], sides[-1])]


def crowded_queues(rng: Random) -> list[GridMap]:
    sides = (rng.randint(35, 45), rng.randint(110, 120), rng.randint(290, 300))
    return [kinds.detours(rng, side, side) for side in sides]


def countless_routes(rng: Random) -> list[GridMap]:
    return [kinds.brick_field(rng, side, side) for side in (8, 10, 12)]
