from random import Random

import pytest

from app.inputs.figures import Edge, Graph, Grid
from app.inputs.model import InputModel
from tests.support.input_models import FORMATS


def inputs_of(name, count=60, size=5):
    model, rng = InputModel.from_text(FORMATS[name]), Random(1)
    return [model.generate(rng, size) for _ in range(count)]


def numbers(text):
    return [list(map(int, line.split())) for line in text.splitlines()]


@pytest.mark.parametrize("name", FORMATS)
def test_inputs_and_their_relatives_fit_and_are_exactly_laid_out(name):
    model, rng = InputModel.from_text(FORMATS[name]), Random(1)
    texts = [model.generate(rng, size) for size in (1, 2, 3, 4, 6, 30) * 4]
    texts += filter(None, [model.mutate(text, rng) for text in texts])
    texts.append(model.generate_largest(rng, 100))
    assert len(set(texts)) > 10
    for text in texts:
        assert model.accepts(text)
        assert text == "".join(" ".join(line.split()) + "\n" for line in text.splitlines())


def test_lists_come_in_many_styles():
    lists = [numbers(text)[1] for text in inputs_of("list", 200)]
    long = [each for each in lists if len(each) > 3]
    assert {len(each) for each in lists} == {1, 2, 3, 4, 5}
    assert {-(10**9), 10**9, 0} <= {value for each in lists for value in each}
    assert any(len(set(each)) == 1 for each in long)
    assert any(max(each) < 0 for each in lists)
    assert any(each == sorted(set(each)) for each in long)


def test_trees_are_trees_and_include_paths_and_stars():
    greatest_degrees = set()
    for text in inputs_of("tree", size=6):
        (count, _), *rows = numbers(text)
        edges, reached = [row[:2] for row in rows[: count - 1]], {1}
        for _ in edges:
            reached.update(end for edge in edges if reached & set(edge) for end in edge)
        assert reached == set(range(1, count + 1))
        if count == 6:
            greatest_degrees.add(max(sum(each in edge for edge in edges) for each in reached))
    assert {2, 5} <= greatest_degrees


def test_a_maze_has_its_border_and_one_start():
    for text in inputs_of("maze"):
        rows = text.splitlines()[1:]
        assert text.count("S") == text.count("T") == 1
        assert set(rows[0] + rows[-1] + "".join(row[0] + row[-1] for row in rows)) == {"#"}


def test_the_largest_input_reaches_its_size_with_one_case():
    text = InputModel.from_text(FORMATS["cases"]).generate_largest(Random(1), 80)
    assert numbers(text)[:2] == [[1], [80, 80]]


def test_no_input_is_above_four_megabytes():
    model = InputModel.from_text('n: int(1..10^6)\nrepeat n:\n    s: string("ab", n)')
    assert 2_000_000 < len(model.generate_largest(Random(1), 200_000)) <= 4_000_000


@pytest.mark.parametrize(
    "text",
    [
        "a: int(1..2)[3]\nrequire distinct(a)",
        "a: int(1..5), b: int(1..5) where a + b > 10",
        "repeat 10^30:\n    a: int(1..2)",
        "repeat 10^6:\n    repeat 10^6:\n        blank",
        "n: int(300..400)\na: int(1..2)[2^n]",
    ],
)
def test_a_model_with_no_usable_input_gives_none(text):
    assert InputModel.from_text(text).generate(Random(1), 3) is None


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list", "2\n1\n"),
        ("list", "1\n01\n"),
        ("list", "1\n1\n1\n"),
        ("list", "1\n1000000001\n"),
        ("list", "9" * 5000),
        ("sorted list", "2\n2 1\n"),
        ("points", "1\n1.0 1.00\n"),
        ("graph", "3 2\n0 1\n1 0\n0 0\n"),
        ("dag", "2 2\n1 2\n2 1\n"),
        ("queries", "2 1\n0 0\nsum 2 1\n"),
        ("grids until zeros", "1 1\n.\n"),
    ],
    ids=lambda value: value[:20],
)
def test_misfits_are_refused(name, text):
    model = InputModel.from_text(FORMATS[name])
    assert not model.accepts(text)
    assert model.simpler(text, 0) is model.mutate(text, Random(1)) is model.figure(text) is None


@pytest.mark.parametrize(
    ("name", "text", "figure"),
    [
        ("tree", "2 1\n2 1 7\n1 1\n", Graph((1, 2), (Edge(2, 1, "7"),), False)),
        ("dag", "3 1\n1 2\n", Graph((1, 2, 3), (Edge(1, 2),), True)),
        ("parents", "3\n1 1\n", Graph((1, 2, 3), (Edge(1, 2), Edge(1, 3)), True)),
        ("matrix", "1 2\n10 3\n", Grid((("10", "3"),))),
        ("grids until zeros", "1 2\n.*\n0 0\n", Grid(((".", "*"),))),
        ("grids until zeros", "1 1\n.\n1 1\n*\n0 0\n", None),
        ("list", "1\n1\n", None),
    ],
)
def test_figures(name, text, figure):
    assert InputModel.from_text(FORMATS[name]).figure(text) == figure
