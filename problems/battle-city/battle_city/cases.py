"""The cases that ship with the problem.

No case holds more than two maps of the largest size, or more than 150 maps: Dijkstra's algorithm in
Python must fit with time to spare, even if it clears full-size arrays for each map.
"""

from collections.abc import Callable, Iterable, Sequence
from random import Random

from app.domain.cases import Visibility
from app.domain.grid import GridMap
from app.problems.authoring import CasePlan

from . import generators as kinds
from .gadgets import EDGE_GADGETS, RULE_GADGETS, SEARCH_GADGETS

MakeCase = Callable[[Random], list[GridMap]]

MAX_SIDE = 300
CLASSIC_SAMPLE = GridMap(("YBEB", "EERE", "SSTE"))
EVERY_KIND = tuple(generator.make for generator in kinds.GENERATORS)


def assorted(
    count: int, smallest: int, largest: int, makers: Sequence[kinds.MakeMap] = EVERY_KIND
) -> MakeCase:
    def make(rng: Random) -> list[GridMap]:
        maps = [
            makers[index % len(makers)](
                rng, rng.randint(smallest, largest), rng.randint(smallest, largest)
            )
            for index in range(count)
        ]
        rng.shuffle(maps)
        return maps

    return make


def _among_random_maps(rng: Random, runs: Iterable[Sequence[GridMap]], count: int) -> list[GridMap]:
    """Shuffles runs of maps, each kept in its order, among maps that nobody can foresee."""
    shuffled = [*runs, *([grid] for grid in assorted(count, 2, 12)(rng))]
    rng.shuffle(shuffled)
    return [grid for run in shuffled for grid in run]


def planted(runs: Sequence[Sequence[GridMap]]) -> MakeCase:
    return lambda rng: _among_random_maps(rng, runs, 44)


def largest(*makers: kinds.MakeMap) -> MakeCase:
    def make(rng: Random) -> list[GridMap]:
        return _among_random_maps(rng, [[each(rng, MAX_SIDE, MAX_SIDE)] for each in makers], 16)

    return make


def thin(rng: Random) -> list[GridMap]:
    runs = []
    for make in EVERY_KIND:
        runs.append([make(rng, rng.randint(2, 4), MAX_SIDE)])
        runs.append([make(rng, MAX_SIDE, rng.randint(2, 4))])
    return _among_random_maps(rng, runs, 16)


def oblong(rng: Random) -> list[GridMap]:
    wide = kinds.brick_field(rng, rng.randint(100, 150), MAX_SIDE)
    tall = kinds.rivers(rng, MAX_SIDE, rng.randint(100, 150))
    return _among_random_maps(rng, [[wide], [tall]], 16)


_SAMPLES: tuple[MakeCase, ...] = (
    lambda _: [CLASSIC_SAMPLE],
    assorted(3, 3, 5, (kinds.brick_field, kinds.rivers, kinds.cut_off)),
)

_OPEN = (
    assorted(16, 2, 4),
    assorted(16, 4, 8),
    assorted(16, 8, 16),
    assorted(11, 20, 40),
)

_HIDDEN = (
    planted([[grid] for grid in RULE_GADGETS]),
    planted([[grid] for grid in SEARCH_GADGETS]),
    planted(EDGE_GADGETS),
    assorted(150, 2, 5, (kinds.mixed, kinds.brick_field, kinds.obstacles)),
    assorted(110, 5, 15),
    assorted(22, 25, 60),
    thin,
    oblong,
    largest(kinds.brick_field),
    largest(kinds.detours),
    largest(kinds.diagonal_snake),
    largest(kinds.maze, kinds.row_snake),
    largest(kinds.cut_off, kinds.mixed),
    largest(kinds.open_field, kinds.solid_bricks),
)

CASES = (
    *(CasePlan(f"sample-{n}", Visibility.SAMPLE, make) for n, make in enumerate(_SAMPLES, 1)),
    *(CasePlan(f"open-{n}", Visibility.OPEN, make) for n, make in enumerate(_OPEN, 1)),
    *(CasePlan(f"hidden-{n:02}", Visibility.HIDDEN, make) for n, make in enumerate(_HIDDEN, 1)),
)
