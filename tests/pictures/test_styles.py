from dataclasses import replace
from string import ascii_lowercase

import pytest

from app.domain.grid import CellKind
from app.pictures.styles import styles_of
from app.problems.folder import load_problems
from tests.pictures.support import CAVES


def styles_for(*kinds):
    return styles_of(replace(CAVES, cells=kinds))


def test_cells_without_styles_get_distinct_ones():
    styles = styles_of(CAVES)
    assert len({each.colour for each in styles}) == len(styles)
    assert len({each.texture for each in styles}) == len(styles)


def test_colours_do_not_run_out():
    styles = styles_for(*(CellKind(letter, "", "") for letter in ascii_lowercase))
    assert len({each.colour for each in styles}) == 26


def test_a_default_avoids_what_a_later_cell_asks_for():
    bare = CellKind("a", "", "")
    [usual] = styles_for(bare)
    first, second = styles_for(bare, CellKind("b", "", "", False, usual.colour, usual.texture))
    assert first.colour != second.colour == usual.colour
    assert first.texture != second.texture == usual.texture


def test_short_colours_are_read_and_unknown_styles_replaced():
    [usual] = styles_for(CellKind("a", "", ""))
    [odd] = styles_for(CellKind("a", "", "", colour="reddish", texture="fur"))
    assert (odd.colour, odd.texture) == (usual.colour, usual.texture)
    assert styles_for(CellKind("a", "", "", colour="#F80"))[0].colour == "#ff8800"


@pytest.mark.parametrize("problem", load_problems().values(), ids=lambda problem: problem.slug)
def test_bundled_problems_name_known_and_distinct_styles(problem):
    styles = styles_of(problem.map_format)
    for style in styles:
        assert (style.colour, style.texture) == (style.kind.colour, style.kind.texture)
    assert len({each.texture for each in styles}) == len(styles)
