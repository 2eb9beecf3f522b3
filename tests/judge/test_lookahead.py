"""Cases that run side by side on spare cores."""

import random
import threading
from contextlib import nullcontext
from dataclasses import replace
from itertools import pairwise

import pytest

from app.domain.cases import Visibility
from app.domain.limits import Limits
from app.judge.grading import judge_program
from app.worker.live_load import LiveLoad
from tests.support.judging import make_task

SAMPLE, OPEN, HIDDEN = Visibility
QUICK = Limits(time_ms=60, memory_mb=64, output_kb=64)
# It loops on L, crashes on X, and on T tells when it ran.
OBEDIENT = r"""#include <stdio.h>
#include <time.h>
#include <unistd.h>
double now() {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + t.tv_nsec / 1e9;
}
int main() {
    int c = getchar();
    while (c == 'L') {}
    if (c == 'T') {
        double began = now();
        usleep(50000);
        fprintf(stderr, "%f %f", began, now());
    }
    putchar(c);
    return c == 'X';
}"""


@pytest.fixture(scope="module")
def judge(bench):
    compilation = bench.compile("c", OBEDIENT)

    def judge(task, spare_core=lambda: nullcontext(True)):
        return judge_program(bench.host, compilation, task, spare_core=spare_core)

    return judge


def outcome(judgement):
    cases = [(case.case_id, case.verdict, case.output) for case in judgement.cases]
    return judgement.verdict, judgement.score, cases


def spans(judgement):
    return [tuple(map(float, case.stderr.split())) for case in judgement.cases]


def overlap(spans):
    return any(later[0] < earlier[1] for earlier, later in pairwise(sorted(spans)))


@pytest.mark.parametrize("seed", range(4))
def test_the_result_is_that_of_one_by_one(judge, seed):
    chance = random.Random(seed)
    cases = [(chance.choice("aaaaabXL"), "a", chance.choice(list(Visibility))) for _ in range(25)]
    task = make_task(cases, QUICK)
    assert outcome(judge(task)) == outcome(judge(task, None))


def test_a_shown_case_never_runs_beside_a_more_secret_one(judge):
    cases = [("T", "T", each) for each in [SAMPLE, OPEN] + [HIDDEN] * 12]
    sample, open_case, *hidden = spans(judge(make_task(cases)))
    assert sample[1] < open_case[0] < open_case[1] < min(hidden)[0]
    assert overlap(hidden)


def test_no_core_is_taken_from_another_submission(judge):
    load = LiveLoad(cores=8, workers=2)
    with load.judging(), load.judging():
        assert not overlap(spans(judge(make_task([("T", "T")] * 4), load.spare_core)))


def test_a_case_that_cannot_start_elsewhere_runs_here(judge, tmp_path):
    here = threading.current_thread()

    def given():
        return b"T" if threading.current_thread() is here else tmp_path / "gone"

    task = make_task([("T", "T")] * 8)
    judgement = judge(replace(task, cases=[replace(case, input=given) for case in task.cases]))
    assert (judgement.verdict, judgement.score) == ("AC", 100)


def test_an_early_stop_leaves_no_sandbox(bench, judge):
    bench.cache.settle()
    before = set(bench.host.folder.iterdir())
    judgement = judge(make_task([("L", "L")] * 12, QUICK))
    assert [case.verdict for case in judgement.cases] == ["TLE"] * 3 + [None] * 9
    assert set(bench.host.folder.iterdir()) == before
