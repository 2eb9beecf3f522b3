"""Whatever the map, each step of shrinking gives a valid and simpler one."""

from random import Random

import pytest

from app.explain.fresh_maps import MOST_MAPS, maps_within, pack
from app.explain.reductions import complexity, descendants, reductions
from app.problems.folder import load_problems

each_problem = pytest.mark.parametrize("problem", load_problems().values(), ids=lambda p: p.slug)


@each_problem
def test_reductions_are_valid_and_simpler(problem):
    rng, map_format, seen = Random(1), problem.map_format, 0
    for grid in maps_within(problem, rng, 30, 15):
        for each in [*reductions(map_format, grid, 2), *descendants(map_format, grid, rng, 20)]:
            assert map_format.allows(each)
            assert complexity(map_format, each) < complexity(map_format, grid)
            seen += 1
    assert seen > 100


@each_problem
def test_packed_inputs_keep_every_fair_map_and_stay_fair(problem):
    maps = list(maps_within(problem, Random(2), 20, 900))
    inputs = list(pack(maps, problem.effort))
    assert [grid for each in inputs for grid in each] == [g for g in maps if problem.effort(g) <= 1]
    assert all(len(each) <= MOST_MAPS for each in inputs)
    assert all(sum(map(problem.effort, each)) <= 1 + 1e-9 for each in inputs)
