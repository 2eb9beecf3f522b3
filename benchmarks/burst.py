"""A whole class submits at the same moment, while others read.

python -m benchmarks.burst [--students 300] [--readers 4] [--arrival-only] [--commit COMMIT]
"""

import argparse
import itertools
import math
import re
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from benchmarks import people
from benchmarks.figures import cpu_seconds, percentile, spread, status_of
from benchmarks.people import API, Answer, Person
from benchmarks.server import Judge, started_commit, started_judge
from benchmarks.workloads import CPP, CPP_BITS, EXAMPLES, JAVA, PYTHON, Program

SLUG = "battle-city"
LANGUAGES = {".c": "c", ".cpp": "cpp", ".py": "python", ".java": "java"}
OTHERS = [
    "accepted/brick_waits_a_turn.c",
    "wrong_answer/first_arrival.cpp",
    "wrong_answer/bricks_cost_one.py",
    "wrong_answer/leftover_cells.c",
    "run_time_error/fixed_size_queue.py",
    "compile_error/pasted_line_numbers.cpp",
    "memory_limit_exceeded/oversized_table.cpp",
    "time_limit_exceeded/every_route.cpp",
]
READER_PAUSE_SECONDS = 0.25

# When each read began, by time.monotonic, with its path.
Reads = list[tuple[float, str, Answer]]


@dataclass(frozen=True)
class Figures:
    is_sound: bool
    # In seconds, by name.
    times: dict[str, float]


def example(name: str) -> Program:
    file = EXAMPLES.parent / name
    return Program(LANGUAGES[file.suffix], file.read_text())


def outcome(person: Person, submission_id: int) -> tuple[object, ...]:
    judged = person.ask(f"{API}/submissions/{submission_id}").json()
    return judged["verdict"], judged["score"], [case["verdict"] for case in judged["cases"]]


@contextmanager
def reading(reader: Person, submission_id: int, at_once: int) -> Iterator[Reads]:
    paths = [f"{API}/problems/{SLUG}", f"{API}/submissions", f"{API}/submissions/{submission_id}"]
    paths += ["/", *(path.removeprefix(API) for path in paths)]
    reads: Reads = []
    done = threading.Event()

    def read(first: int) -> None:
        for path in itertools.islice(itertools.cycle(paths), first, None):
            if done.wait(READER_PAUSE_SECONDS):
                return
            reads.append((time.monotonic(), path, reader.ask(path)))

    for path in paths:
        reader.ask(path).checked()  # the first compiles templates and queries
    with ThreadPoolExecutor(at_once) as pool:
        readers = [pool.submit(read, 2 * number) for number in range(at_once)]
        try:
            yield reads
        finally:
            done.set()
    for each in readers:
        each.result()


def submit_at_once(
    sent: Sequence[tuple[Person, Program]],
    open_page: Callable[[Person, str], object] = lambda *_: None,
) -> list[Answer]:
    """Every other one from the problem's page, which leads on to the submission's."""
    ready = threading.Barrier(len(sent))

    def submit(number: int) -> Answer:
        student, program = sent[number]
        ready.wait()
        if number % 2:
            return student.submit(SLUG, program)
        answer = student.submit_from_page(SLUG, program)
        open_page(student, answer.location)
        return answer

    with ThreadPoolExecutor(len(sent)) as pool:
        return list(pool.map(submit, range(len(sent))))


def acknowledged_id(answer: Answer) -> int | None:
    found = re.search(r"/submissions/(\d+)$", answer.location)
    return int(found[1]) if found else None


def print_reads(reads: Reads, acknowledged_at: float) -> None:
    seconds = defaultdict(list)
    for began, path, answer in reads:
        kind = "API reads" if path.startswith(API) else "Pages"
        seconds["All reads"].append(answer.seconds)
        if began < acknowledged_at:
            seconds["All reads while submissions arrive"].append(answer.seconds)
        else:
            seconds[f"{kind} while they are judged"].append(answer.seconds)
            seconds[f"    {path}"].append(answer.seconds)
    for what in sorted(seconds, key=lambda what: (what.startswith(" "), what)):
        print(f"{what}: {spread(seconds[what])}")


