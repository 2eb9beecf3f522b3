from random import Random

import pytest

from app.inputs.learning import learn
from app.inputs.model import InputModel
from tests.support.input_models import FORMATS


@pytest.fixture
def learn_from(tmp_path):
    def learn_from(hidden, samples=()):
        paths = [tmp_path / f"{number}.in" for number in range(len(samples) + len(hidden))]
        for path, text in zip(paths, [*samples, *hidden], strict=True):
            path.write_bytes(text.encode())
        return learn(paths, paths[: len(samples)])

    return learn_from


def some_inputs(model, rng):
    texts = [model.generate(rng, size) for size in (1, 2, 3, 4, 5, 6, 8, 10, 15, 25) * 2]
    return texts + [model.generate_largest(rng, size) for size in (7, 20, 40)]


@pytest.mark.parametrize("name", [name for name in FORMATS if name != "free text"])
def test_a_format_is_learned_from_its_inputs(name, learn_from):
    true, rng = InputModel.from_text(FORMATS[name]), Random(1)
    tests = some_inputs(true, rng)
    learned = learn_from(tests)[0]
    assert all(map(learned.accepts, tests)), learned.text
    texts = some_inputs(learned, rng)
    assert all(text and true.accepts(text) for text in texts), learned.text
    assert len(set(texts)) > 10


def test_the_text_is_what_an_instructor_would_write(learn_from):
    tests = ["3\n1 2\n2 3\n", "4\n1 4\n4 2\n3 4\n", "6\n2 1\n2 3\n2 4\n6 5\n1 5\n", "2\n2 1\n"]
    assert learn_from(tests)[0].text == (
        "n: int(2..6)\nrepeat n-1:\n    u: int(1..n), v: int(1..n)\nrequire tree(u, v)\n"
    )


def test_only_later_candidates_go_beyond_what_was_seen(learn_from):
    tests = ["5\n3 3 9 999871 5\n", "6\n8 1 7 7 2 4\n", "8\n1 2 3 4 4 3 2 1\n"]
    first, second, *_ = learn_from(tests)
    assert first.text == "n: int(5..8)\na: int(1..999871)[n]\n"
    assert second.text == "n: int(1..8)\na: int(1..10^6)[n]\n"


def test_bounds_come_from_the_middle_of_large_inputs(learn_from):
    rows = [f"{at % 90 + 5} {at % 7 + 1}" for at in range(80_000)]
    rows[41_234], rows[66_001] = "-3 1", "777 9"
    values = ["50"] * 400_000
    values[371_113] = "4242"
    large = "\n".join(["80000", *rows, "400000", " ".join(values), ""])
    small = ["1\n20 3\n2\n60 50\n", "3\n9 1\n9 1\n30 2\n3\n50 50 52\n", "2\n8 2\n7 2\n1\n51\n"]
    text = learn_from([*small, large])[0].text
    for part in ("int(1..80000)", "int(-3..777)", "int(1..9)", "400000)", "int(50..4242)"):
        assert part in text


def test_a_large_input_settles_what_small_ones_leave_open(learn_from):
    small = [f"{n} {n}\n" + "1 5\n" * n for n in (2, 3, 4)]
    large = "3 90000\n" + "1 500\n" * 90_000
    assert learn_from([*small, large])[0].accepts(large)


def test_no_word_of_a_hidden_test_gets_out(learn_from):
    def test(number, *extra):
        lines = [f"add {name}" for name in ("zanzibar", f"qu{'o' * number}kka") * 3]
        lines = [*lines[: 6 - number % 2], "pop", "pop", *extra]
        return "\n".join([str(len(lines)), *lines, ""])

    hidden = [test(number).replace("zanzibar", "wom" + "b" * number) for number in range(1, 7)]
    secret = test(7, "selfdestruct 1 2", "selfdestruct 3 4")
    models, rng = learn_from([*hidden, secret, secret, secret]), Random(1)
    assert '"pop"' in models[0].text
    for model in models:
        shown = model.text + "".join(filter(None, some_inputs(model, rng)))
        assert not any(word in shown for word in ("zanzibar", "selfdestruct", "quokka"))


def test_a_lone_hidden_test_is_not_spelt_out_by_its_bounds(learn_from):
    for model in learn_from(["31415 27182\nswordfish\n"]):
        assert not any(part in model.text for part in ("31415", "27182", "swordfish"))


def test_untidy_tests_give_tidy_inputs(learn_from):
    model = learn_from(["2 \r\n1  2 \r\n\r\n", "3\n4 5 4", "1\n7\n\n\n"])[0]
    assert model.text == "n: int(1..3)\na: int(1..7)[n]\n"


@pytest.mark.parametrize("tests", [[], [""], ["\n\n"]])
def test_nothing_is_learned_from_nothing(tests, learn_from):
    assert learn_from(tests) == []


@pytest.mark.parametrize("seed", range(4))
def test_inputs_with_no_common_layout_do_not_break_learning(seed, learn_from):
    rng = Random(seed)
    pieces = ["0", "1", "2", "3", "-1", "1.5", "007", "a", "END", '"', "\\", "\0", "é", "9" * 70]
    for _ in range(25):
        some = rng.sample(pieces, rng.randint(1, 4))
        widths = rng.sample(range(4), rng.randint(1, 2))
        tests = [
            "".join(
                " ".join(rng.choices(some, k=rng.choice(widths))) + "\n"
                for _ in range(rng.randint(1, 4))
            )
            for _ in range(rng.randint(1, 5))
        ]
        for model in learn_from(tests):
            if text := model.generate(rng, 3):
                assert model.accepts(text), model.text
