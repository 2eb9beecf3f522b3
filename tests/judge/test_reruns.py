import pytest

from app.domain.cases import Visibility
from app.domain.limits import Limits
from app.judge import running
from app.judge.grading import judge_program
from app.judge.rules import Rules
from app.judge.task import Case, Task
from tests.support.turns import judge_in_turns

LIMITS = Limits(time_ms=200, memory_mb=64, output_kb=64)
# Uses as many milliseconds of CPU time as it is told; for -1, it waits for ever.
BURNER = """#include <stdio.h>
#include <time.h>
#include <unistd.h>
int main() { long ms; scanf("%ld", &ms); if (ms < 0) pause(); while (clock() < ms * 1000) {} }"""


@pytest.fixture(scope="module")
def burner(bench):
    return bench.compile("c", BURNER)


@pytest.mark.parametrize("judge", [judge_program, judge_in_turns])
@pytest.mark.parametrize(
    ("runs", "verdicts"),
    [
        ([210, 210, 0], ["AC"]),
        ([210, 210, 210], ["TLE"]),
        ([210, 999], ["TLE"]),
        ([999, 999], ["TLE", "TLE"]),
        ([-1, 0], ["AC"]),
        ([-1, -1, -1], ["TLE", "TLE"]),
    ],
)
def test_only_a_doubtful_timeout_runs_again(bench, burner, monkeypatch, judge, runs, verdicts):
    """The input changes from run to run, as a machine's load would."""
    if -1 in runs:
        monkeypatch.setattr(running, "wall_limit_ms", lambda _: 400)
    inputs = [b"%d" % ms for ms in runs]
    cases = [Case(n, Visibility.HIDDEN, lambda: inputs.pop(0), bytes) for n in range(len(verdicts))]
    judgement = judge(bench.host, burner, Task.of(LIMITS, Rules(), cases))
    assert [case.verdict for case in judgement.cases] == verdicts
    assert inputs == []
