import pickle
import re
from pathlib import Path
from random import Random

import pytest

from app.domain.errors import InvalidInputError
from app.inputs.model import InputModel

DOCUMENTED = re.findall(
    r"```text\n(.*?)```", (Path(__file__).parents[2] / "docs/input-models.md").read_text(), re.S
)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("# only a comment\n", 1, "empty"),
        ("n: int(1..5)\na: int(1..m)", 2, 'found "m"'),
        ("n: int(5..1)", 1, "ends before it begins"),
        ("n: int(1..5", 1, "the end of the line"),
        ("n: int(1..5), n: int(1..5)", 1, "used twice"),
        ("n: int(1..9^9^9)", 1, "too large"),
        ("n: int(1..5/0)", 1, "divided by zero"),
        ("n: int(0.5..2)", 1, "whole numbers"),
        ("n: int(" + "(" * 5000 + ")", 1, "too long"),
        ("x: decimal(0..1, 99)", 1, "digits"),
        ('s: string("", 3)', 1, "alphabet"),
        ('s: string("a b", 3), n: int(1..2)', 1, "must end its line"),
        ("repeat 3:\nn: int(1..5)", 1, "Indented"),
        ("repeat 3:\n    n: int(1..5)\n  m: int(1..5)", 3, "indentation"),
        ("repeat 3:\n    n: int(1..5)\na: int(1..n)", 3, 'found "n"'),
        ("repeat 1..3:\n    n: int(1..5)\nm: int(1..5)", 3, "runs to the end"),
        ("one of:\n    n: int(1..5)", 2, "word in quotes"),
        ("a: int(1..5)[3]\nrequire tree(a)", 2, "ends of an edge"),
        ("a: int(1..5)\nrepeat 2:\n    b: int(1..5)\n    require distinct(a)", 4, "one block"),
        ("".join(" " * depth + "repeat 2:\n" for depth in range(50)), 9, "too deeply"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_error_names_its_line_and_cause(text, line, cause):
    with pytest.raises(InvalidInputError, match=f"Line {line}: .*{cause}"):
        InputModel.from_text(text)


def test_a_long_text_is_refused():
    with pytest.raises(InvalidInputError, match="at most 16"):
        InputModel.from_text("#" * 20_000)


@pytest.mark.parametrize("text", DOCUMENTED)
def test_documented_models_generate_inputs(text):
    model = InputModel.from_text(text)
    assert model.accepts(model.generate(Random(1), 4))


def test_a_model_survives_pickling():
    model = InputModel.from_text(max(DOCUMENTED, key=len))
    copy = pickle.loads(pickle.dumps(model))
    assert copy == model
    assert copy.generate(Random(1), 4) == model.generate(Random(1), 4)


@pytest.mark.parametrize("seed", range(3))
def test_a_mistyped_model_is_refused_or_works(seed):
    rng = Random(seed)
    pieces = re.compile(r'"[^"]*"|\w+|\.\.|\s+|.')
    # Small numbers keep this quick when one becomes a count.
    models = [re.sub(r"10\^9|\d{3,}", "20", text) for text in DOCUMENTED]
    spare = pieces.findall("".join(models))
    for _ in range(300):
        tokens = pieces.findall(rng.choice(models))
        at = rng.randrange(len(tokens))
        tokens[at] = rng.choice(["", "0", "2", rng.choice(spare), rng.choice(tokens)])
        try:
            model = InputModel.from_text("".join(tokens))
        except InvalidInputError:
            continue
        if text := model.generate(rng, 3):
            assert model.accepts(text), model.text
            model.figure(text)
            assert model.accepts(model.mutate(text, rng) or text), model.text
            assert model.accepts(next(model.simpler(text, rng.randrange(9)), text)), model.text
