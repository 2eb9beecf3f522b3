import re
from dataclasses import replace

import pytest

from app.domain.grid import CellKind, HeaderNumber
from app.pictures import draw_svg
from tests.pictures.support import CAVES, SIZES, SMALL, SMALL_ROUTE, random_map, route_of, sweep
from tests.pictures.svg_reading import (
    lines,
    of_class,
    painted_rows,
    parse,
    texts,
    translation,
    unit_lines,
)


def cell_under(panel, x, y):
    left, top, size = translation(panel.find("g[@clip-path]/g"))
    return (y - top) / size, (x - left) / size


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_every_cell_is_painted_as_its_kind_inside_the_picture(size):
    grid = random_map(*size)
    root = parse(draw_svg(CAVES, grid))
    assert painted_rows(root) == grid.rows
    assert root.get("viewBox") == f"0 0 {root.get('width')} {root.get('height')}"
    for window in root.findall(".//clipPath/rect"):
        for start, length in (("x", "width"), ("y", "height")):
            assert int(window.get(start)) + int(window.get(length)) < int(root.get(length)) < 1500


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_numbers_and_badges_stand_at_their_cells(size):
    grid = random_map(*size)
    panels = of_class(parse(draw_svg(CAVES, grid)), "panel")
    badges = {}
    for panel in panels:
        for number in of_class(panel, "column-numbers")[0]:
            assert cell_under(panel, float(number.get("x")), 0)[1] + 1 == int(number.text)
        for number in of_class(panel, "row-numbers")[0]:
            middle = float(number.get("y")) - 0.36 * float(number.get("font-size"))
            assert round(cell_under(panel, 0, middle)[0]) + 1 == int(number.text)
        for badge in of_class(panel, "landmarks")[0].findall("g[@transform]"):
            badges[texts(badge)[0]] = cell_under(panel, *translation(badge)[:2])
    assert badges == {"A": grid.find("A"), "Z": grid.find("Z")}


def test_unique_cells_get_pins_only_when_cells_are_tiny():
    pins = of_class(parse(draw_svg(CAVES, random_map(300, 300))), "pin")
    assert [texts(pin) for pin in pins] == [["A"], ["Z"]]
    assert not of_class(parse(draw_svg(CAVES, SMALL)), "pin")


@pytest.mark.parametrize(
    ("language", "phrases"),
    [
        ("en", ["3 rows", "exit (row 3, column 1)", "rock", "8 steps (6 moves, 2 shots)"]),
        ("zh", ["3 行 4 列", "出口（第 3 行第 1 列）", "岩石", "射击 2 次"]),
    ],
)
def test_words_are_in_the_language_asked_for(language, phrases):
    size, place, name, summary = phrases
    root = parse(draw_svg(CAVES, SMALL, SMALL_ROUTE, language=language))
    assert (root.get("role"), root.get("lang")) == ("img", language)
    assert size in root.findtext("title")
    for words in ("\n".join(texts(root)), root.findtext("desc")):
        assert all(each in words for each in ("H = 3, W = 4, K = 7", place, name, summary))


def test_moves_and_shots_are_drawn_apart():
    root = parse(draw_svg(CAVES, SMALL, SMALL_ROUTE))
    [moves], [shots], [hits] = (of_class(root, name) for name in ("moves", "shots", "hits"))
    assert list(lines(moves)) == [((0, 0), (0, 2)), ((0, 2), (2, 2)), ((2, 2), (2, 0))]
    assert list(lines(shots)) == [((0, 0), (0, 3)), ((2, 2), (0, 2))]
    assert {end for _, end in lines(hits)} == {(0, 3), (0, 2)}
    assert shots.get("stroke-dasharray")
    assert not moves.get("stroke-dasharray")


