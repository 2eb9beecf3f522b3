import re

import pytest

from app.domain.text import shown_width
from app.pictures import draw_text
from tests.pictures.support import CAVES, SIZES, SMALL, SMALL_ROUTE, random_map, route_of, sweep


def test_a_small_route_is_numbered_on_the_map():
    assert draw_text(CAVES, SMALL, SMALL_ROUTE).splitlines() == [
        "H = 3, W = 4, K = 7",
        "",
        "     1       2       3       4",
        "  1  A --2-> . --3-> .*      #*",
        "                     v4",
        "  2  ]       &       .       .",
        "                     v5",
        "  3  Z <-8-- . <-7-- .       .",
        "",
        "  A  miner (row 1, column 1)",
        "  Z  exit (row 3, column 1)",
        "  .  tunnel",
        "  #  rock",
        "  ]  beam",
        "  &  gas",
        "  --1->  move, with its step number",
        "  *  hit by a shot",
        "",
        "Route: 8 steps (6 moves, 2 shots)",
        "Steps (U up, D down, L left, R right; S before one is a shot):",
        "  SR R R D D SU L L",
        "Shots, as (row,column):",
        "  step 1: from (1,1) at (1,4)   step 6: from (3,3) at (1,3)",
    ]


def test_chinese_has_no_english_words():
    text = draw_text(CAVES, SMALL, SMALL_ROUTE, language="zh")
    assert "矿工（第 1 行第 1 列）" in text
    assert "第 1 步：从 (1,1) 射向 (1,4)" in text
    assert not re.search("[a-z]{2}", text)


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_panels_hold_every_cell_under_its_column_number(size):
    grid = random_map(*size)
    rows = [""] * grid.height
    for block in draw_text(CAVES, grid).split("\n\n")[1:-1]:
        ruler, *lines = block.splitlines()[-grid.height - 1 :]
        for number in re.finditer(r"\d+", ruler):
            assert lines[-1][number.start()] == grid.rows[-1][int(number[0]) - 1]
        for line in lines:
            row, *cells = line.split()
            rows[int(row) - 1] += "".join(cells)
    assert tuple(rows) == grid.rows


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("size", [(2, 12), (2, 300), (300, 2), (41, 67)], ids=str)
def test_lines_fit_a_terminal_and_list_every_step(size, language):
    route = sweep(*size)
    text = draw_text(CAVES, random_map(*size), route, language=language)
    assert max(map(shown_width, text.splitlines())) <= 100
    listed = []
    for first, row, column, steps in re.findall(r"^ +(\d+) \((\d+),(\d+)\) +(.*)", text, re.M):
        assert int(first) == len(listed) + 1
        assert (int(row) - 1, int(column) - 1) == route[len(listed)].origin
        listed += steps.split()
    assert listed == [str(leg.step) for leg in route]


def test_a_route_that_doubles_back_is_shown_by_the_ways_out():
    text = draw_text(CAVES, SMALL, route_of("SR R R L D"))
    assert "  1  A> .*+.< #\n" in text


def test_of_many_shots_only_the_far_ones_are_listed():
    grid = random_map(2, 300)
    text = draw_text(CAVES, grid, route_of("SR R " * 100 + "SR9"))
    assert re.findall("step .*: from.*", text) == ["step 201: from (1,101) at (1,110)"]
    assert "Every shot hits the cell next" in draw_text(CAVES, grid, route_of("SR R " * 100))


@pytest.mark.parametrize("route", [None, SMALL_ROUTE, route_of("R L")])
def test_colour_is_only_added_on_request_and_changes_no_text(route):
    plain, coloured = (draw_text(CAVES, SMALL, route, colour=each) for each in (False, True))
    assert "\x1b" not in plain
    assert len(set(re.findall("48;5;[0-9]+", coloured))) == len(CAVES.cells)
    assert re.sub(" +\n", "\n", re.sub("\x1b.*?m", "", coloured)) == plain
