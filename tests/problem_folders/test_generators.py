from itertools import product
from random import Random

import pytest

from tests.problem_folders.support import BATTLE_CITY, TEMPTER

every_generator = pytest.mark.parametrize(
    ("problem", "generator"),
    [
        pytest.param(problem, generator, id=f"{problem.slug}/{generator.kind}")
        for problem in (BATTLE_CITY, TEMPTER)
        for generator in problem.generators
    ],
)


def answers(problem, kind, sides, repeats=10):
    (generator,) = (each for each in problem.generators if each.kind == kind)
    rng = Random(kind)
    return {
        problem.solve(generator.make(rng, rows, columns))
        for rows, columns, _ in product(sides, sides, range(repeats))
    }


@every_generator
def test_valid_at_small_thin_and_largest_sizes(problem, generator):
    most = problem.map_format.rows.maximum
    small = list(product(range(2, min(most, 9) + 1), repeat=2))
    extreme = [(2, most), (most, 2), (3, most), (most, 3), (most, most)]
    rng = Random(0)
    for rows, columns in small * 20 + extreme:
        grid = generator.make(rng, rows, columns)
        assert (grid.height, grid.width) == (rows, columns)
        assert problem.map_format.allows(grid), grid


@every_generator
def test_the_seed_decides_the_map(problem, generator):
    side = min(problem.map_format.rows.maximum, 20)

    def maps():
        return [generator.make(Random(seed), side, side) for seed in range(20)]

    assert maps() == maps()
    assert len(set(maps())) >= 15


@pytest.mark.parametrize("problem", [BATTLE_CITY, TEMPTER], ids=lambda each: each.slug)
def test_kinds_have_distinct_names(problem):
    assert len({each.kind for each in problem.generators}) == len(problem.generators)


def test_a_target_that_is_cut_off_is_unreachable():
    assert answers(BATTLE_CITY, "cut-off", (2, 3, 4, 9)) == {"-1"}


@pytest.mark.parametrize("kind", ["maze", "rivers", "row-snake", "diagonal-snake", "detours"])
def test_winding_routes_reach_the_target(kind):
    assert "-1" not in answers(BATTLE_CITY, kind, (2, 3, 4, 5, 6, 7, 8, 9, 16))


@pytest.mark.parametrize(
    ("kind", "answer"),
    [("winding-walk", "YES"), ("full-tour", "YES"), ("wrong-parity", "NO"), ("too-long", "NO")],
)
def test_kinds_with_one_answer(kind, answer):
    assert answers(TEMPTER, kind, range(2, 7)) == {answer}
