"""The zip of tests of a problem without a package."""

import io

import pytest

from app.domain.errors import InvalidInputError
from app.domain.text import shown
from app.packages.pairing import read_pairs
from tests.support.packages import zipped


@pytest.fixture
def pairs(spool, notes):
    def read(*names):
        tests = io.BytesIO(zipped({name: f"{name}\n" for name in names}))
        found = read_pairs(tests, "tests.zip", spool, notes, can_solve=False)
        return [tuple(f.read().decode().strip() for f in (p.input, p.answer)) for p in found]

    return read


@pytest.mark.parametrize(
    ("given", "answer"),
    [
        ("{}.in", "{}.out"),
        ("Data{}.IN", "data{}.ans"),
        ("input{}.txt", "output{}.txt"),
        ("tests/in/{}.txt", "tests/out/{}.txt"),
        ("input/{}", "input/{}.a"),
        ("sum.in.{}", "sum.out.{}"),
        ("测试/输入{}.txt", "测试/输出{}.txt"),
    ],
)
def test_tests_are_paired_by_name_in_natural_order(pairs, given, answer):
    wanted = [(given.format(number), answer.format(number)) for number in (1, 2, 10)]
    assert pairs(*sorted(name for pair in wanted for name in pair)) == wanted


def test_an_answer_without_an_input_is_named(pairs, notes):
    assert pairs("1.in", "1.out", "2.out") == [("1.in", "1.out")]
    assert shown(notes, "en") == ["Skipped, since they are answers without an input: 2.out."]


def test_two_answers_to_one_input_are_refused(pairs):
    with pytest.raises(InvalidInputError, match="are the answer of one test"):
        pairs("1.in", "1.out", "1.ans")
