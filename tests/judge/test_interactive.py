from functools import cache

import pytest

from app.domain.limits import Limits
from app.judge import case_runner, running
from app.judge.grading import judge_program
from app.judge.rules import ProgramLimits
from tests.support.rules import program, ruled_task, script

# The first thing that the player reads tells it what to do.
PLAYER = r"""#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#define IS(name) !strcmp(plan, name)
int main() {
    char plan[20]; int n;
    scanf("%19s", plan);
    if (IS("double")) while (scanf("%d", &n) == 1) { printf("%d\n", 2 * n); fflush(stdout); }
    if (IS("crash")) abort();
    if (IS("close")) { fclose(stdout); usleep(50000); return 3; }
    if (IS("needy")) { puts("wrong"); fflush(stdout); if (scanf("%d", &n) != 1 || n < 0) abort(); }
    if (IS("flood")) for (;;) puts("wrong");
    if (IS("spin")) { puts("wrong"); fflush(stdout); for (;;) {} }
    if (IS("wait")) scanf("%d", &n);
    if (IS("bulk")) for (n = 0; n < 100000; n++) puts("bulk");
    return 0;
}"""
DOUBLER = r"""#include <stdio.h>
int main(int count, char **paths) {
    int rounds, got;
    fscanf(fopen(paths[1], "r"), "%d", &rounds);
    puts("double");
    for (int n = 0; n < rounds; n++) {
        printf("%d\n", n); fflush(stdout);
        if (scanf("%d", &got) != 1 || got != 2 * n) return 43;
    }
    fclose(stdout);
    return scanf("%d", &got) == EOF ? 42 : 43;
}"""
ROOMY = Limits(time_ms=5000, memory_mb=64, output_kb=1024)
QUICK = Limits(time_ms=100, memory_mb=64, output_kb=64)


@pytest.fixture(scope="module")
def play(bench):
    compile_once = cache(bench.compile)

    def play(validator, allowed=ROOMY, source=("c", PLAYER), **rules):
        cases = {"secret/1": ("2000", "")}
        task = ruled_task(cases, allowed, validators=[validator], interactive=True, **rules)
        return judge_program(bench.host, compile_once(*source), task)

    return play


@pytest.fixture
def short_wall_clock(monkeypatch):
    for module in (running, case_runner):
        monkeypatch.setattr(module, "wall_limit_ms", lambda cpu_ms: cpu_ms + 200)


def test_a_long_dialogue_ends_when_the_validator_closes_its_output(play):
    judgement = play(program("c", {"v.c": DOUBLER}))
    assert judgement.verdict == "AC"
    assert judgement.cases[0].output.startswith("0\n2\n4\n")


@pytest.mark.parametrize(
    ("validator", "verdict"),
    [
        # The validator rejects first, whatever that does to the player.
        ("echo needy; read a; exit 43", "WA"),
        ("echo needy; read a; echo -1; exit 43", "WA"),
        ("echo needy; read a; echo -1; for i in $(seq 99999); do :; done; exit 43", "WA"),
        ("echo needy; read a; exec >&-; sleep 0.2; exit 43", "WA"),
        ("echo flood; read a; exit 43", "WA"),
        ("echo spin; read a; exit 43", "WA"),
        # The player fails first, whatever the validator would make of the silence.
        ("echo crash; read a; exit 43", "RE"),
        ("echo crash; read a; exit 1", "RE"),
        ("echo close; read a; exit 43", "RE"),
        ("echo flood; cat > /dev/null; exit 43", "OLE"),
        ("echo flood; sleep 60", "OLE"),
        # Acceptance does not excuse what follows.
        ("echo crash; exit 42", "RE"),
        ("echo flood; read a; exit 42", "OLE"),
        # The player leaves in good order.
        ("echo leave; read a || exit 43", "WA"),
        ("echo leave; cat; head -c 500000 /dev/urandom && exit 42", "AC"),
        ("echo bulk; sleep 0.1; [ $(wc -l) = 100000 ] && exit 42", "AC"),
        ("echo leave; read a; exit 1", "JE"),
        ("echo needy; read a; exit 0", "JE"),
    ],
)  # fmt: skip
def test_the_side_that_fails_first_decides(play, validator, verdict):
    assert play(script(validator)).verdict == verdict


def test_an_endless_loop_runs_out_of_time(play):
    assert play(script("echo spin; cat > /dev/null; exit 43"), QUICK).verdict == "TLE"


@pytest.mark.usefixtures("short_wall_clock")
def test_a_deadlock_is_a_timeout(play):
    judgement = play(script("echo wait; read a; exit 43"), QUICK)
    assert judgement.verdict == "TLE"
    assert "waiting" in judgement.cases[0].message.en


@pytest.mark.usefixtures("short_wall_clock")
def test_a_validators_own_time_is_not_held_against_the_player(play):
    thinker = "#include <time.h>\nint main() { while (clock() < CLOCKS_PER_SEC / 3) {} return 42; }"
    assert play(program("c", {"v.c": thinker}), QUICK).verdict == "AC"
    limits = ProgramLimits(validation_seconds=1)
    assert play(script("while :; do :; done"), QUICK, limits=limits).verdict == "JE"


def test_the_player_cannot_open_the_input_even_if_told_where_it_is(play):
    spy = """path = open("/dev/stdin").readline().strip()
try: print(open(path).read())
except OSError: print("closed", file=open("/dev/stdout", "w"))"""
    teller = script('echo "$1"; read said; [ "$said" = closed ] && exit 42')
    assert play(teller, source=("python", spy)).verdict == "AC"


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("1 / 0", "RE"),
        ("print(7, flush=True); input()", "WA"),
        ("print(42, flush=True); 1 / 0", "AC"),
    ],
)
def test_a_threads_crash_counts_unless_the_validator_has_decided(play, body, verdict):
    source = f"import threading\ndef f(): {body}\nthreading.Thread(target=f).start()"
    validator = script('read said; [ "$said" = 42 ] && exit 42; exit 43')
    assert play(validator, source=("python", source)).verdict == verdict
