from random import Random

import pytest

from app.domain.text import CUT_MARK
from app.judge.checking import TokenChecker
from app.judge.differences import first_difference
from app.judge.rules import CaseRules, PackageProgram, Rules

TOLERANT = ("float_tolerance", "0.01")


def marked(output, expected, *arguments, **rules):
    found = first_difference(Rules(validator_args=arguments, **rules), output, expected)
    return found and tuple(
        f"{text[: span.start]}[{text[span.start : span.end]}]{text[span.end :]}"
        for text, span in ((output, found.output), (expected, found.expected))
    )


@pytest.mark.parametrize(
    ("arguments", "output", "expected"),
    [
        ((), "1  2\n[4] 5\n", "1 2 [3] 4\n"),
        ((), "yes [1]\n", "YES [2]\n"),
        (("case_sensitive",), "[yes] 1\n", "[YES] 2\n"),
        (TOLERANT, "1.001 [2.5]\n", "1 [2]\n"),
        ((), "1[]\n", "1\n[2]\n"),
        ((), "1 [2]", "1[]"),
        ((), "[]", "[7]\n"),
        ((), "是 [a\u3000b]", "是 [a] b"),
        (("space_change_sensitive",), "1[  ]2\n", "1[ ]2\n"),
        (("space_change_sensitive",), "1[]", "1[\n]"),
        (("space_change_sensitive",), "1  [3]\n", "1 [2]\n"),
    ],
)
def test_the_mark_follows_the_comparison(arguments, output, expected):
    bare = (text.replace("[", "").replace("]", "") for text in (output, expected))
    assert marked(*bare, *arguments) == (output, expected)


def test_nothing_is_marked_where_a_validator_decides():
    assert marked("1", "2", validators=(PackageProgram(name="any", files={}),)) is None


def test_a_cut_is_no_difference():
    assert marked("10 2" + CUT_MARK, "10 20 30") is None
    assert marked("11 2" + CUT_MARK, "10 20 30")[1] == "[10] 20 30"
    assert marked("10 20 30", "10 2" + CUT_MARK) is None
    assert marked("11 20 30", "10 2" + CUT_MARK)[0] == "[11] 20 30"


def test_groups_must_agree_on_the_place():
    cases = {"secret/1": CaseRules(validator_args=TOLERANT)}
    assert marked("1.001 3", "1 2", cases=cases) is None
    assert marked("1 3", "1 2", cases=cases) == ("1 [3]", "1 [2]")


@pytest.mark.parametrize("arguments", [(), TOLERANT, ("case_sensitive", "space_change_sensitive")])
def test_there_is_a_mark_exactly_if_the_answer_is_wrong(arguments):
    rng, checker = Random(1), TokenChecker.from_arguments(arguments)
    for _ in range(500):
        texts = ["".join(rng.choices("1.0aA \n\r", k=rng.randrange(4))) for _ in range(2)]
        assert bool(marked(*texts, *arguments)) == bool(checker.mismatch(*map(str.encode, texts)))
