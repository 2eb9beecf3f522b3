"""Times gradebooks on a large database. It judges nothing.

    python -m benchmarks.gradebook [--submissions N] [--keep FOLDER] [--database-url URL]

All submissions fall inside one assignment of two problems, which is the worst case.
"""

import argparse
import statistics
import time
from collections.abc import Callable

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.models.assignments import Assignment
from app.services.grading import gradebook
from benchmarks.stored_course import add_options, stored_course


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
    add_options(parser)
    with stored_course(parser.parse_args()) as (_, database), database.read() as session:
        measure(session)


if __name__ == "__main__":
    main()
