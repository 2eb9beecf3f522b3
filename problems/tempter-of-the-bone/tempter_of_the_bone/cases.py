"""The cases that ship with the problem.

Every map is either settled at once by one of the three classic cuts, or has so few walks that any
search is quick. That bounds the textbook solution's work on a case, whatever the secret.
"""

from collections.abc import Callable, Iterable, Sequence
from random import Random

from app.domain.cases import Visibility
from app.domain.grid import GridMap
from app.problems.authoring import CasePlan

from . import generators as kinds
from .effort import has_few_walks
from .gadgets import EDGE_GADGETS, RULE_GADGETS, SEARCH_GADGETS
from .solver import solve

MakeCase = Callable[[Random], list[GridMap]]

MAX_SIDE = 6
LONG_WALK = 22
# Shared evenly among the maps of one assortment. A case holds two assortments at most.
WALKS_PER_ASSORTMENT = 120_000
# An empty room of the largest size has millions of walks. This many take billions of steps.
EMPTY_ROOMS = 300

CLASSIC_SAMPLE = (
    GridMap(("S.X.", "..X.", "..XD", "...."), (5,)),
    GridMap(("S.X.", "..X.", "...D"), (5,)),
)
EVERY_KIND = tuple(generator.make for generator in kinds.GENERATORS)
# These yield either answer, and the classic cuts seldom tell which.
SEARCH_KINDS = (kinds.scattered, kinds.near_miss, kinds.next_door, kinds.two_rooms)
MAZE_KINDS = (*SEARCH_KINDS, kinds.any_time, kinds.winding_walk, kinds.full_tour)


def assorted(
    count: int, smallest: int, largest: int, makers: Sequence[kinds.MakeMap] = MAZE_KINDS
) -> MakeCase:
    """Maps whose answers are tosses of a coin, so that no guess is better than another."""

    def with_answer(rng: Random, answer: str) -> GridMap:
        while True:
            rows, columns = rng.randint(smallest, largest), rng.randint(smallest, largest)
            grid = rng.choice(makers)(rng, rows, columns)
            if solve(grid) == answer and has_few_walks(grid, WALKS_PER_ASSORTMENT // count):
                return grid

    return lambda rng: [with_answer(rng, rng.choice(("YES", "NO"))) for _ in range(count)]


def _among_random_maps(rng: Random, runs: Iterable[Sequence[GridMap]]) -> list[GridMap]:
    """Shuffles runs of maps, each kept in its order, among maps that nobody can foresee."""
    shuffled = [*runs, *([grid] for grid in assorted(40, 2, 5)(rng))]
    rng.shuffle(shuffled)
    return [grid for run in shuffled for grid in run]


def planted(runs: Sequence[Sequence[GridMap]]) -> MakeCase:
    return lambda rng: _among_random_maps(rng, runs)


def long_walks(rng: Random) -> list[GridMap]:
    def with_many_steps(rng: Random, rows: int, columns: int) -> GridMap:
        while True:
            grid = rng.choice((kinds.full_tour, kinds.near_miss))(rng, rows, columns)
            if grid.parameters[0] >= LONG_WALK:
                return grid

    maps = assorted(8, MAX_SIDE, MAX_SIDE, (with_many_steps,))(rng)
    return _among_random_maps(rng, [[grid] for grid in maps])


def empty_rooms(maker: kinds.MakeMap) -> MakeCase:
    def make(rng: Random) -> list[GridMap]:
        rooms = [[maker(rng, MAX_SIDE, MAX_SIDE)] for _ in range(EMPTY_ROOMS)]
        return _among_random_maps(rng, rooms)

    return make


def small_sample(rng: Random) -> list[GridMap]:
    return [kinds.full_tour(rng, 3, 3), kinds.wrong_parity(rng, 2, 4), kinds.too_long(rng, 3, 2)]


_SAMPLES: tuple[MakeCase, ...] = (lambda _: list(CLASSIC_SAMPLE), small_sample)

_OPEN = (
    assorted(24, 2, 3, EVERY_KIND),
    assorted(24, 3, 4, EVERY_KIND),
    assorted(24, 4, 5),
    assorted(24, 5, 6),
)

_HIDDEN = (
    planted([[grid] for grid in RULE_GADGETS]),
    planted([[grid] for grid in SEARCH_GADGETS]),
    planted(EDGE_GADGETS),
    assorted(100, 2, 3, EVERY_KIND),
    assorted(80, 3, 4, EVERY_KIND),
    assorted(80, 2, 6),
    assorted(60, 4, 5, SEARCH_KINDS),
    assorted(40, 4, 6, (kinds.next_door,)),
    assorted(40, 4, 6, (kinds.two_rooms,)),
    assorted(40, 5, 6, (kinds.full_tour, kinds.near_miss)),
    assorted(40, 6, 6),
    long_walks,
    empty_rooms(kinds.too_long),
    empty_rooms(kinds.wrong_parity),
)

CASES = (
    *(CasePlan(f"sample-{n}", Visibility.SAMPLE, make) for n, make in enumerate(_SAMPLES, 1)),
    *(CasePlan(f"open-{n}", Visibility.OPEN, make) for n, make in enumerate(_OPEN, 1)),
    *(CasePlan(f"hidden-{n:02}", Visibility.HIDDEN, make) for n, make in enumerate(_HIDDEN, 1)),
)
