"""How long an ordinary student waits for a verdict while others keep the judge busy.

python -m benchmarks.fairness [--flood 100] [--loops 20] [--class-only] [--commit COMMIT]
"""

import argparse
import time
from collections.abc import Callable, Sequence
from functools import partial

from benchmarks import people
from benchmarks.burst import SLUG, example, submit_at_once
from benchmarks.figures import spread
from benchmarks.people import API, Person
from benchmarks.server import Judge, started_commit, started_judge
from benchmarks.workloads import Program

ORDINARY = example("accepted/brick_waits_a_turn.c")
ENDLESS = Program("c", "int main(void) { for (;;); }")
ASLEEP = Program("c", "#include <unistd.h>\nint main(void) { for (;;) sleep(1); }")


def send(senders: Sequence[Person], program: Program) -> None:
    for answer in submit_at_once([(each, program) for each in senders]):
        answer.checked()


def wait_of(student: Person) -> float:
    answer = student.submit(SLUG, ORDINARY, wait=True)
    if (verdict := answer.json()["verdict"]) != "AC":
        raise RuntimeError(f"The ordinary program got {verdict}.")
    return answer.seconds


def behind_one_sender(judge: Judge, flood: int, loops: int, probes: int) -> None:
    teacher, (student, other) = people.instructor(judge), people.students(judge, 2)

    def behind(what: str, keep_busy: Callable[[], object], *, idle: bool = False) -> None:
        keep_busy()
        ahead = people.unfinished_jobs(teacher, "live")
        seconds: list[float] = []
        # Only those count that are sent while the load lasts.
        while len(seconds) < probes and (idle or people.unfinished_jobs(teacher, "live")):
            seconds.append(wait_of(student))
        left = people.unfinished_jobs(teacher, "live")
        print(f"{what}: {spread(seconds)}; {ahead} jobs before, {left} after", flush=True)
        people.wait_until_drained(teacher, "live")

    one = [other]
    behind("Idle", partial(student.submit, SLUG, ORDINARY, wait=True), idle=True)
    behind("One student's flood", partial(send, one * flood, ORDINARY))
    behind("A rejudge", lambda: teacher.ask(f"{API}/problems/{SLUG}/rejudge", {}).checked())
    behind("One student's endless loops", partial(send, one * loops, ENDLESS))
    behind("One student's sleeping programs", partial(send, one * (loops // 2), ASLEEP))


def behind_a_class(judge: Judge, loops: int) -> None:
    teacher, (student, *others) = people.instructor(judge), people.students(judge, loops + 1)
    wait_of(student)
    started = time.monotonic()
    send(others, ENDLESS)
    wait = wait_of(student)
    people.wait_until_drained(teacher, "live")
    in_all = time.monotonic() - started
    print(
        f"An endless loop from each of {loops} students: waits {wait:.1f} s of the {in_all:.1f} s "
        f"that they all take, a share of {wait / in_all:.2f}",
        flush=True,
    )


def measure(judge: Judge, options: argparse.Namespace) -> None:
    loops = max(2, options.loops)
    if not options.class_only:
        behind_one_sender(judge, options.flood, loops, options.probes)
    behind_a_class(judge, loops)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--flood", type=int, default=100, help="also the size of the rejudge")
    parser.add_argument("--loops", type=int, default=20)
    parser.add_argument("--probes", type=int, default=5, help="the ordinary student's submissions")
    parser.add_argument("--class-only", action="store_true", help="only a loop from each student")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--database-url", help="an empty PostgreSQL database")
    where.add_argument("--commit", help="then measure this commit too")
    options = parser.parse_args()
    with started_judge(languages="c", database_url=options.database_url) as judge:
        measure(judge, options)
    if options.commit:
        print(f"\nCommit {options.commit}")
        with started_commit(options.commit, languages="c") as judge:
            measure(judge, options)


if __name__ == "__main__":
    main()