def test_each_step_has_a_numbered_tag_that_points_its_way():
    [panel] = of_class(parse(draw_svg(CAVES, SMALL, SMALL_ROUTE)), "panel")
    [tags] = of_class(panel, "steps")
    assert texts(tags) == list("12345678")
    for tag, leg in zip(tags, SMALL_ROUTE, strict=True):
        numbers = [float(each) for each in tag.find("polygon").get("points").split()]
        [(x, y)] = [point for point in zip(numbers[::2], numbers[1::2], strict=True) if 0 in point]
        assert ((y > 0) - (y < 0), (x > 0) - (x < 0)) == leg.step.direction.value
        assert (tag.find("polygon").get("fill") == "#ffffff") == leg.step.is_shot
        assert cell_under(panel, *translation(tag)[:2]) == pytest.approx(leg.origin, abs=0.8)


def test_a_way_taken_twice_shows_both_numbers():
    root = parse(draw_svg(CAVES, SMALL, route_of("R L D")))
    assert texts(of_class(root, "steps")[0]) == ["1,2", "3"]


def test_a_shot_shows_in_every_panel_that_it_crosses():
    root = parse(draw_svg(CAVES, random_map(2, 300), route_of("SR70")))
    crossed = [bool(of_class(panel, "shots")) for panel in of_class(root, "panel")]
    assert crossed == [True] * 3 + [False] * 7


def test_a_huge_route_is_complete_and_compact():
    route = sweep(200, 300) + route_of("SR9", start=(199, 0))
    svg = draw_svg(CAVES, random_map(300, 300), route)
    assert len(svg.encode()) < 500_000
    root = parse(svg)
    walked = [(leg.origin, leg.end) for leg in route if not leg.step.is_shot]
    assert list(unit_lines(of_class(root, "moves")[0])) == walked
    assert list(unit_lines(of_class(root, "hits")[0]))[: len(walked) - 1] == walked[1:]
    assert list(lines(of_class(root, "shots")[0])) == [((199, 0), (199, 9))]
    assert 10 <= len(of_class(root, "steps")[0]) <= 40


def test_the_legend_explains_only_what_the_route_has():
    def legend(route):
        return " ".join(texts(of_class(parse(draw_svg(CAVES, SMALL, route)), "legend")[0]))

    assert "move" not in legend(None)
    assert legend(()) == legend(None)
    assert "move" in legend(route_of("R"))
    assert "shot" not in legend(route_of("R"))
    assert "shot" in legend(SMALL_ROUTE)


def test_markup_in_a_problem_stays_text():
    name = '</text><script>"&\0\x1b'
    odd = replace(
        CAVES,
        rows=HeaderNumber("<H>", 2, 9),
        cells=(*CAVES.cells, CellKind("<", name, name, colour="url(a.svg#b)", texture='"><a>')),
    )
    svg = draw_svg(odd, SMALL, SMALL_ROUTE)
    root = parse(svg)
    assert '</text><script>"&' in " ".join(texts(root))
    assert {node.tag for node in root.iter()} <= {
        *("svg", "title", "desc", "defs", "pattern", "clipPath"),
        *("g", "rect", "path", "polygon", "circle", "text"),
    }
    for node in root.iter():
        assert not any(re.search("^on|style|href", attribute) for attribute in node.attrib)
    assert set(re.findall(r"url\((.*?)\)", svg)) <= {f"#{n.get('id')}" for n in root.iter()}


def test_different_pictures_share_no_ids():
    pictures = [
        draw_svg(CAVES, SMALL),
        draw_svg(CAVES, SMALL, language="zh"),
        draw_svg(CAVES, SMALL, SMALL_ROUTE),
        draw_svg(CAVES, random_map(2, 300)),
    ]
    ids = re.findall(' id="(.*?)"', "".join(pictures))
    assert len(ids) == len(set(ids)) > 0
    assert draw_svg(CAVES, SMALL) == pictures[0]


def test_the_picture_has_its_own_background():
    root = parse(draw_svg(CAVES, SMALL))
    background = root.find("rect")
    assert background.get("fill") == "#ffffff"
    assert all(background.get(side) == root.get(side) for side in ("width", "height"))
