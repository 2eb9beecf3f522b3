"""What an instructor's largest actions cost, and how long a submission waits behind them.

python -m benchmarks.growth [--submissions 100000] [--cases 200 2000]

Times are the server's CPU seconds, which other load on the machine changes less than wall time.
"""

import argparse
import io
import threading
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import httpx
from sqlalchemy import func, insert, select

from app.db import blobs
from app.db.base import now
from app.db.database import Database
from app.db.models import CaseOutcome, Judging, StressRun, StressTrial, Submission, User
from app.domain.limits import UploadLimits
from app.domain.permissions import Role
from app.services.accounts import users
from app.services.problems import revisions
from benchmarks import stored_course
from benchmarks.figures import cpu_seconds, status_of
from benchmarks.server import instructor_of, started_judge

GRID = "battle-city"
PROBLEM = "problem_format_version: 2025-09\nname: Echo\nlimits: {time_limit: 1}\n"
PROGRAM = {"language": "python", "source": "print(input())"}
LISTED, REJUDGED = 50, 3000
SECONDS_BETWEEN_SUBMISSIONS = 0.25


@dataclass(frozen=True)
class Bench:
    pid: int
    client: httpx.Client
    database: Database

    def measure(self, label: str, method: str, path: str, **request: object) -> None:
        """Prints a row for one request."""
        Path(f"/proc/{self.pid}/clear_refs").write_text("5")  # the peak starts again from now
        memory, cpu = status_of(self.pid, "VmRSS"), cpu_seconds(self.pid)
        with self._submitting() as waits:
            self.client.request(method, path, **request).raise_for_status()  # type: ignore[arg-type]
        growth = (status_of(self.pid, "VmHWM") - memory) * 1024 / 10**6
        used = cpu_seconds(self.pid) - cpu
        print(f"{label:<44}{used:8.2f}{max(waits):8.2f}{growth:8.0f}", flush=True)

    @contextmanager
    def _submitting(self) -> Iterator[list[float]]:
        """Yields the CPU seconds that the server uses while each submission is unacknowledged."""
        waits: list[float] = []
        is_over = threading.Event()

        def submit() -> None:
            while not (waits and is_over.wait(SECONDS_BETWEEN_SUBMISSIONS)):
                before = cpu_seconds(self.pid)
                self.client.post(f"/problems/{GRID}/submissions", json=PROGRAM).raise_for_status()
                waits.append(cpu_seconds(self.pid) - before)

        with ThreadPoolExecutor(1) as pool:
            student = pool.submit(submit)
            try:
                yield waits
            finally:
                is_over.set()
            student.result()


def zipped(files: dict[str, str]) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed.getvalue()


def tests(folder: str, count: int, new_text: Callable[[], str]) -> dict[str, str]:
    return {f"{folder}{n}.{ending}": new_text() for n in range(count) for ending in ("in", "ans")}


def random_map(rng: Random) -> str:
    cells = "Y" + "".join(rng.choices("EEBS", k=98)) + "T"
    return "\n".join(["10 10", *(cells[at : at + 10] for at in range(0, 100, 10)), "0 0\n"])


def store_judged(database: Database, slug: str, count: int, *, with_cases: bool) -> None:
    """Wrong answers, written straight into the tables."""
    with database.write() as session:
        problem = revisions.find_problem(session, slug)
        revision = revisions.current_revision(session, problem.id)
        user_id = session.scalar(select(func.min(User.id)))
        result = {"verdict": "WA", "score": 0}
        sent = {"kind": "source", "language": "python", "content_sha256": "0" * 64, **result}
        for _ in range(count):
            submission = Submission(user_id=user_id, problem_id=problem.id, **sent)
            submission.current_judging = judging = Judging(
                submission=submission, revision=revision, status="done", finished_at=now(), **result
            )
            session.add(submission)
            if with_cases:
                session.flush()
                run = {
                    "judging_id": judging.id,
                    "time_ms": 12,
                    "output": "",
                    "stderr": "",
                    **result,
                }
                rows = [
                    {"case_id": each.case_id, "position": at, "visibility": each.visibility, **run}
                    for at, each in enumerate(revision.entries)
                ]
                session.execute(insert(CaseOutcome), rows)


