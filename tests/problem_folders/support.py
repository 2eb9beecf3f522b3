"""What the tests of both problems share."""

from functools import cache
from itertools import permutations

from hypothesis import strategies as st

from app.domain.cases import Visibility
from app.domain.grid import GridMap
from app.problems.folder import load_problems

BATTLE_CITY = load_problems()["battle-city"]
TEMPTER = load_problems()["tempter-of-the-bone"]

SECRETS = (b"first", b"second", b"third")
DIRECTIONS = ((-1, 0), (1, 0), (0, -1), (0, 1))
DIRECTION_ORDERS = tuple(permutations(DIRECTIONS))


def drawn(drawing, *parameters):
    return GridMap(tuple(drawing.split("/")), parameters)


def cells_of(grid):
    return {(r, c): cell for r, row in enumerate(grid.rows) for c, cell in enumerate(row)}


def neighbours(cell, directions=DIRECTIONS):
    return [(cell[0] + down, cell[1] + across) for down, across in directions]


@cache
def _cases(slug, secret):
    return tuple(load_problems()[slug].generate_cases(secret))


def cases(problem, secret):
    return _cases(problem.slug, secret)


def hidden_cases(problem, secret):
    return [case for case in cases(problem, secret) if case.visibility is Visibility.HIDDEN]


def fails(answers, case):
    """`answers` takes the maps of one run, and yields a line of output for each."""
    lines = zip(answers(case.maps), case.expected.split(), strict=True)
    return any(actual != expected for actual, expected in lines)


def fails_on_maps(answers, problem, maps):
    return list(answers(maps)) != problem.expected_output(maps).split()


def models_of(problem, code):
    return [model for model in problem.models if model.codes == {code}]


def small_random_maps(problem, rng, count):
    maps = []
    while len(maps) < count:
        grid = rng.choice(problem.generators).make(rng, rng.randint(2, 6), rng.randint(2, 6))
        if problem.effort(grid) <= 1:
            maps.append(grid)
    return maps


@st.composite
def small_maps(draw, unique, filler, max_area, max_side=6):
    height = draw(st.integers(2, min(max_side, max_area // 2)))
    width = draw(st.integers(2, min(max_side, max_area // height)))
    count = height * width - len(unique)
    cells = draw(st.lists(st.sampled_from(filler), min_size=count, max_size=count))
    for symbol in unique:
        cells.insert(draw(st.integers(0, len(cells))), symbol)
    text = "".join(cells)
    return GridMap(tuple(text[at : at + width] for at in range(0, len(text), width)))