def measure(judge: Judge, class_size: int, readers: int, *, arrival_only: bool) -> Figures:
    teacher, (reader, *students) = people.instructor(judge), people.students(judge, class_size + 1)
    now = datetime.now(UTC)
    times = {"opens_at": now.isoformat(), "due_at": (now + timedelta(hours=1)).isoformat()}
    assignment = {"slug": "tonight", "title": "Tonight", "problems": [SLUG], **times}
    teacher.ask(f"{API}/assignments", assignment).checked()
    offered = teacher.ask(f"{API}/status").json()["languages"]
    programs = [CPP_BITS, PYTHON, CPP, JAVA, *map(example, OTHERS)]
    programs = [each for each in programs if each.language in offered]
    idle_ids = [reader.submit(SLUG, each, wait=True).json()["id"] for each in programs]
    idle = [outcome(reader, each) for each in idle_ids]
    people.wait_until_drained(teacher, "live", "background")

    watching: list[Future[None]] = []
    # Nothing waits for its threads. They end with the judge at the latest.
    browsers = ThreadPoolExecutor(class_size)
    with reading(reader, idle_ids[0], readers) as reads:
        started, cpu_before = time.monotonic(), cpu_seconds(judge.pid)
        answers = submit_at_once(
            list(zip(students, itertools.cycle(programs))),
            lambda student, page: watching.append(browsers.submit(student.watch, page)),
        )
        acknowledged_at, cpu_acknowledged = time.monotonic(), cpu_seconds(judge.pid)
        if not arrival_only:
            people.wait_until_drained(teacher, "live")
        drained_at, cpu_drained = time.monotonic(), cpu_seconds(judge.pid)

    ids = list(map(acknowledged_id, answers))
    statuses = [each.status for each in (*answers, *(answer for *_, answer in reads))]
    locked = judge.log_file.read_text().count("database is locked")
    print(f"Acknowledged: {class_size - ids.count(None)} of {class_size}")
    print(f"5xx: {sum(each >= 500 for each in statuses)}; 'database is locked': {locked}")
    print(f"Time to acknowledge: {spread([each.seconds for each in answers])}")
    print_reads(reads, acknowledged_at)
    print(f"The server's peak memory: {status_of(judge.pid, 'VmHWM') / 1024:.0f} MiB")
    is_sound = all(ids) and max(statuses) < 400 and not locked
    early = [answer.seconds for began, _, answer in reads if began < acknowledged_at]
    figures = {
        "p95 of reads while submissions arrive": percentile(early or [math.nan], 95),
        "Until all are acknowledged": acknowledged_at - started,
        "The server's own CPU time until then": cpu_acknowledged - cpu_before,
    }
    if not arrival_only:
        for each in watching:
            each.result()
        is_sound &= are_as_usual(teacher, ids, idle)
        figures["Until all are judged"] = drained_at - started
        figures["The server's own CPU time in all"] = cpu_drained - cpu_before
    for name, seconds in figures.items():
        print(f"{name}: {seconds:.3f} s", flush=True)
    return Figures(is_sound, figures)


def are_as_usual(
    teacher: Person, ids: Sequence[int | None], idle: Sequence[tuple[object, ...]]
) -> bool:
    pairs = zip(ids, itertools.cycle(idle))
    results = [(outcome(teacher, each), usual) for each, usual in pairs if each]
    changed = [each for each in results if each[0] != each[1]]
    print(f"Verdicts: {dict(Counter(result[0] for result, _ in results))}")
    print(f"Results that differ from the idle one, in any case: {len(changed)}")
    for result, usual in changed:
        print(f"    {result}, not {usual}")
    return not changed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--readers", type=int, default=4, help="each reads about 4 times a second")
    parser.add_argument("--languages", help="such as c,python; by default all that work")
    parser.add_argument("--arrival-only", action="store_true", help="do not wait for verdicts")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--database-url", help="an empty PostgreSQL database")
    where.add_argument("--commit", help="then measure this commit too, and compare")
    options = parser.parse_args()
    size = options.students, options.readers
    with started_judge(languages=options.languages, database_url=options.database_url) as judge:
        ours = measure(judge, *size, arrival_only=options.arrival_only)
    if options.commit:
        print(f"\nCommit {options.commit}")
        with started_commit(options.commit, languages=options.languages) as judge:
            theirs = measure(judge, *size, arrival_only=options.arrival_only)
        print(f"\nAs a share of {options.commit}'s")
        for name, seconds in ours.times.items():
            print(f"{name}: {seconds / theirs.times[name]:.2f}")
    raise SystemExit(0 if ours.is_sound else 1)


if __name__ == "__main__":
    main()
