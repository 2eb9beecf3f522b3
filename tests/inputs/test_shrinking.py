from itertools import count
from random import Random

import pytest

from app.inputs.model import InputModel
from tests.support.input_models import FORMATS


def rank(text):
    return len(text.split()), len(text), text


def shrink(model, text, fails):
    """The smallest failing input that the passes lead to, and how many candidates were tried."""
    assert fails(text)
    before, step, tried = text, 0, 0
    while (candidates := model.simpler(text, step)) is not None or before != text:
        if candidates is None:
            before, step = text, 0
            continue
        for candidate in candidates:
            tried += 1
            if fails(candidate):
                text = candidate
                break
        else:
            step += 1
    return text, tried


def numbers(text):
    return [list(map(int, line.split())) for line in text.splitlines()]


@pytest.mark.parametrize("name", FORMATS)
def test_every_candidate_fits_and_is_smaller(name):
    model = InputModel.from_text(FORMATS[name])
    text = model.generate_largest(Random(1), 4)
    for step in count():
        if (candidates := model.simpler(text, step)) is None:
            break
        assert all(model.accepts(each) and rank(each) < rank(text) for each in candidates)


@pytest.mark.parametrize("name", FORMATS)
def test_an_input_that_always_fails_becomes_tiny(name):
    model = InputModel.from_text(FORMATS[name])
    text, _ = shrink(model, model.generate_largest(Random(1), 12), lambda _: True)
    assert len(text.split()) <= 8


def test_a_long_list_shrinks_to_its_fault_in_few_tries():
    def has_fall(text):
        values = numbers(text)[1]
        return values != sorted(values)

    model = InputModel.from_text(FORMATS["list"])
    values = [*range(5000, 5700), 17, *range(5700, 5999)]
    text, tried = shrink(model, f"1000\n{' '.join(map(str, values))}\n", has_fall)
    assert text == "2\n1 0\n"
    assert tried < 100


def test_a_tree_shrinks_to_the_vertex_with_three_edges():
    def branches(text):
        (vertices, _), *rows = numbers(text)
        ends = [end for row in rows[: vertices - 1] for end in row[:2]]
        return max(map(ends.count, ends)) >= 3

    model, rng = InputModel.from_text(FORMATS["tree"]), Random(1)
    large = next(filter(branches, (model.generate_largest(rng, 60) for _ in count())))
    assert numbers(shrink(model, large, branches)[0])[0] == [4, 1]


def test_a_graph_shrinks_to_a_triangle():
    def has_cycle(text):
        vertices, edges = numbers(text)[0]
        return edges >= vertices

    model = InputModel.from_text(FORMATS["graph"])
    text, _ = shrink(model, model.generate_largest(Random(1), 40), has_cycle)
    assert numbers(text)[0] == [3, 3]


def test_indices_follow_the_elements_that_stay():
    def asks_for_seven(text):
        _, values, *queries = (line.split() for line in text.splitlines())
        return any(each[0] == "set" and values[int(each[1]) - 1] == "7" for each in queries)

    model = InputModel.from_text(FORMATS["queries"])
    text = "6 3\n1 2 3 4 7 6\nsum 1 6\nset 5 900\nundo\n"
    assert shrink(model, text, asks_for_seven)[0] == "1 1\n7\nset 1 0\n"


def test_one_case_of_several_stays_and_loses_rows_and_columns():
    model = InputModel.from_text(FORMATS["grids until zeros"])
    text = "1 2\n..\n3 4\n....\n.**.\n....\n1 1\n*\n0 0\n"
    assert shrink(model, text, lambda each: "**" in each)[0] == "1 2\n**\n0 0\n"


def test_a_number_with_a_threshold_ends_near_it():
    model = InputModel.from_text("a: int(1..10^18)")
    text, tried = shrink(model, f"{10**18 - 3}\n", lambda each: int(each) >= 2**31)
    assert int(text) < 1.1 * 2**31
    assert tried < 400
