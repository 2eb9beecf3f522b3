"""The flag `line_sensitive`."""

from hypothesis import given
from hypothesis import strategies as st

from app.judge.checking import TokenChecker
from app.judge.differences import first_difference
from app.judge.rules import Rules

FLAGS = ("case_sensitive", "line_sensitive")
GAPS = st.lists(st.text(" \t\r\n", max_size=3), min_size=3, max_size=3)


def lines_of(text):
    return [line.rstrip() for line in text.rstrip().split("\n")]


@given(GAPS, GAPS, st.lists(st.booleans(), min_size=3, max_size=3))
def test_it_is_comparing_lines_without_their_ends(gaps, others, are_kept):
    mixed = [
        one if is_kept else other
        for one, other, is_kept in zip(gaps, others, are_kept, strict=True)
    ]
    output, expected = ("{}*{}#{}".format(*each) for each in (gaps, mixed))
    is_right = lines_of(output) == lines_of(expected)
    assert (
        TokenChecker.from_arguments(FLAGS).mismatch(output.encode(), expected.encode()) is None
    ) == is_right
    assert (first_difference(Rules(validator_args=FLAGS), output, expected) is None) == is_right
