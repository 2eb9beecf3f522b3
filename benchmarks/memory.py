"""Watches what the server holds over many judgings.

    python -m benchmarks.memory [--judgings 10000] [--samples 10]

Most programs are small and run on three cases: what is measured grows with judgings, not with
their length. Each source is new, each submission is read back, and some are explained.
"""

import argparse
import os
import sqlite3
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from benchmarks import people
from benchmarks.burst import SLUG, example
from benchmarks.figures import cpu_seconds, descendants, status_of
from benchmarks.people import API, Person
from benchmarks.server import Judge, instructor_of, started_judge
from benchmarks.workloads import TRIVIAL_C, Program, import_problem, sums

AT_ONCE, STUDENTS, MIB = 4, 300, 2**20
# Each with its problem and its verdict. Of 200 submissions, so many are of that kind.
MIX = [
    *[("sums", TRIVIAL_C, "AC")] * 100,
    *[("sums", Program("python", "print(sum(map(int, input().split())))"), "AC")] * 60,
    *[("sums", Program("python", "print(-1)"), "WA")] * 20,
    *[("sums", Program("python", "print(1 // 0)"), "RE")] * 10,
    *[("sums", Program("c", "int main(void) { return missing; }"), "CE")] * 8,
    (SLUG, example("accepted/brick_waits_a_turn.c"), "AC"),
    (SLUG, example("wrong_answer/leftover_cells.c"), "WA"),
]
# Has no factor in common with the length of MIX, so that the kinds take turns.
STRIDE = 67


def judge_one(students: list[Person], number: int) -> None:
    student = students[number % len(students)]
    slug, program, verdict = MIX[(-1 - number * STRIDE) % len(MIX)]
    judged = student.submit(slug, program, wait=True).json()
    if judged["verdict"] != verdict:
        raise RuntimeError(f"Expected {verdict}: {judged}")
    path = f"/submissions/{judged['id']}"
    student.ask((path, f"{API}{path}/events", "/submissions")[number % 3]).checked()


def sample(judge: Judge, temporary: Path) -> dict[str, float]:
    data_dir, children = judge.settings.data_dir, list(descendants(judge.pid))
    with closing(sqlite3.connect(data_dir / "gridjudge.db")) as database:
        jobs, steps = (
            database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
            for table in ("workflow_status", "operation_outputs")
        )
    database_files = {file.name: file.stat().st_size / MIB for file in data_dir.glob("*.db*")}
    return {
        "server MiB": status_of(judge.pid, "VmRSS") / 1024,
        "children MiB": sum(status_of(child, "VmRSS") for child in children) / 1024,
        "children": len(children),
        "threads": status_of(judge.pid, "Threads"),
        "descriptors": len([*Path(f"/proc/{judge.pid}/fd").iterdir()]),
        "queue rows": jobs + steps,
        "db MiB": database_files["gridjudge.db"],
        "WAL MiB": database_files["gridjudge.db-wal"],
        "caches MiB": sum(_sizes(data_dir)) / MIB - sum(database_files.values()),
        "temp MiB": sum(_sizes(temporary)) / MIB,
        "temp files": len(_sizes(temporary)),
        "CPU s": cpu_seconds(judge.pid),
    }


def _sizes(folder: Path) -> list[int]:
    sizes = []
    for parent, folders, files in os.walk(folder):
        for name in (*folders, *files):
            with suppress(OSError):
                sizes.append(Path(parent, name).lstat().st_size)
    return sizes


def measure(judge: Judge, temporary: Path, judgings: int, samples: int) -> None:
    teacher, students = people.instructor(judge), people.students(judge, STUDENTS)
    with instructor_of(judge) as client:
        import_problem(client, "sums", sums(3), TRIVIAL_C)
    print("judgings", *sample(judge, temporary), sep="  ")
    done, sizes = 0, {}
    with ThreadPoolExecutor(AT_ONCE) as pool:
        for goal in (judgings * step // samples for step in range(samples + 1)):
            list(pool.map(partial(judge_one, students), range(done, goal)))
            people.wait_until_drained(teacher, "live", "background")
            done, figures = goal, sample(judge, temporary)
            sizes[done] = figures["server MiB"]
            cells = (f"{value:{len(name)}.0f}" for name, value in figures.items())
            print(f"{done:8}", *cells, sep="  ", flush=True)
    later = [*sizes][samples // 2 :]
    slope = statistics.linear_regression(later, [sizes[each] for each in later]).slope
    print(f"The server's growth in the second half: {1000 * slope:.1f} MiB in 1,000 judgings")
    print(f"The server's peak memory: {status_of(judge.pid, 'VmHWM') / 1024:.0f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--judgings", type=int, default=10_000)
    parser.add_argument("--samples", type=int, default=10)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        # The judge inherits it. The sandbox's user must be able to pass through.
        os.environ["TMPDIR"] = folder
        Path(folder).chmod(0o711)
        with started_judge(languages="c,python", runtime_dir=folder) as judge:
            measure(judge, Path(folder), options.judgings, options.samples)


if __name__ == "__main__":
    main()
