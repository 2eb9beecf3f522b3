"""How long an ordinary student waits for a verdict while others keep the judge busy.

python -m benchmarks.fairness [--flood 100] [--loops 20] [--probes 5]
"""

import argparse
from collections.abc import Callable, Sequence
from functools import partial

from benchmarks import people
from benchmarks.burst import SLUG, example, submit_at_once
from benchmarks.figures import spread
from benchmarks.people import API, Person
from benchmarks.server import Judge, started_judge
from benchmarks.workloads import Program

ORDINARY = example("accepted/brick_waits_a_turn.c")
ENDLESS = Program("c", "int main(void) { for (;;); }")
ASLEEP = Program("c", "#include <unistd.h>\nint main(void) { for (;;) sleep(1); }")


def send(senders: Sequence[Person], program: Program) -> None:
    for answer in submit_at_once([(each, program) for each in senders]):
        answer.checked()


def measure(judge: Judge, flood: int, loops: int, probes: int) -> None:
    teacher, (student, *others) = people.instructor(judge), people.students(judge, loops + 1)

    def behind(what: str, keep_busy: Callable[[], object], *, idle: bool = False) -> None:
        keep_busy()
        ahead = people.unfinished_jobs(teacher, "live")
        seconds: list[float] = []
        # Only those count that are sent while the load lasts.
        while len(seconds) < probes and (idle or people.unfinished_jobs(teacher, "live")):
            answer = student.submit(SLUG, ORDINARY, wait=True)
            if (verdict := answer.json()["verdict"]) != "AC":
                raise RuntimeError(f"The ordinary program got {verdict}.")
            seconds.append(answer.seconds)
        left = people.unfinished_jobs(teacher, "live")
        print(f"{what}: {spread(seconds)}; {ahead} jobs before, {left} after", flush=True)
        people.wait_until_drained(teacher, "live")

    one = others[:1]
    behind("Idle", partial(student.submit, SLUG, ORDINARY, wait=True), idle=True)
    behind("One student's flood", partial(send, one * flood, ORDINARY))
    behind("A rejudge", lambda: teacher.ask(f"{API}/problems/{SLUG}/rejudge", {}).checked())
    behind("One student's endless loops", partial(send, one * loops, ENDLESS))
    behind("One student's sleeping programs", partial(send, one * (loops // 2), ASLEEP))
    behind(f"An endless loop from each of {loops} students", partial(send, others, ENDLESS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--flood", type=int, default=100, help="also the size of the rejudge")
    parser.add_argument("--loops", type=int, default=20)
    parser.add_argument("--probes", type=int, default=5, help="the ordinary student's submissions")
    parser.add_argument("--database-url", help="an empty PostgreSQL database")
    options = parser.parse_args()
    with started_judge(languages="c", database_url=options.database_url) as judge:
        measure(judge, options.flood, max(2, options.loops), options.probes)


if __name__ == "__main__":
    main()
