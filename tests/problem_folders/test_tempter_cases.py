from functools import partial
from math import inf
from random import Random

import pytest

from app.problems.authoring import Outcome
from tests.problem_folders.support import (
    DIRECTION_ORDERS,
    SECRETS,
    TEMPTER,
    cases,
    cells_of,
    drawn,
    fails_on_maps,
    hidden_cases,
    models_of,
    neighbours,
)

gadgets = TEMPTER.module("gadgets")
has_few_walks = TEMPTER.module("effort").has_few_walks
lacks_floor = TEMPTER.module("slow_programs").lacks_floor
imitation = TEMPTER.module("imitation")
switches = TEMPTER.module("program")
every_secret = pytest.mark.parametrize("secret", SECRETS)

# Python enters over a million nodes a second, and has three seconds.
TEXTBOOK_NODES = 250_000


def search_nodes(grid, directions=DIRECTION_ORDERS[0], cuts_only_at_start=False):
    """The calls that the textbook's search makes, without the shortcuts that the models take."""
    board, door, nodes = cells_of(grid), grid.find("D"), 0

    def is_cut(cell, left):
        slack = left - abs(cell[0] - door[0]) - abs(cell[1] - door[1])
        return slack < 0 or slack % 2

    def visit(cell, left):
        nonlocal nodes
        nodes += 1
        if left == 0 or (not cuts_only_at_start and (cell == door or is_cut(cell, left))):
            return left == 0 and cell == door
        board[cell] = "X"
        for near in neighbours(cell, directions):
            if board.get(near, "X") != "X" and visit(near, left - 1):
                return True
        board[cell] = "."
        return False

    if not lacks_floor(grid) and not is_cut(grid.find("S"), grid.parameters[0]):
        visit(grid.find("S"), grid.parameters[0])
    return nodes


@pytest.mark.parametrize("cuts", switches.Cuts)
def test_the_models_are_right_without_their_mistakes(cuts):
    answers = partial(imitation.answers, switches.Program(cuts=cuts))
    for case in cases(TEMPTER, SECRETS[0]):
        assert not fails_on_maps(answers, TEMPTER, case.maps)


def test_the_gadgets_alone_catch_every_mistake():
    singles = gadgets.RULE_GADGETS + gadgets.SEARCH_GADGETS
    runs = [*([grid] for grid in singles), *gadgets.EDGE_GADGETS, gadgets.RULE_GADGETS]
    missed = [
        program
        for programs in TEMPTER.module("variants").SINGLES.values()
        for program in programs
        if not any(fails_on_maps(partial(imitation.answers, program), TEMPTER, run) for run in runs)
    ]
    assert not missed


def test_the_reversed_cut_fails_where_a_real_program_did():
    (model,) = models_of(TEMPTER, "distance-cut-reversed")
    assert fails_on_maps(model.answers, TEMPTER, [drawn("SD/..", 3)])


@every_secret
def test_a_hidden_map_that_lacks_floor_precedes_others(secret):
    """A program that skips the next header after that cut then misreads the rest."""
    assert any(any(map(lacks_floor, case.maps[:-1])) for case in hidden_cases(TEMPTER, secret))


@every_secret
def test_the_second_sample_lacks_floor_only_on_its_last_map(secret):
    """So the example that skips a header prints for ever before it can give a wrong answer."""
    *others, last = cases(TEMPTER, secret)[1].maps
    assert last.parameters[0] >= last.area
    assert not any(map(lacks_floor, others))


@pytest.mark.parametrize("number", range(len(DIRECTION_ORDERS)))
def test_the_textbook_passes_within_its_budget_in_any_order(number):
    for case in cases(TEMPTER, SECRETS[number % len(SECRETS)]):
        nodes = sum(search_nodes(grid, DIRECTION_ORDERS[number]) for grid in case.maps)
        assert nodes <= TEXTBOOK_NODES


@every_secret
def test_cuts_at_the_start_alone_stay_within_the_budget(secret):
    for case in cases(TEMPTER, secret):
        nodes = sum(search_nodes(grid, cuts_only_at_start=True) for grid in case.maps)
        assert nodes <= TEXTBOOK_NODES


def test_the_count_of_walks_is_that_of_an_exhaustive_search():
    # The door is walled in, so the search runs to the end.
    grid = drawn("S...X/...XD/....X", 11)
    nodes = search_nodes(grid, cuts_only_at_start=True)
    assert has_few_walks(grid, nodes)
    assert not has_few_walks(grid, nodes - 1)


def test_effort_covers_the_search_in_any_order():
    rng = Random(0)
    for _ in range(300):
        grid = rng.choice(TEMPTER.generators).make(rng, rng.randint(3, 6), rng.randint(3, 6))
        if (effort := TEMPTER.effort(grid)) <= 1:
            nodes = search_nodes(grid, rng.choice(DIRECTION_ORDERS), cuts_only_at_start=True)
            assert nodes <= effort * TEXTBOOK_NODES


def test_a_long_walk_in_an_empty_room_is_unfair():
    assert TEMPTER.effort(drawn("S...../....../....../....../....../....D.", 35)) == inf


@pytest.mark.parametrize("code", ["no-cuts", "no-free-cells-cut", "no-parity-cut"])
def test_maps_that_are_hopeless_without_a_cut_fit_in_one_input(code):
    maps = TEMPTER.mistakes[code].exposed_by(Random(0))
    assert sum(map(TEMPTER.effort, maps)) <= 1
    (model,) = models_of(TEMPTER, code)
    assert Outcome.FAILURE in model.answers(maps)
