"""A class watches a contest's scoreboard, while it goes on submitting.

python -m benchmarks.scoreboard [--students 300] [--problems 12] [--seconds 20]
"""

import argparse
import io
import time
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import timedelta
from http.client import HTTPConnection
from random import Random
from threading import Event

from sqlalchemy import insert, select, update

from app.db.base import now
from app.db.models import Judging, Revision, Submission, User
from app.domain.permissions import Role
from app.services.operations import startup
from app.services.problems import revisions
from app.web.pages.scoreboard import STAFF_SECONDS, STUDENT_SECONDS
from benchmarks import people
from benchmarks.figures import cpu_seconds, spread
from benchmarks.people import API, Answer, Person
from benchmarks.server import Judge, instructor_of, started_judge
from benchmarks.workloads import Program

CONTEST = "/assignments/cup"
BOARD = f"{CONTEST}/scoreboard"
# By name: the address, and whether the watcher says what it has already.
WAYS = {
    "The page": (f"{BOARD}?part=true", True),
    "The API, whole each time": (API + BOARD, False),
}
PROJECTOR = (f"{BOARD}/projector?part=true", True)
# The contest is in its fourth hour, before the freeze, so that every verdict changes the board.
HOURS_GONE, HOURS = 3, 5
TRIES = (0, 1, 1, 2, 3, 8)
PROGRAM = Program("c", '#include <stdio.h>\nint main(void) { puts("3"); }\n')


def set_contest(judge: Judge, teacher: Person, problems: int, rules: str) -> list[str]:
    """Returns the problems' slugs."""
    slugs, start = [f"task-{n}" for n in range(problems)], now() - timedelta(hours=HOURS_GONE)
    tests = io.BytesIO()
    with zipfile.ZipFile(tests, "w") as archive:
        archive.writestr("1.in", "1 2\n")
        archive.writestr("1.out", "3\n")
    with instructor_of(judge) as client:
        for slug in slugs:
            fields = {"slug": slug, "title": slug, "statement": "Add."}
            files = {"file": ("tests.zip", tests.getvalue())}
            client.post("/problems", data=fields, files=files).raise_for_status()
    times = {"opens_at": start.isoformat(), "due_at": (start + timedelta(hours=HOURS)).isoformat()}
    contest = {"slug": "cup", "title": "Spring cup", "problems": slugs, **times}
    teacher.ask(
        f"{API}/assignments", contest | {"scoreboard": rules, "freeze_minutes": 60}
    ).checked()
    random = Random(1)
    with closing(startup.connect(judge.settings)) as database, database.write() as session:
        problem_ids = [revisions.find_problem(session, slug).id for slug in slugs]
        rows = [
            {
                "user_id": user_id,
                "problem_id": problem_id,
                "kind": "source",
                "language": "c",
                "content_sha256": "",
                "created_at": start + timedelta(hours=HOURS_GONE * random.random()),
                "verdict": (verdict := random.choice(("AC", "WA", "WA", "TLE"))),
                "score": 100 if verdict == "AC" else 10 * random.randrange(10),
            }
            for user_id in session.scalars(select(User.id).filter_by(role=Role.STUDENT)).all()
            for problem_id in problem_ids
            for _ in range(random.choice(TRIES))
        ]
        session.execute(insert(Submission), rows)
        newest = dict(session.execute(select(Revision.problem_id, Revision.id)).all())
        judgings = [
            {"id": key, "submission_id": key, "revision_id": newest[problem_id], "status": "done"}
            for key, problem_id in session.execute(select(Submission.id, Submission.problem_id))
        ]
        session.execute(insert(Judging), judgings)
        session.execute(update(Submission).values(current_judging_id=Submission.id))
    print(f"{len(rows):,} submissions to {problems} problems")
    return slugs


def watch(
    person: Person, way: tuple[str, bool], first_at: float, until: float, every: float
) -> list[Answer]:
    """Each time is from when the request was due, so that a slow judge cannot thin them out."""
    (path, is_conditional), answers, due_at = way, [], first_at
    headers = {
        "Authorization": f"Bearer {person.secret}",
        "Cookie": f"gridjudge_session={person.secret}",
        "Accept-Encoding": "gzip",
    }
    while due_at < until:
        time.sleep(max(0, due_at - time.monotonic()))
        with closing(HTTPConnection(person.address, timeout=600)) as connection:
            connection.request("GET", path, headers=headers)
            response = connection.getresponse()
            answers.append(Answer(response.status, response.read(), time.monotonic() - due_at, ""))
        if is_conditional:
            headers["If-None-Match"] = response.getheader("ETag", "")
        due_at += every
    return [each.checked() for each in answers]


@contextmanager
def submitting(
    students: Sequence[Person], slugs: Sequence[str], per_second: float
) -> Iterator[list[float]]:
    """Yields the times that it takes to acknowledge them."""
    seconds: list[float] = []
    done, random = Event(), Random()

    def submit() -> None:
        while per_second and not done.wait(1 / per_second):
            answer = random.choice(students).submit(random.choice(slugs), PROGRAM)
            seconds.append(answer.checked().seconds)

    with ThreadPoolExecutor(1) as pool:
        sender = pool.submit(submit)
        try:
            yield seconds
        finally:
            done.set()
    sender.result()


def measure(judge: Judge, options: argparse.Namespace) -> None:
    teacher, students = people.instructor(judge), people.students(judge, options.students)
    slugs = set_contest(judge, teacher, options.problems, options.rules)
    people.wait_until_drained(teacher, "live", "background")
    for way, (path, _) in WAYS.items():
        print(f"{way}, at first: {students[0].ask(path).checked().seconds * 1000:.0f} ms")
    with submitting(students, slugs, options.submissions) as acknowledged:
        time.sleep(options.seconds / 2)
    print(f"Submitting, with nobody watching: {spread(acknowledged)}")
    for way in WAYS:
        start, cpu_before, random = time.monotonic() + 0.5, cpu_seconds(judge.pid), Random(2)
        until, every = start + options.seconds, options.every
        with (
            submitting(students, slugs, options.submissions) as acknowledged,
            ThreadPoolExecutor(len(students) + 1) as pool,
        ):
            watchers = [
                pool.submit(watch, each, WAYS[way], start + every * random.random(), until, every)
                for each in students
            ]
            projector = pool.submit(watch, teacher, PROJECTOR, start, until, STAFF_SECONDS)
        answers = [answer for each in watchers for answer in each.result()]
        share = (cpu_seconds(judge.pid) - cpu_before) / options.seconds
        print(f"{way}: {spread([each.seconds for each in answers])}")
        print(f"    Statuses: {dict(Counter(each.status for each in answers))}")
        print(f"    Largest answer: {max(len(each.body) for each in answers) / 1000:.0f} kB")
        print(f"    A projector meanwhile: {spread([it.seconds for it in projector.result()])}")
        print(f"    Submitting meanwhile: {spread(acknowledged)}")
        print(f"    The server's own CPU time: {share:.0%} of a core")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--problems", type=int, default=12)
    parser.add_argument("--rules", choices=["icpc", "ioi"], default="icpc")
    parser.add_argument("--seconds", type=float, default=20, help="for each way of watching")
    parser.add_argument("--every", type=float, default=STUDENT_SECONDS, help="seconds per request")
    parser.add_argument("--submissions", type=float, default=1, help="a second, really judged")
    parser.add_argument("--database-url", help="an empty PostgreSQL database")
    options = parser.parse_args()
    with started_judge(languages="c", database_url=options.database_url) as judge:
        measure(judge, options)


if __name__ == "__main__":
    main()
