from functools import partial
from random import Random

import pytest

from tests.problem_folders.battle_city_models import SMALL_MAP_MISTAKES, dijkstra, relaxation
from tests.problem_folders.support import (
    BATTLE_CITY,
    DIRECTION_ORDERS,
    SECRETS,
    cases,
    drawn,
    fails,
    fails_on_maps,
    hidden_cases,
    map_by_map,
)

gadgets = BATTLE_CITY.module("gadgets")
generators = BATTLE_CITY.module("generators")
every_secret = pytest.mark.parametrize("secret", SECRETS)


def largest_hidden_maps(secret):
    return [
        (grid, int(answer))
        for case in hidden_cases(BATTLE_CITY, secret)
        for grid, answer in zip(case.maps, case.expected.split(), strict=True)
        if grid.area == 300 * 300
    ]


@pytest.mark.parametrize(
    "model", [dijkstra, map_by_map(relaxation)], ids=["dijkstra", "relaxation"]
)
def test_the_models_are_right_without_their_mistakes(model):
    small = [case for case in cases(BATTLE_CITY, SECRETS[0]) if len(case.input) < 50_000]
    assert not any(fails(model, case) for case in small)


@pytest.mark.parametrize(
    ("mistake", "drawings"),
    [
        ("rows and columns swapped", ["YEET/EEEE"]),
        ("first arrival, order 0", ["YBBBT/EEEEE"]),
        ("0 when unreachable", ["YS/ST"]),
        ("bricks overwritten, order 0", ["YEB/EBT"]),
        ("corner marked", ["TY/EE"]),
    ],
)
def test_the_models_fail_where_real_programs_did(mistake, drawings):
    assert fails_on_maps(SMALL_MAP_MISTAKES[mistake], BATTLE_CITY, list(map(drawn, drawings)))


def test_the_gadgets_alone_catch_every_small_mistake():
    singles = gadgets.RULE_GADGETS + gadgets.SEARCH_GADGETS
    runs = [*([grid] for grid in singles), *gadgets.EDGE_GADGETS, gadgets.RULE_GADGETS]
    for name, model in SMALL_MAP_MISTAKES.items():
        assert any(fails_on_maps(model, BATTLE_CITY, run) for run in runs), name


@every_secret
def test_hidden_cases_catch_every_small_mistake(secret):
    hidden = hidden_cases(BATTLE_CITY, secret)
    for name, model in SMALL_MAP_MISTAKES.items():
        assert any(fails(model, case) for case in hidden), name


@every_secret
@pytest.mark.parametrize("infinity", [99_999, 100_000])
def test_hidden_cases_catch_a_small_infinity(secret, infinity):
    snake, answer = max(largest_hidden_maps(secret), key=lambda pair: pair[1])
    assert answer > 110_000
    assert fails_on_maps(partial(dijkstra, infinity=infinity), BATTLE_CITY, [snake])


@every_secret
def test_hidden_cases_overflow_a_queue_of_twice_the_map(secret):
    maps = (grid for grid, _ in largest_hidden_maps(secret))
    assert any(relaxation(grid, capacity=180_000) == "overflow" for grid in maps)


@pytest.mark.parametrize("seed", range(len(DIRECTION_ORDERS)))
def test_detours_queue_cells_again_in_any_order_of_directions(seed):
    grid = generators.detours(Random(seed), 50, 50)
    assert relaxation(grid, DIRECTION_ORDERS[seed], capacity=2 * grid.area) == "overflow"


@every_secret
def test_no_case_is_too_large_for_dijkstra_in_python(secret):
    for case in cases(BATTLE_CITY, secret):
        assert len(case.maps) <= 150
        assert sum(grid.area for grid in case.maps) <= 185_000
