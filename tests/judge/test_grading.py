import pytest

from app.domain.cases import Visibility
from app.domain.limits import Limits
from app.domain.verdicts import Verdict
from app.judge.answers import judge_answers
from app.judge.checking import TokenChecker
from tests.support.judging import make_task

SAMPLE, OPEN, HIDDEN = Visibility
OBEDIENT = """#include <stdio.h>
int main() { int c = getchar(); while (c == 'L') {} putchar(c); return c == 'X'; }"""
QUICK = Limits(time_ms=100, memory_mb=64, output_kb=64)


def verdicts(judgement):
    return [case.verdict for case in judgement.cases]


def test_first_failure_decides_and_samples_earn_nothing(bench):
    cases = [
        ("X", "X", HIDDEN),
        ("a", "a", HIDDEN),
        ("a", "b", OPEN),
        ("a", "a", SAMPLE),
        ("b", "b"),
    ]
    judgement = bench.judge("c", OBEDIENT, make_task(cases))
    assert [case.case_id for case in judgement.cases] == [4, 3, 1, 2, 5]
    assert verdicts(judgement) == ["AC", "WA", "RE", "AC", "AC"]
    assert (judgement.verdict, judgement.score) == (Verdict.WA, 50)


def test_a_failed_sample_decides_the_verdict_but_not_the_score(bench):
    judgement = bench.judge("c", OBEDIENT, make_task([("a", "b", SAMPLE), ("a", "a")]))
    assert (judgement.verdict, judgement.score) == (Verdict.WA, 100)


def test_stops_after_three_timeouts(bench):
    cases = [("L", "L"), ("a", "a"), ("L", "L"), ("L", "L"), ("a", "a")]
    judgement = bench.judge("c", OBEDIENT, make_task(cases, QUICK))
    assert verdicts(judgement) == ["TLE", "AC", "TLE", "TLE", None]
    assert (judgement.verdict, judgement.score) == (Verdict.TLE, 20)


def test_answers_are_graded_over_all_open_cases():
    task = make_task(
        [("", "8\n-1\n", OPEN), ("", "YES", OPEN), ("", "1", OPEN), ("", "1", OPEN), ("", "1")]
    )
    judgement = judge_answers({1: "\ufeff８\u3000−1\r\n", 2: "yes", 4: "1", 5: "1"}, task)
    assert verdicts(judgement) == ["AC", "WA", "WA", "AC"]
    assert (judgement.verdict, judgement.score) == (Verdict.WA, 50)


@pytest.mark.parametrize(
    ("output", "mismatch"),
    [
        (b"  YES\r\n\n\t8 \x0b\x0c", None),
        (b"YES 8", None),
        (b"", "The program printed nothing."),
        (b"yes 8", 'Item 1 of the output is "yes", not "YES".'),
        (b"YES 8.0", 'Item 2 of the output is "8.0", not "8".'),
        (b"YES 08", 'Item 2 of the output is "08", not "8".'),
        (b"YES", "The output has 1 item, not 2."),
        (b"YES 8 8", "The output has 3 items, not 2."),
    ],
)
def test_outputs_are_compared_by_tokens(output, mismatch):
    found = TokenChecker().mismatch(output, b"YES\n8\n")
    assert (found and found.en) == mismatch


def test_a_checker_can_ignore_case():
    assert TokenChecker(case_sensitive=False).mismatch(b"yes", b"YES") is None
