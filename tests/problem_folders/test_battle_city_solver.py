from collections import deque
from random import Random

import pytest
from hypothesis import given, settings

from tests.problem_folders.support import (
    BATTLE_CITY,
    DIRECTIONS,
    cells_of,
    drawn,
    models_of,
    small_maps,
)

solve = BATTLE_CITY.module("solver").solve
dijkstra = BATTLE_CITY.module("imitation").Program().answers


def play_the_whole_game(grid):
    """Breadth-first search over the position and the set of bricks shot, with flying shots."""
    board = cells_of(grid)
    start = (grid.find("Y"), frozenset())
    turns, queue = {start: 0}, deque([start])
    while queue:
        state = tank, shot = queue.popleft()
        if board[tank] == "T":
            return str(turns[state])
        outcomes = []
        for down, across in DIRECTIONS:
            ahead = (tank[0] + down, tank[1] + across)
            if ahead in shot or board.get(ahead) in ("E", "Y", "T"):
                outcomes.append((ahead, shot))
            while ahead in shot or board.get(ahead) in ("E", "Y", "T", "R"):
                ahead = (ahead[0] + down, ahead[1] + across)
            if board.get(ahead) == "B":
                outcomes.append((tank, shot | {ahead}))
        for outcome in outcomes:
            if outcome not in turns:
                turns[outcome] = turns[state] + 1
                queue.append(outcome)
    return "-1"


@pytest.mark.parametrize(
    ("drawing", "answer"),
    [
        ("YBEB/EERE/SSTE", "8"),
        ("YBBB/EEEE/BBBT", "5"),
        ("EEE/YBT", "3"),
        ("YS/ST", "-1"),
        ("YBET/SSSS", "4"),
        ("YEB/EBT", "4"),
        ("YBBBT/EEEEE", "6"),
    ],
)
def test_known_answers(drawing, answer):
    assert solve(drawn(drawing)) == play_the_whole_game(drawn(drawing)) == answer


@settings(max_examples=600)
@given(small_maps("YT", "EEBBBSR", max_area=20))
def test_agrees_with_the_whole_game(grid):
    assert solve(grid) == play_the_whole_game(grid)


@pytest.mark.parametrize("generator", BATTLE_CITY.generators, ids=lambda each: each.kind)
def test_agrees_with_dijkstra_on_larger_maps(generator):
    rng = Random(generator.kind)
    maps = [generator.make(rng, rng.randint(2, 40), rng.randint(2, 40)) for _ in range(20)]
    assert [solve(grid) for grid in maps] == list(dijkstra(maps))


def test_a_deque_on_the_unsplit_graph_is_wrong():
    deques = models_of(BATTLE_CITY, "deque-settles-early")
    assert ["4"] in [list(model.answers([drawn("EEE/YBT")])) for model in deques]
