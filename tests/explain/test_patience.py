import os
import time

from app.domain.limits import Limits
from app.explain.patience import run_patiently
from app.judge.running import open_program, wall_limit_ms

LIMITS = Limits(time_ms=100, memory_mb=64, output_kb=1)
# Like a starved program, it gets nowhere until the time that it is given.
HELD_UP = r"""
#include <stdio.h>
#include <time.h>
#include <unistd.h>
int main(void) {
    double until;
    scanf("%lf", &until);
    for (struct timespec t; timespec_get(&t, TIME_UTC) && t.tv_sec + t.tv_nsec / 1e9 < until;)
        usleep(100000);
    puts("done");
}
"""


def test_a_run_that_a_busy_host_holds_up_is_no_timeout(bench, monkeypatch):
    monkeypatch.setattr(os, "getloadavg", lambda: (1000, 1000, 1000))
    with open_program(bench.host, bench.compile("c", HELD_UP).build) as program:
        until = time.time() + wall_limit_ms(LIMITS.time_ms) / 1000 + 0.3
        run = run_patiently(program, str(until).encode(), LIMITS)
    assert (run.stopped_for, run.stdout) == (None, b"done\n")
