from random import Random

import pytest

from tests.problem_folders.support import (
    DIRECTION_ORDERS,
    SECRETS,
    TEMPTER,
    cases,
    cells_of,
    drawn,
    fails,
    fails_on_maps,
    hidden_cases,
    neighbours,
)
from tests.problem_folders.tempter_models import MISTAKES, Search

gadgets = TEMPTER.module("gadgets")
has_few_walks = TEMPTER.module("effort").has_few_walks
every_secret = pytest.mark.parametrize("secret", SECRETS)

# Python enters over a million nodes a second, and has three seconds.
TEXTBOOK_NODES = 250_000
# Optimised C++ enters about a hundred million a second, and has one second.
HOPELESS_NODES = 1_000_000_000


def slack(grid, cell, steps_left):
    door = grid.find("D")
    return steps_left - abs(cell[0] - door[0]) - abs(cell[1] - door[1])


def has_wrong_parity(grid):
    return slack(grid, grid.find("S"), grid.parameters[0]) % 2 == 1


def lacks_floor(grid):
    return grid.parameters[0] >= grid.area - "".join(grid.rows).count("X")


def estimated_nodes(grid, rng, probes=20):
    """Knuth's unbiased estimate of an exhaustive search with the distance cut, from random walks.

    On a map whose answer is NO, a search with no cuts at all enters at least as many nodes.
    """
    board, total = cells_of(grid), 0
    for _ in range(probes):
        walk, width = [grid.find("S")], 1
        while width and board[walk[-1]] != "D":
            if slack(grid, walk[-1], grid.parameters[0] + 1 - len(walk)) < 0:
                break
            choices = [n for n in neighbours(walk[-1]) if board.get(n, "X") != "X"]
            choices = [cell for cell in choices if cell not in walk]
            width *= len(choices)
            total += width
            walk.append(rng.choice(choices) if choices else walk[-1])
    return total / probes


def test_the_gadgets_alone_catch_every_mistake():
    singles = gadgets.RULE_GADGETS + gadgets.SEARCH_GADGETS
    runs = [*([grid] for grid in singles), *gadgets.EDGE_GADGETS, gadgets.RULE_GADGETS]
    for name, model in MISTAKES.items():
        assert any(fails_on_maps(model, TEMPTER, run) for run in runs), name


def test_the_reversed_cut_fails_where_a_real_program_did():
    assert fails_on_maps(MISTAKES["distance cut reversed"], TEMPTER, [drawn("SD/..", 3)])


@every_secret
def test_hidden_cases_catch_every_mistake(secret):
    hidden = hidden_cases(TEMPTER, secret)
    for name, model in MISTAKES.items():
        assert any(fails(model, case) for case in hidden), name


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
        textbook = Search(DIRECTION_ORDERS[number])
        assert not fails(textbook, case)
        assert textbook.nodes <= TEXTBOOK_NODES


@every_secret
def test_cuts_at_the_start_alone_stay_within_the_budget(secret):
    for case in cases(TEMPTER, secret):
        search = Search(cuts_only_at_start=True)
        assert not fails(search, case)
        assert search.nodes <= TEXTBOOK_NODES


def test_the_count_of_walks_is_that_of_an_exhaustive_search():
    # The door is walled in, so the search runs to the end.
    grid, search = drawn("S...X/...XD/....X", 11), Search(cuts_only_at_start=True)
    assert list(search([grid])) == ["NO"]
    assert has_few_walks(grid, search.nodes)
    assert not has_few_walks(grid, search.nodes - 1)


@every_secret
@pytest.mark.parametrize(
    ("missing_cut", "other_cut"),
    [(lacks_floor, has_wrong_parity), (has_wrong_parity, lacks_floor)],
    ids=["free cells", "parity"],
)
def test_a_search_that_lacks_a_cut_is_hopeless(secret, missing_cut, other_cut):
    rng = Random(0)
    nodes = [
        sum(estimated_nodes(grid, rng) for grid in maps if missing_cut(grid) > other_cut(grid))
        for maps in (case.maps for case in hidden_cases(TEMPTER, secret))
    ]
    assert max(nodes) > HOPELESS_NODES
