"""Random maps, packed into inputs that a correct textbook solution has time for."""

from collections.abc import Callable, Iterable, Iterator
from random import Random

from app.domain.grid import GridMap, MapFormat
from app.problems.authoring import Generator
from app.problems.folder import GridProblem

TINY_CELLS = 12
SMALL_CELLS = 36
MOST_MAPS = 400

Effort = Callable[[GridMap], float]


def pack(maps: Iterable[GridMap], effort: Effort, share: float = 1) -> Iterator[list[GridMap]]:
    """Inputs of at most this share of a case each. A map too hard by itself is left out."""
    batch: list[GridMap] = []
    used = 0.0
    for grid in maps:
        if (needed := effort(grid)) > 1:
            continue
        if batch and (used + needed > share or len(batch) == MOST_MAPS):
            yield batch
            batch, used = [], 0.0
        batch.append(grid)
        used += needed
    if batch:
        yield batch


def random_size(rng: Random, map_format: MapFormat, most_cells: int) -> tuple[int, int]:
    """Any shape within that many cells, long and thin ones included."""
    first, second = map_format.rows, map_format.columns
    if flipped := rng.random() < 0.5:
        first, second = second, first
    # The square makes the short side the usual choice, and so square maps as likely as thin ones.
    longest = max(first.minimum, min(first.maximum, most_cells // second.minimum))
    one = first.minimum + int(rng.random() ** 2 * (longest - first.minimum + 1))
    other = rng.randint(second.minimum, max(second.minimum, min(second.maximum, most_cells // one)))
    return (other, one) if flipped else (one, other)


def maps_within(
    problem: GridProblem, rng: Random, most_cells: int, count: int
) -> Iterator[GridMap]:
    generators = problem.generators
    for _ in range(count):
        yield rng.choice(generators).make(rng, *random_size(rng, problem.map_format, most_cells))


def largest_maps(
    problem: GridProblem, rng: Random, generator: Generator, count: int
) -> Iterator[GridMap]:
    for _ in range(count):
        yield generator.make(rng, *problem.map_format.largest_size)


def longest_maps(problem: GridProblem, rng: Random) -> Iterator[GridMap]:
    """Cheap maps that still reach the end of an array in one direction."""
    rows, columns = problem.map_format.rows, problem.map_format.columns
    for generator in problem.generators:
        yield generator.make(
            rng, rows.maximum, min(columns.maximum, columns.minimum + rng.randrange(3))
        )
        yield generator.make(
            rng, min(rows.maximum, rows.minimum + rng.randrange(3)), columns.maximum
        )


def ever_harder_maps(problem: GridProblem, rng: Random) -> Iterator[Iterable[GridMap]]:
    """Groups of maps without end, the cheapest and most telling first."""
    rows, columns = problem.map_format.largest_size
    while True:
        yield maps_within(problem, rng, TINY_CELLS, MOST_MAPS)
        yield maps_within(problem, rng, SMALL_CELLS, MOST_MAPS)
        yield longest_maps(problem, rng)
        cells = 4 * SMALL_CELLS
        while cells < rows * columns // 4:
            yield maps_within(problem, rng, cells, max(10, 30_000 // cells))
            cells *= 8
        for mistake in problem.mistakes.values():
            if mistake.exposed_by:
                yield mistake.exposed_by(rng)
        for generator in rng.sample(problem.generators, len(problem.generators)):
            yield largest_maps(problem, rng, generator, max(1, 1500 // (rows * columns)))
