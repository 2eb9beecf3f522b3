"""A database with a whole term's submissions in it, written straight into the tables.

Nearly all are to two problems, and inside one assignment, which is the worst case for a gradebook.
Some values are rare, and some common ones never occur together, which is the worst for a filter.
"""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from typing import Any

from sqlalchemy import Select, and_, case, func, insert, literal, select, text, update
from sqlalchemy.orm import Session

from app.db import blobs
from app.db.database import Database
from app.db.models import (
    CaseOutcome,
    Judging,
    Problem,
    Revision,
    RevisionCase,
    StoredExplanation,
    StoredHint,
    Submission,
    SubmissionFile,
    User,
)
from app.db.models.assignments import Assignment, AssignmentProblem, Extension
from app.domain.permissions import MAIN_COURSE, CourseRole, Role
from app.domain.wording import Wording
from app.problems.folder import load_problems
from app.services.accounts.memberships import Enrolments, find_course
from app.services.accounts.users import OPERATOR
from app.services.operations import startup
from app.settings import Settings
from benchmarks.workloads import CPP

STUDENTS, EXTENSIONS, BATCH, SCORED_CASES = 300, 30, 20_000, 18
SECTIONS = 10
START, TERM = datetime(2026, 3, 1, tzinfo=UTC), timedelta(days=100)
# Only the oldest submissions have these.
RARE, RARE_USER, RARE_VERDICT, RARE_LANGUAGE = 5, "student0", "OLE", "c"
# Python is never CE, and Java never goes to the second problem.
VERDICTS = ["AC"] * 3 + ["WA"] * 4 + ["TLE", "RE", "CE"]
LANGUAGES = ["cpp"] * 2 + ["python", "java"]


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--submissions", type=int, default=1_000_000)
    parser.add_argument("--keep", type=Path, help="a data folder to fill once, and to use again")
    parser.add_argument("--database-url", help="an empty PostgreSQL database, or one filled before")


@contextmanager
def stored_course(options: argparse.Namespace) -> Iterator[tuple[Settings, Database]]:
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data_dir=options.keep or folder, database_url=options.database_url)
        with closing(startup.open_database(settings)) as database:
            startup.install_problems(database, load_problems(None).values())
            with database.write() as session:
                if session.scalar(select(Submission.id).limit(1)) is None:
                    _fill(session, options.submissions)
                if not database.is_sqlite:
                    session.execute(text("ANALYZE"))  # as autovacuum would have by now
                count = session.scalar(select(func.count(Submission.id)))
            print(f"{count:,} submissions in {database}")
            yield settings, database


def _fill(session: Session, count: int) -> None:
    _store_submissions(session, count)
    _store_results(session)
    _store_assignment(session, 0, START, TERM)
    for week in range(10):
        _store_assignment(session, week + 1, START + week * TERM / 10, TERM / 10)


def _store_submissions(session: Session, count: int) -> None:
    rng = Random(1)
    students = [
        User(username=f"student{n}", username_key=f"student{n}", role=Role.STUDENT)
        for n in range(STUDENTS)
    ]
    session.add_all(students)
    session.flush()
    main = Enrolments(session, find_course(session, MAIN_COURSE))
    for number, student in enumerate(students):
        main.place(OPERATOR, student, CourseRole.STUDENT, [f"section-{number % SECTIONS}"])
    rare_user, *others = [student.id for student in students]
    problem_ids = session.scalars(select(Problem.id).order_by(Problem.id)).all()[:2]

    def row(number: int) -> dict[str, object]:
        user, verdict, language = rng.choice(others), rng.choice(VERDICTS), rng.choice(LANGUAGES)
        if number < RARE:
            user, verdict, language = rare_user, RARE_VERDICT, RARE_LANGUAGE
        passed = {"AC": SCORED_CASES, "CE": 0}.get(verdict, rng.randrange(SCORED_CASES))
        return {
            "user_id": user,
            "problem_id": problem_ids[0] if language == "java" else rng.choice(problem_ids),
            "kind": "source",
            "language": language,
            "created_at": START + TERM * (number / count),
            "content_sha256": "0" * 64,
            "score": 100 * passed / SCORED_CASES,
            "verdict": "RE" if (language, verdict) == ("python", "CE") else verdict,
        }

    for start in range(0, count, BATCH):
        session.execute(insert(Submission), [*map(row, range(start, min(start + BATCH, count)))])


def _store_results(session: Session) -> None:
    """A file and a judging for each, a row for each case, and a hint for each that failed."""

    def copy(table: type[Any], rows: Select[Any], **columns: Any) -> None:
        types = table.__table__.c
        values = [
            value if hasattr(value, "label") else literal(value, types[name].type)
            for name, value in columns.items()
        ]
        session.execute(insert(table).from_select(list(columns), rows.with_only_columns(*values)))

    one, moment = Submission, Submission.created_at
    all_ = select(one.id).join_from(one, Revision, Revision.problem_id == one.problem_id)
    all_ = all_.order_by(one.id)
    source = blobs.put(session, CPP.source.encode())
    copy(SubmissionFile, all_, submission_id=one.id, position=0, name="main.cpp", sha256=source)
    job: dict[str, Any] = {"id": one.id, "submission_id": one.id, "revision_id": Revision.id}
    job |= {"verdict": one.verdict, "created_at": moment, "finished_at": moment}
    usage = {"time_ms": 12, "memory_kb": 3000}
    copy(Judging, all_, **job, **usage, status="done", score=one.score, started_at=moment)
    session.execute(update(one).values(current_judging_id=one.id))
    failed = and_(one.verdict != "AC", RevisionCase.position * 100 >= one.score * SCORED_CASES)
    copy(
        CaseOutcome,
        all_.join(RevisionCase).where(one.verdict != "CE"),
        **usage,
        judging_id=one.id,
        position=RevisionCase.position,
        case_id=RevisionCase.case_id,
        visibility=RevisionCase.visibility,
        verdict=case((failed, one.verdict), else_="AC"),
        score=case((failed, 0), else_=1),
        exit_code=0,
        output="8\n",
        stderr="",
    )
    rejected = all_.where(one.verdict != "AC")
    copy(StoredExplanation, rejected, **job, finding="hints_only")
    hint = {"code": one.verdict, "message": Wording("A hint.", "提示。"), "detail": ""}
    copy(StoredHint, rejected, **hint, explanation_id=one.id, position=0)


def _store_assignment(session: Session, number: int, opens_at: datetime, span: timedelta) -> None:
    due_at, closes_at = opens_at + 0.9 * span, opens_at + span
    problems = session.scalars(select(Problem)).all()[:2]
    extended = session.scalars(select(User).limit(EXTENSIONS)).all()
    times = [closes_at + timedelta(hours=hours) for hours in range(EXTENSIONS)]
    session.add(
        Assignment(
            course_id=find_course(session, MAIN_COURSE).id,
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
