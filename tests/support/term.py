"""A course to test grades in: its people, a clock that the test moves, and judged submissions.

No program runs. Results are written as a worker would write them, at the clock's time.
"""

import itertools
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta

from sqlalchemy import select

from app.db import base, blobs
from app.db.models import Judging, Problem, ProblemKind, Submission, SubmissionFile, User
from app.domain.limits import Limits
from app.judge.rules import GRID_RULES
from app.services.operations import startup
from app.services.problems import revisions
from app.settings import Settings
from tests.support.api import all_items

START = datetime(2031, 3, 3, 8, tzinfo=UTC)
SOURCE = "n = int(input())\nprint(n)\nprint(n + 1)\n"
_numbers = itertools.count(1)


def day(number):
    return START + timedelta(days=number)


def ok(response, *statuses):
    assert response.status_code in (statuses or (200, 201, 204)), response.text
    return response.json() if response.content else None


def plain(value):
    """As JSON takes it."""
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    return value.isoformat() if isinstance(value, datetime) else value


class Term:
    """A new course, unless `slug` names one."""

    def __init__(self, server, database, clock, slug=None, **settings):
        self.server, self.admin, self.database, self.clock = server, server.admin, database, clock
        self.slug = slug or f"term-{next(_numbers)}"
        self.path = f"/courses/{self.slug}"
        if slug is None:
            ok(
                self.admin.post(
                    "/courses", json={"slug": self.slug, "title": "Algorithms", **settings}
                )
            )

    def another(self, slug=None, **settings):
        return Term(self.server, self.database, self.clock, slug, **settings)

    def go_to(self, number):
        self.clock.moment = day(number)

    def member(self, *sections, role="student"):
        name = f"{role}-{next(_numbers)}"
        made = ok(
            self.admin.post(
                "/users", json={"username": name, "name": f"Name {name}", "course": None}
            )
        )
        person = self.server.client(made["token"], name)
        self.place(person, *sections, role=role)
        return person

    def place(self, person, *sections, **fields):
        """Each move takes a moment."""
        self.clock.moment += timedelta(microseconds=1)
        return ok(
            self.admin.put(
                f"{self.path}/members/{person.username}", json={"sections": sections, **fields}
            )
        )

    def problem(self, hidden=False):
        slug = f"p{next(_numbers)}"
        with self.database.write() as session:
            problem = Problem(
                slug=slug, kind=ProblemKind.PACKAGE, titles={}, statements={}, hidden=hidden
            )
            session.add(problem)
            session.flush()
            revisions.first_revision(session, problem, Limits(1000, 64, 64), GRID_RULES, {})
        return slug

    def assign(self, *problems, opens=0, due=7, closes=None, **fields):
        """Returns its path. Times are days of the term."""
        slug = fields.pop("slug", f"work-{next(_numbers)}")
        times = {"opens_at": day(opens), "due_at": day(due), "closes_at": day(closes or due)}
        body = {"slug": slug, "title": slug, "problems": problems, **times, **fields}
        ok(self.admin.post(f"{self.path}/assignments", json=plain(body)))
        return f"{self.path}/assignments/{slug}"

    def change(self, path, **fields):
        return ok(self.admin.patch(path, json=plain(fields)))

    def extend(self, path, student, due):
        return ok(
            self.admin.put(
                f"{path}/extensions/{student.username}", json=plain({"due_at": day(due)})
            )
        )

    def send(self, student, problem, score, language="python"):
        """Returns the submission's id."""
        self.clock.moment += timedelta(microseconds=1)
        with self.database.write() as session:
            submission = Submission(
                user_id=session.scalar(select(User.id).filter_by(username=student.username)),
                problem_id=revisions.find_problem(session, problem).id,
                kind="source",
                language=language,
                content_sha256="",
                files=[
                    SubmissionFile(
                        position=0, name="main.py", sha256=blobs.put(session, SOURCE.encode())
                    )
                ],
            )
            session.add(submission)
            _judge(session, submission, score)
        return submission.id

    def rejudge(self, submission_id, score):
        with self.database.write() as session:
            _judge(session, session.get(Submission, submission_id), score)

    def rows(self, path=None):
        return {row["user"]: row for row in all_items(self.admin, f"{path or self.path}/gradebook")}

    def row(self, student, path=None):
        return self.rows(path)[student.username]

    def total(self, student, path=None):
        row = self.row(student, path)
        return row["total"], row["max_total"]


def _judge(session, submission, score):
    result = {"verdict": "AC" if score == 100 else "WA", "score": score}
    revision = revisions.current_revision(session, submission.problem_id)
    submission.current_judging = Judging(
        submission=submission, revision=revision, status="done", **result
    )
    submission.verdict, submission.score = result.values()


@contextmanager
def running_term(server, monkeypatch, slug=None):
    """For a server in this process, whose clock then stands at the start of the term."""

    class Clock(datetime):
        moment = START

        @classmethod
        def now(cls, zone=None):
            return cls.moment

    monkeypatch.setattr(base, "datetime", Clock)
    settings = Settings(data_dir=server.data_dir, database_url=server.settings["database_url"])
    with closing(startup.connect(settings)) as database:
        yield Term(server, database, Clock, slug)
