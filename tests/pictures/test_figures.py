from itertools import combinations
from math import dist
from random import Random

import pytest
from defusedxml.ElementTree import fromstring

from app.inputs.figures import Edge, Graph, Grid
from app.pictures.svg_figure import draw_figure
from app.pictures.svg_graph import RADIUS


def graph(count, *edges, directed=False):
    return Graph(tuple(range(1, count + 1)), tuple(Edge(*each) for each in edges), directed)


def parts(figure, kind):
    return fromstring(draw_figure(figure)).findall(f"*[@class='{kind}']")


def centres(figure):
    rings = {int(words.text): ring for ring, words in parts(figure, "vertex")}
    return {name: (float(ring.get("cx")), float(ring.get("cy"))) for name, ring in rings.items()}


def test_a_tree_is_drawn_in_levels():
    heights = {name: y for name, (_, y) in centres(graph(4, (2, 1), (1, 3), (3, 4))).items()}
    assert heights[1] < heights[2] == heights[3] < heights[4]


def test_only_a_directed_graph_has_arrows():
    assert "polygon" in draw_figure(graph(2, (1, 2), directed=True))
    assert "polygon" not in draw_figure(graph(2, (1, 2)))


def test_every_vertex_edge_and_label_can_be_told_apart():
    rng = Random(1)
    for _ in range(40):
        count = rng.randint(1, 12)
        edges = [
            (rng.randint(1, count), rng.randint(1, count), str(weight))
            for weight in range(rng.randint(0, count + 2))
        ]
        figure = graph(count, *edges)
        places = centres(figure)
        assert len(places) == count
        assert all(dist(*pair) > 2 * RADIUS for pair in combinations(places.values(), 2))
        assert len({each[0].get("d") for each in parts(figure, "edge")}) == len(edges)
        assert [each[1].text for each in parts(figure, "edge-label")] == [e[2] for e in edges]


def test_text_from_an_input_stays_text():
    assert [each[1].text for each in parts(Grid((("<b>", "&"),)), "cell")] == ["<b>", "&"]
    assert parts(graph(2, (1, 2, '"><i>')), "edge-label")[0][1].text == '"><i>'


@pytest.mark.parametrize(
    "figure",
    [
        graph(0),
        graph(13),
        graph(2, *[(1, 2)] * 25),
        graph(2, (1, 2, "9" * 30)),
        Grid(()),
        Grid((("#",),) * 21),
        Grid((("#",) * 40,)),
    ],
)
def test_what_could_not_be_read_is_not_drawn(figure):
    assert draw_figure(figure) is None
