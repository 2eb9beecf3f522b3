"""Neither a pause nor a probe changes a result."""

import math
from contextlib import nullcontext
from dataclasses import replace

import pytest

from app.domain.cases import Visibility
from app.domain.limits import Limits
from app.domain.verdicts import Verdict
from app.domain.wording import say
from app.judge.grading import judge_program
from app.judge.results import CaseResult
from app.judge.turn import Checkpoint, JudgedCase, Turn
from app.judge.validating import Ruling
from tests.support.judging import make_task
from tests.support.rules import ECHO, ruled_task, script
from tests.support.turns import judge_in_turns

LIMITS = Limits(time_ms=200, memory_mb=64, output_kb=64)
# Uses as many milliseconds of CPU time as it is told, and prints that number. For -1, it crashes.
BURNER = r"""#include <stdio.h>
#include <time.h>
int main() {
    long ms; scanf("%ld", &ms);
    fwrite("\0\xff 中", 1, 6, stderr);
    if (ms < 0) return 3;
    while (clock() < ms * 1000) {}
    printf("%ld", ms);
}"""


@pytest.fixture(scope="module")
def burner(bench):
    return bench.compile("c", BURNER)


def unmeasured(judgement):
    cases = [replace(case, time_ms=None, memory_kb=None) for case in judgement.cases]
    return replace(judgement, cases=cases)


@pytest.mark.parametrize("has_spare_core", [False, True])
def test_a_pause_after_every_run_changes_nothing(bench, burner, has_spare_core):
    cases = [("0", "0", Visibility.SAMPLE), ("1", "2"), ("-1", ""), ("2", "2")]
    task = make_task(cases + [("999", "")] * 3 + [("0", "0")], LIMITS)
    whole = judge_program(bench.host, burner, task)
    paused = judge_in_turns(
        bench.host, burner, task, spare_core=lambda: nullcontext(has_spare_core)
    )
    assert [case.verdict for case in whole.cases] == ["AC", "WA", "RE", "AC", *["TLE"] * 3, None]
    assert unmeasured(paused) == unmeasured(whole)


def test_a_pause_keeps_the_rulings_of_a_validator(bench):
    checker = script(
        '#!/bin/sh\necho seen > "$3/judgemessage.txt"\ngrep -q yes && exit 42\nexit 43\n'
    )
    cases = {"sample/1": ("yes", ""), "secret/1": ("yes", ""), "secret/2": ("no", "")}
    task, echo = ruled_task(cases, validators=[checker]), bench.compile("c", ECHO)
    whole = judge_program(bench.host, echo, task)
    assert (whole.verdict, whole.cases[0].judge_message.strip()) == ("WA", "seen")
    assert unmeasured(judge_in_turns(bench.host, echo, task)) == unmeasured(whole)


class Probing(Turn):
    runs = timeouts = 0

    def begin_run(self):
        self.runs += 1
        return self.runs == 1

    def note_timeout(self):
        self.timeouts += 1


@pytest.mark.parametrize(
    ("ms", "verdict", "runs", "timeouts"), [(0, "AC", 1, 0), (120, "AC", 2, 1), (999, "TLE", 2, 2)]
)
def test_a_probe_counts_only_if_its_time_is_enough(bench, burner, ms, verdict, runs, timeouts):
    turn = Probing()
    judgement = judge_program(
        bench.host, burner, make_task([(str(ms), str(ms))], LIMITS), turn=turn
    )
    assert (judgement.verdict, turn.runs, turn.timeouts) == (verdict, runs, timeouts)
    assert judgement.time_ms >= min(ms, LIMITS.time_ms)


def test_a_checkpoint_keeps_what_a_validator_said():
    ruling = Ruling(Verdict.WA, say("Accepted."), score=math.inf, partial_credit=1 / 3)
    result = CaseResult(7, Visibility.OPEN, Verdict.WA, feedback=say("Accepted."), output="\0中")
    checkpoint = Checkpoint({7: JudgedCase(result, ruling)}, validator_cpu_ms=40)
    assert Checkpoint.loads(checkpoint.dumps()) == checkpoint


def test_a_checkpoint_of_another_shape_starts_the_judging_over():
    assert Checkpoint.loads('{"cases": [1], "seconds": 3}') == Checkpoint()
