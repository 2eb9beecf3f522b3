"""Fresh maps for the mistakes that random small maps seldom show."""

from collections.abc import Callable, Sequence
from random import Random

from app.domain.grid import GridMap

from . import generators as kinds
from .canvas import all_cells, distance, draw
from .effort import effort
from .imitation import answers
from .program import Program

MakeMaps = Callable[[Random], list[GridMap]]

MAX_SIDE = 6
_ATTEMPTS = 300
_WANTED = 12
_MOST_EFFORT = 0.02
_TEXTBOOK = Program()
_SMALL_KINDS = (kinds.scattered, kinds.near_miss, kinds.next_door, kinds.full_tour, kinds.two_rooms)


def _small_map(rng: Random) -> list[GridMap]:
    return [rng.choice(_SMALL_KINDS)(rng, rng.randint(2, 5), rng.randint(2, 5))]


def after_a_larger_map(rng: Random) -> list[GridMap]:
    (grid,) = _small_map(rng)
    return [kinds.wrong_parity(rng, grid.height + 1, grid.width + 1), grid]


def around_a_wall(rng: Random) -> list[GridMap]:
    """A time just above the straight distance, which may be what the shortest way takes."""
    grid = rng.choice((kinds.two_rooms, kinds.full_tour))(rng, rng.randint(3, 5), rng.randint(3, 5))
    return [GridMap(grid.rows, (distance(grid.find("S"), grid.find("D")) + rng.choice((2, 4)),))]


def one_step_out(rng: Random) -> list[GridMap]:
    """Random maps mostly have the right parity, where a miscount can only ever give NO."""
    walks = [kinds.winding_walk(rng, rng.randint(2, 4), rng.randint(2, 4)) for _ in range(_WANTED)]
    return [
        GridMap(grid.rows, (time,))
        for grid in walks
        for time in (grid.parameters[0] - 1, grid.parameters[0] + 1)
        if time > 0
    ]


def top_to_bottom(rng: Random) -> list[GridMap]:
    """A largest map with its ends in the first and last rows, whose bits overlap in 32."""
    start, door = rng.sample([(0, rng.randrange(4)), (MAX_SIDE - 1, rng.randrange(2, 6))], 2)
    walls = {cell for cell in all_cells(MAX_SIDE, MAX_SIDE) if rng.random() < 0.2}
    steps = MAX_SIDE - 1 + abs(start[1] - door[1]) + rng.choice((0, 2))
    return [draw(MAX_SIDE, MAX_SIDE, start, door, walls, steps)]


def misleading(
    programs: Sequence[Program], candidates: MakeMaps = _small_map, rival: Program = _TEXTBOOK
) -> MakeMaps:
    """Maps on which one of these programs and the rival disagree."""

    def make(rng: Random) -> list[GridMap]:
        runs = []
        for _ in range(_ATTEMPTS):
            run = candidates(rng)
            differs = list(answers(rng.choice(programs), run)) != list(answers(rival, run))
            if differs and effort(run[-1]) <= _MOST_EFFORT:
                runs.append(run)
                if len(runs) == _WANTED:
                    break
        return [grid for run in runs for grid in run]

    return make


def empty_rooms(*makers: kinds.MakeMap) -> MakeMaps:
    return lambda rng: [rng.choice(makers)(rng, MAX_SIDE, MAX_SIDE) for _ in range(300)]
