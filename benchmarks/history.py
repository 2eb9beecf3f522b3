"""Times history pages, gradebooks and reports over HTTP, on a large database. It judges nothing.

python -m benchmarks.history [--submissions N] [--keep FOLDER] [--database-url URL]
"""

import argparse
import itertools
import statistics
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import urlencode

from benchmarks import people
from benchmarks.figures import cpu_seconds, spread, status_of
from benchmarks.people import API, Person
from benchmarks.server import Judge, started_judge
from benchmarks.stored_course import (
    RARE_LANGUAGE,
    RARE_USER,
    RARE_VERDICT,
    START,
    TERM,
    add_options,
    stored_course,
)

USER, PROBLEM = "student7", "tempter-of-the-bone"
SECTION = "section-7"
COURSE_FILTERS = [f"section={SECTION}", "assignment=week-5", f"section={SECTION}&assignment=week-0"]
# An empty value leaves the filter out.
FILTERS = {
    "problem": ["", PROBLEM],
    "verdict": ["", "CE", RARE_VERDICT],
    "language": ["", "python", "java", RARE_LANGUAGE],
}
# In days of the term.
PERIODS = [{}, {"since": 1}, {"until": 1}, {"since": 50, "until": 51}, {"since": 101}]
REPORTS = [
    f"{API}/assignments/week-0/gradebook?limit=200",
    f"{API}/assignments/week-0/gradebook?format=csv",
    f"{API}/assignments/week-5/gradebook?format=csv",
    f"{API}/gradebook?limit=200",
    f"{API}/gradebook?format=csv",
    "/metrics",
    f"{API}/status",
    f"{API}/activity",
    f"{API}/activity?problem={PROBLEM}",
    f"{API}/problems/{PROBLEM}/mistakes",
    f"{API}/problems/{PROBLEM}/rejudges",
    f"{API}/problems",
    f"{API}/assignments",
    f"{API}/users",
]
STUDENTS_READS = ["/", f"/problems/{PROBLEM}", "/assignments/week-0", f"{API}/assignments"]


def history_paths(path: str, users: Sequence[str], cursors: Sequence[str]) -> Iterator[str]:
    """Every combination. The API takes times, and the page days."""
    choices: Mapping[str, Sequence[str]] = {**FILTERS, "user": users, "cursor": cursors}
    for period, *values in itertools.product(PERIODS, *choices.values()):
        query = {name: value for name, value in zip(choices, values, strict=True) if value}
        for end, days in period.items():  # type: ignore[attr-defined]
            moment = START + TERM * days / 100
            query[end] = (moment if path.startswith(API) else moment.date()).isoformat()
        yield f"{path}?{urlencode(query)}"


def time_history(judge: Judge, what: str, who: Person, paths: Sequence[str], repeats: int) -> None:
    cpu_before = cpu_seconds(judge.pid)
    medians = {
        path: statistics.median(who.ask(path).checked().seconds for _ in range(repeats))
        for path in paths
    }
    cpu_ms = 1000 * (cpu_seconds(judge.pid) - cpu_before) / repeats / len(paths)
    print(f"{what}: {spread(list(medians.values()))}; mean CPU time {cpu_ms:.0f} ms")
    for path in sorted(medians, key=medians.__getitem__, reverse=True)[:3]:
        print(f"    {1000 * medians[path]:.0f} ms {path}")


def time_report(judge: Judge, who: Person, path: str, repeats: int) -> None:
    first = who.ask(path).checked().seconds
    cpu_before = cpu_seconds(judge.pid)
    median = statistics.median(who.ask(path).checked().seconds for _ in range(repeats))
    cpu = (cpu_seconds(judge.pid) - cpu_before) / repeats
    print(f"{1000 * first:8.0f} {1000 * median:8.0f} {1000 * cpu:8.0f}  {path}")


def assistant_of(judge: Judge, teacher: Person) -> Person:
    (assistant,) = people.log_in(judge, ["assistant"])
    place = {"role": "assistant", "sections": [SECTION]}
    teacher.ask(f"{API}/courses/main/members/assistant", place, "PUT").checked()
    return assistant


def measure(judge: Judge, repeats: int, every: int) -> None:
    teacher, (student,) = people.instructor(judge), people.log_in(judge, [USER])
    newest = teacher.ask(f"{API}/submissions?limit=1").json()["items"][0]["id"]
    cursors = ["", str(newest // 2)]
    for what, who, path, users in (
        ("An instructor's history, API", teacher, f"{API}/submissions", ["", USER, RARE_USER]),
        ("A student's history, API", student, f"{API}/submissions", [""]),
        ("A student's history, page", student, "/submissions", [""]),
    ):
        time_history(judge, what, who, [*history_paths(path, users, cursors)][::every], repeats)
    assistant = assistant_of(judge, teacher)
    time_history(
        judge,
        "A section's assistant's history, API",
        assistant,
        [*history_paths(f"{API}/submissions", ["", USER], cursors)][::every],
        repeats,
    )
    narrowed = [
        f"{path}&{more}"
        for path in history_paths(f"{API}/submissions", [""], cursors)
        for more in COURSE_FILTERS
    ]
    time_history(
        judge, "By section or assignment, API", teacher, narrowed[:: 2 * every + 1], repeats
    )
    print("   first   median      CPU  (ms)")
    for who, paths in ((teacher, REPORTS), (student, STUDENTS_READS)):
        for path in paths:
            time_report(judge, who, path, repeats)
    print(f"The server's peak memory: {status_of(judge.pid, 'VmHWM') / 1024:.0f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--every", type=int, default=1, help="try only each Nth combination")
    options = parser.parse_args()
    with (
        stored_course(options) as (settings, _),
        started_judge(data_dir=settings.data_dir, database_url=settings.database_url) as judge,
    ):
        measure(judge, options.repeats, options.every)


if __name__ == "__main__":
    main()