def store_stress_run(database: Database, failures: int, rng: Random) -> int:
    with database.write() as session:
        problem = revisions.find_problem(session, GRID)
        revision = revisions.current_revision(session, problem.id)
        session.add(run := StressRun(problem_id=problem.id))
        ids = session.scalars(
            select(Submission.id).filter_by(problem_id=problem.id).limit(failures)
        )
        for submission_id in ids.all():
            given = blobs.put(session, random_map(rng).encode())
            trial = StressTrial(run_id=run.id, submission_id=submission_id, revision=revision)
            trial.input_sha256, trial.expected_sha256 = given, blobs.put(session, b"-1\n")
            trial.map_count, trial.smallest, trial.finished_at = 1, {"input": given}, now()
            session.add(trial)
        return run.id


def measure_package(bench: Bench, cases: int, rng: Random) -> None:
    def new_text() -> str:
        return rng.randbytes(300).hex("\n") + "\n"

    slug, spare = (f"echo-{rng.randrange(10**9)}" for _ in range(2))
    package = zipped({"problem.yaml": PROBLEM} | tests("data/secret/", cases - 20, new_text))
    more = {"file": ("more.zip", zipped(tests("more", 20, new_text)))}
    measure, size = bench.measure, f"{cases:,} cases: "
    measure(size + "import", "POST", f"/problems/import?slug={spare}", content=package)
    measure(size + "upload of the last 20", "POST", f"/problems/{spare}/cases", files=more)
    measure(size + "export", "GET", f"/problems/{spare}/export")
    exported = bench.client.get(f"/problems/{spare}/export").content
    measure(size + "removal", "DELETE", f"/problems/{spare}")

    bench.client.post(f"/problems/import?slug={slug}", content=exported).raise_for_status()
    store_judged(bench.database, slug, LISTED, with_cases=True)
    listing = f"/submissions?problem={slug}"
    measure(size + f"list of {LISTED}", "GET", listing)
    measure(size + f"list of {LISTED}, cases=false", "GET", listing + "&cases=false")


def measure_grid(bench: Bench, rng: Random) -> None:
    count = UploadLimits().max_files
    maps = {"file": ("maps.zip", zipped({f"{n}.txt": random_map(rng) for n in range(count)}))}
    bench.measure(f"Upload of {count} map files", "POST", f"/problems/{GRID}/cases", files=maps)
    run_id = store_stress_run(bench.database, count, rng)
    bench.measure(f"Adoption of {count} inputs", "POST", f"/stress/{run_id}/adopt", json={})


def measure_rejudge(bench: Bench, rng: Random) -> None:
    slug = f"echo-{rng.randrange(10**9)}"
    package = zipped({"problem.yaml": PROBLEM} | tests("data/secret/", 1, lambda: "1\n"))
    bench.client.post(f"/problems/import?slug={slug}", content=package).raise_for_status()
    store_judged(bench.database, slug, REJUDGED, with_cases=False)
    bench.measure(f"Queuing a rejudge of {REJUDGED:,}", "POST", f"/problems/{slug}/rejudge")


def measure_roster(bench: Bench, students: int, rng: Random) -> None:
    first = rng.randrange(10**9)
    rows = (f"{first + n},Student {n},Lecture and Lab {n % 20}\n" for n in range(students))
    roster, size = "id,name,section\n" + "".join(rows), f"Roster of {students:,}: "
    bench.measure(size + "first import", "POST", "/users/import", content=roster)
    bench.measure(size + "reissue", "POST", "/users/import?reissue=true", content=roster)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    stored_course.add_options(parser)
    parser.set_defaults(submissions=100_000)
    parser.add_argument("--cases", type=int, nargs="+", default=[200, 2000])
    options, rng = parser.parse_args(), Random()
    with stored_course.stored_course(options) as (settings, database):
        with database.write() as session:
            name = f"teacher{rng.randrange(10**9)}"
            session.add(User(username=name, username_key=name, role=Role.INSTRUCTOR))
        token = users.add_token(database, users.OPERATOR, name, "benchmark").token
        place = {"data_dir": settings.data_dir, "database_url": options.database_url}
        with (
            started_judge(**place, workers=0, wait_seconds=0, languages="python") as judge,
            instructor_of(replace(judge, token=token)) as client,
        ):
            bench = Bench(judge.pid, client, database)
            client.post(f"/problems/{GRID}/submissions", json=PROGRAM).raise_for_status()
            print(f"{'':<44}{'CPU, s':>8}{'Wait, s':>8}{'MB more':>8}")
            for cases in options.cases:
                measure_package(bench, cases, rng)
            measure_grid(bench, rng)
            measure_rejudge(bench, rng)
            for students in (300, 3000):
                measure_roster(bench, students, rng)


if __name__ == "__main__":
    main()
