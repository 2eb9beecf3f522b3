"""Times gradebooks on a large database. It judges nothing.

    python -m benchmarks.gradebook [--database-url EMPTY_POSTGRESQL_DATABASE]

All submissions fall inside one assignment of two problems, which is the worst case.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

from sqlalchemy import insert, literal, select, update
from sqlalchemy.orm import Session

from app.db.models import Judging, Problem, Revision, Submission, User
from app.db.models.assignments import Assignment, AssignmentProblem, Extension
from app.domain.people import Role
from app.problems.folder import load_problems
from app.services import gradebook, installation
from app.settings import Settings

STUDENTS, EXTENSIONS, BATCH, SCORED_CASES = 300, 30, 20_000, 18
START, TERM = datetime(2026, 3, 1, tzinfo=UTC), timedelta(days=100)


def store_submissions(session: Session, count: int) -> None:
    rng = Random(1)
    students = [
        User(username=f"student{n}", username_key=f"student{n}", role=Role.STUDENT)
        for n in range(STUDENTS)
    ]
    session.add_all(students)
    session.flush()
    problem_ids = session.scalars(select(Problem.id)).all()[:2]
    for start in range(0, count, BATCH):
        rows = [
            {
                "user_id": rng.choice(students).id,
                "problem_id": rng.choice(problem_ids),
                "kind": "source",
                "created_at": START + TERM * (number / count),
                "content_sha256": "0" * 64,
                "score": (score := 100 * rng.randint(0, SCORED_CASES) / SCORED_CASES),
                "verdict": "AC" if score == 100 else "WA",
            }
            for number in range(start, min(start + BATCH, count))
        ]
        session.execute(insert(Submission), rows)
    judged = select(
        Submission.id, Submission.id, Revision.id, literal("done"), Submission.created_at
    ).join(Revision, Revision.problem_id == Submission.problem_id)
    columns = ["id", "submission_id", "revision_id", "status", "created_at"]
    session.execute(insert(Judging).from_select(columns, judged))
    session.execute(update(Submission).values(current_judging_id=Submission.id))


def store_assignment(session: Session, number: int, opens_at: datetime, span: timedelta) -> None:
    due_at, closes_at = opens_at + 0.9 * span, opens_at + span
    problems = session.scalars(select(Problem)).all()[:2]
    extended = session.scalars(select(User).limit(EXTENSIONS)).all()
    times = [closes_at + timedelta(hours=hours) for hours in range(EXTENSIONS)]
    session.add(
        Assignment(
            slug=f"week-{number}",
            title="",
            opens_at=opens_at,
            due_at=due_at,
            closes_at=closes_at,
            late_penalty_percent_per_day=10,
            accepts_source=True,
            accepts_answers=False,
            explanations=True,
            hide_problems=False,
            personal_maps=False,
            problems=[AssignmentProblem(problem=p, position=n) for n, p in enumerate(problems)],
            extensions=[
                Extension(user=user, due_at=moment, closes_at=moment, reason="")
                for user, moment in zip(extended, times, strict=True)
            ],
        )
    )


def report(what: str, action: Callable[[], object]) -> None:
    seconds = []
    for _ in range(5):
        started = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - started)
    print(f"{what}: median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s")


def measure(session: Session) -> None:
    whole = session.scalars(select(Assignment).filter_by(slug="week-0")).one()
    weeks = [each for each in gradebook.by_due_time(session) if each is not whole]
    report("All in one assignment", lambda: gradebook.assignment_rows(session, whole, None))
    report("A tenth in it", lambda: gradebook.assignment_rows(session, weeks[4], None))
    report("A course of ten such", lambda: gradebook.course_rows(session, weeks, None))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--submissions", type=int, default=1_000_000)
    parser.add_argument("--database-url")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data_dir=Path(folder), database_url=options.database_url)
        with closing(installation.open_database(settings)) as database:
            installation.install_problems(database, load_problems(None).values())
            with database.write() as session:
                store_submissions(session, options.submissions)
                store_assignment(session, 0, START, TERM)
                for week in range(10):
                    store_assignment(session, week + 1, START + week * TERM / 10, TERM / 10)
            with database.read() as session:
                measure(session)


if __name__ == "__main__":
    main()
