from random import Random

import pytest

from tests.problem_folders.support import (
    BATTLE_CITY,
    DIRECTION_ORDERS,
    SECRETS,
    cases,
    drawn,
    fails,
    fails_on_maps,
    hidden_cases,
    models_of,
)

gadgets = BATTLE_CITY.module("gadgets")
generators = BATTLE_CITY.module("generators")
frontiers = BATTLE_CITY.module("frontiers")
imitation = BATTLE_CITY.module("imitation")
queue_entries = BATTLE_CITY.module("large_maps").queue_entries
SMALL_MAP_MISTAKES = BATTLE_CITY.module("variants").SINGLES
every_secret = pytest.mark.parametrize("secret", SECRETS)


def largest_hidden_maps(secret):
    return [
        (grid, int(answer))
        for case in hidden_cases(BATTLE_CITY, secret)
        for grid, answer in zip(case.maps, case.expected.split(), strict=True)
        if grid.area == 300 * 300
    ]


@pytest.mark.parametrize(
    "program",
    [
        imitation.Program(),
        imitation.Program(frontiers.PriorityQueue, finish=imitation.Finish.TARGET_SEEN),
        imitation.Program(frontiers.Queue, bricks_wait=True),
        imitation.Program(
            frontiers.Queue, imitation.Marking.UNLESS_IMPROVED, imitation.Finish.TABLE_ENTRY
        ),
    ],
    ids=["heap", "priority queue", "waiting bricks", "relaxation"],
)
def test_the_models_are_right_without_their_mistakes(program):
    small = [case for case in cases(BATTLE_CITY, SECRETS[0]) if len(case.input) < 20_000]
    assert not any(fails(program.answers, case) for case in small)


@pytest.mark.parametrize(
    ("code", "drawings"),
    [
        ("rows-and-columns-swapped", ["YEET/EEEE"]),
        ("first-arrival-wins", ["YBBBT/EEEEE"]),
        ("unreachable-not-minus-one", ["YS/ST"]),
        ("brick-overwritten", ["YEB/EBT"]),
        ("corner-marked", ["TY/EE"]),
        ("leaves-the-map", ["YEE/EEE/EET", "SY/TS"]),
    ],
)
def test_the_models_fail_where_real_programs_did(code, drawings):
    maps = list(map(drawn, drawings))
    assert any(fails_on_maps(m.answers, BATTLE_CITY, maps) for m in models_of(BATTLE_CITY, code))


def test_the_gadgets_alone_catch_every_small_mistake():
    singles = gadgets.RULE_GADGETS + gadgets.SEARCH_GADGETS
    runs = [*([grid] for grid in singles), *gadgets.EDGE_GADGETS, gadgets.RULE_GADGETS]
    for programs in SMALL_MAP_MISTAKES.values():
        for program in programs:
            assert any(fails_on_maps(program.answers, BATTLE_CITY, run) for run in runs), program


@every_secret
def test_the_longest_hidden_route_is_well_above_common_infinities(secret):
    assert max(answer for _, answer in largest_hidden_maps(secret)) > 110_000


@pytest.mark.parametrize("seed", range(len(DIRECTION_ORDERS)))
def test_detours_queue_cells_again_in_any_order_of_directions(seed):
    grid = generators.detours(Random(seed), 50, 50)
    assert queue_entries(grid, 2 * grid.area, DIRECTION_ORDERS[seed]) > 2 * grid.area


@every_secret
def test_no_case_is_too_large_for_dijkstra_in_python(secret):
    for case in cases(BATTLE_CITY, secret):
        assert len(case.maps) <= 150
        assert sum(grid.area for grid in case.maps) <= 185_000
