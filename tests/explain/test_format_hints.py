"""Hints about the form of an output, from expected and printed texts alone."""

import pytest

from app.explain.format_hints import format_hints
from app.judge.checking import TokenChecker


def codes(runs, **keywords):
    return [hint.code for hint in format_hints(runs, **keywords)]


@pytest.mark.parametrize(
    ("code", "runs"),
    [
        ("no-output", [("3\n", ""), ("", ""), ("4\n", "\n")]),
        ("extra-text", [("3\n", "Enter two numbers: 3\n")]),
        ("extra-text", [("3\n", "请输入：3\n")]),
        ("extra-text", [("3\n", "i=0\ni=1\n3\n"), ("0\n", "0\n")]),
        ("extra-text", [("3\n", "The sum is 3.\n"), ("-4\n", "The sum is -4.\n")]),
        ("no-line-breaks", [("1 2\n3 4\n", "1 23 4"), ("5 6\n", "5 6")]),
        ("no-spaces", [("1 2\n3 4\n", "12\n34\n")]),
        ("wrong-letter-case", [("YES\n", "Yes\n"), ("NO\n", "NO\n")]),
        ("list-printed", [("1 2\n", "[1, 2]\n"), ("\n", "[]\n")]),
        ("list-printed", [("a b\n", "('a', 'b')\n")]),
        ("integer-as-decimal", [("3\n", "3.0\n"), ("-1\n", "-1\n")]),
        ("too-few-decimals", [("0.333333333\n", "0.333\n")]),
        ("too-few-decimals", [("2.50\n", "2.5\n"), ("2.00\n", "2\n")]),
        ("scientific-notation", [("1234567\n", "1.23457e+06\n"), ("12\n", "12\n")]),
        ("only-first-answer", [("1\n2\n3\n", "1\n"), ("7\n", "7\n")]),
    ],
)
def test_a_fault_of_form_is_named(code, runs):
    assert codes(runs) == [code]


@pytest.mark.parametrize(
    "runs",
    [
        [],
        [("3\n", "3\n")],
        [("3\n", "4\n")],
        [("impossible\n", ""), ("3\n", "3\n")],
        [("possible\n", "not possible\n")],
        [("3\n", "impossible\n3\n"), ("4\n", "4\n"), ("5\n", "impossible\n5\n")],
        [("3\n", "Sum: 13\n")],
        [("3\n", "Sum: -3\n")],
        [("3\n", "3\n3\n"), ("4\n", "4\n4\n")],
        [("x = 1\n", "x = 1\ny = 2\n")],
        [("ant\n", "ant\nbee\n"), ("cat\n", "cat\ndog\n")],
        [("1\n2\n", "12\n"), ("3\n4\n", "3\n4\n")],
        [("YES\n", "Yes\n"), ("NO\n", "Yes\n")],
        [("()\n", "(())\n")],
        [("\n", "()\n")],
        [("3\n", "3.0\n"), ("4\n", "4.5\n")],
        [("3\n", "03\n")],
        [("1234.25\n", "1234\n")],
        [("0.52\n", "0.5\n")],
        [("0.333333\n", "0.334\n")],
        [("1234567\n", "1e+06\n")],
        [("1\n", "1e999\n"), ("1\n", "nan\n")],
        [("1\n2\n", "1\n")],
        [("1\n2\n3\n", "1\n"), ("4\n5\n", "4\n5\n")],
    ],
)
def test_what_may_be_a_fault_of_logic_gets_no_hint(runs):
    assert codes(runs) == []


def test_the_problems_comparison_decides_what_is_wrong():
    lenient = TokenChecker(case_sensitive=False, absolute_tolerance=1e-6)
    assert codes([("YES 0.5000000", "Result: yes 0.5")], checker=lenient) == ["extra-text"]
    [hint] = format_hints([("0.5000000 0.6666667", "0.5 0.667")], lenient)
    assert '"0.667" where the answer is "0.6666667"' in hint.message.en
