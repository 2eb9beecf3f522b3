from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.domain.grid import GridMap
from app.domain.routes import Direction, IllegalRouteError, Step
from tests.problem_folders.support import BATTLE_CITY, TEMPTER, drawn, small_maps

STEPS = {str(step): step for way in Direction for step in (Step(way), Step(way, is_shot=True))}


def replay(problem, grid, text):
    return problem.route_rules.replay(grid, [STEPS[word] for word in text.split()])


def check_best_route(problem, grid, start, no_route):
    route, answer = problem.route_rules.best_route(grid), problem.solve(grid)
    assert (route is None) == (answer == no_route)
    if route is not None:
        assert problem.route_rules.replay(grid, [leg.step for leg in route]) == answer
        here = grid.find(start)
        for leg in route:
            assert (leg.origin, leg.end) == (here, leg.step.direction.beside(here))
            here = here if leg.step.is_shot else leg.end


@settings(max_examples=300, derandomize=True)
@given(small_maps("YT", "EEBBBSR", max_area=36))
def test_the_tanks_best_route_proves_the_answer(grid):
    check_best_route(BATTLE_CITY, grid, "Y", "-1")


@pytest.mark.parametrize("generator", BATTLE_CITY.generators, ids=lambda each: each.kind)
def test_the_tanks_best_route_on_larger_maps(generator):
    check_best_route(BATTLE_CITY, generator.make(Random(0), 60, 45), "Y", "-1")


@settings(max_examples=150, derandomize=True)
@given(small_maps("SD", "....X", max_area=36), st.integers(1, 24))
def test_the_dogs_walk_proves_the_answer(grid, steps):
    for time in (steps, steps + 1):
        check_best_route(TEMPTER, GridMap(grid.rows, (time,)), "S", "NO")


@pytest.mark.parametrize(
    ("drawing", "route"),
    [
        ("YEBT/SSSS", "SR R R R"),
        ("YBBT/SSSS", "SR SR R R R"),
        ("TBBY/SSSS", "SL SL L L L"),
        ("YS/BS/BS/TS", "SD SD D D D"),
        ("TS/BS/BS/YS", "SU SU U U U"),
        ("YT/SS", "SU SL SD SR R"),
        ("YRB/EET", "SR D R R"),
    ],
)
def test_legal_routes_count_every_turn(drawing, route):
    assert replay(BATTLE_CITY, drawn(drawing), route) == str(len(route.split()))


def test_a_shot_flies_over_rivers_and_the_target():
    assert replay(BATTLE_CITY, drawn("YRTB/ESSE/EEEE"), "SR D D R R R U U L") == "9"


@pytest.mark.parametrize(
    ("problem", "grid", "route", "step", "cell", "word"),
    [
        (BATTLE_CITY, drawn("YE/ET"), "R U", 2, (1, 2), "leave"),
        (BATTLE_CITY, drawn("YE/ET"), "L", 1, (1, 1), "leave"),
        (BATTLE_CITY, drawn("YBBT/SSSS"), "SR R R", 3, (1, 3), "brick"),
        (BATTLE_CITY, drawn("YSB/EEE/SST"), "SR D R R U", 5, (1, 3), "brick"),
        (BATTLE_CITY, drawn("YB/ET"), "SL SU R", 3, (1, 2), "brick"),
        (BATTLE_CITY, drawn("YS/ET"), "SR R", 2, (1, 2), "steel"),
        (BATTLE_CITY, drawn("YE/RT"), "SD D", 2, (2, 1), "river"),
        (BATTLE_CITY, drawn("YT/EE"), "R SD", 2, (1, 2), "already"),
        (BATTLE_CITY, drawn("YT/EE"), "D", None, (2, 1), "not the target"),
        (BATTLE_CITY, drawn("YT/EE"), "", None, (1, 1), "not the target"),
        (TEMPTER, drawn("SD/..", 3), "SR", 1, (1, 1), "shoot"),
        (TEMPTER, drawn("SD/..", 3), "D L", 2, (2, 1), "leave"),
        (TEMPTER, drawn("SD/X.", 3), "D", 1, (2, 1), "wall"),
        (TEMPTER, drawn("SD/..", 3), "D U R", 2, (1, 1), "fallen"),
        (TEMPTER, drawn("SD/..", 3), "R", 1, (1, 2), "shut"),
        (TEMPTER, drawn("SD/..", 1), "D R U", 2, (2, 1), "must end"),
        (TEMPTER, drawn("SD/..", 1), "R D", 2, (1, 2), "must end"),
        (TEMPTER, drawn("SD/..", 3), "D R", None, (2, 2), "not the door"),
    ],
)
def test_an_illegal_route_names_the_step_and_the_cell(problem, grid, route, step, cell, word):
    with pytest.raises(IllegalRouteError) as caught:
        replay(problem, grid, route)
    reason = caught.value.reason
    assert caught.value.step == step
    assert word in reason.en
    assert "row {}, column {}".format(*cell) in reason.en
    assert "第 {} 行第 {} 列".format(*cell) in reason.zh
