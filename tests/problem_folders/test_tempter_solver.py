from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings

from tests.problem_folders.support import TEMPTER, cells_of, drawn, neighbours, small_maps

solver = TEMPTER.module("solver")


def arrival_times(grid):
    """The length of every walk to the door, by trying them all."""
    board = cells_of(grid)
    times = set()

    def extend(walk):
        if board[walk[-1]] == "D":
            times.add(len(walk) - 1)
            return
        for cell in neighbours(walk[-1]):
            if board.get(cell, "X") != "X" and cell not in walk:
                extend([*walk, cell])

    extend([grid.find("S")])
    return times


def times_answered_yes(grid):
    return {t for t in range(1, 50) if solver.solve(replace(grid, parameters=(t,))) == "YES"}


@pytest.mark.parametrize(
    ("drawing", "steps", "answer"),
    [
        ("S.X./..X./..XD/....", 5, "NO"),
        ("S.X./..X./...D", 5, "YES"),
        ("S./.D", 4, "NO"),
        ("SD/..", 3, "YES"),
    ],
)
def test_known_answers(drawing, steps, answer):
    assert solver.solve(drawn(drawing, steps)) == answer


def test_the_illustration_in_the_statement():
    assert times_answered_yes(drawn("S.D/...")) == {2, 4}


@settings(max_examples=400)
@given(small_maps("SD", "....X", max_area=20))
def test_agrees_with_brute_force_for_every_time(grid):
    assert times_answered_yes(grid) == arrival_times(grid)


def test_agrees_with_brute_force_on_the_largest_maps():
    rng = Random(0)
    for _ in range(100):
        cells = "".join(rng.sample(("SD" + "X" * rng.randint(7, 12)).ljust(36, "."), 36))
        grid = drawn("/".join(cells[at : at + 6] for at in range(0, 36, 6)))
        assert times_answered_yes(grid) == arrival_times(grid), grid


@pytest.mark.parametrize(
    "drawing",
    [
        # The slowest that hill climbing has found, and the empty room.
        "D..X../....../..S..X/.....X/....../......",
        "D..X../....../.S...X/....../....../......",
        "..XX../....../X...../D.S.../....../......",
        "....../....../....../S...../....../..XD.X",
        "....../....../D.S.../....../....../......",
    ],
)
def test_hard_maps_take_few_nodes(drawing, monkeypatch):
    can_arrive, nodes = solver._can_arrive, 0

    def counting(*arguments):
        nonlocal nodes
        nodes += 1
        return can_arrive(*arguments)

    monkeypatch.setattr(solver, "_can_arrive", counting)
    times_answered_yes(drawn(drawing))
    assert 0 < nodes < 30_000
