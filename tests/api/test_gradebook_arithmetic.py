"""The gradebook's queries against the plain rule, on histories that no short test could judge."""

import math
from contextlib import closing
from datetime import UTC, datetime, timedelta
from random import Random

import pytest

from app.db.models import Judging, Submission, User
from app.db.models.assignments import Assignment, AssignmentProblem, Extension
from app.db.models.courses import Membership
from app.services.accounts.users import OPERATOR
from app.services.core.context import Context
from app.services.grading import gradebook, scores
from app.services.operations import startup
from app.services.problems import revisions
from app.settings import Settings
from tests.support.databases import database_with_problems
from tests.support.programs import SLUG

DAY, TICK = timedelta(days=1), timedelta(microseconds=1)
DUE = datetime(2026, 3, 8, tzinfo=UTC)
RESULTS = [(None, None), ("JE", 0), ("JE", 90), ("CE", 0), ("WA", 100 / 3), ("WA", 75), ("AC", 100)]


@pytest.fixture
def session(database_kind, tmp_path):
    url = database_with_problems(database_kind, tmp_path)
    settings = Settings(data_dir=tmp_path, database_url=url)
    with closing(startup.open_database(settings)) as database, database.write() as session:
        yield session


def store_history(session, rng, user, two_revisions):
    history = []
    for half_days in rng.sample(range(-6, 16), rng.randrange(10)):
        verdict, score = rng.choice(RESULTS)
        submission = Submission(
            user_id=user.id,
            problem_id=two_revisions[0].problem_id,
            kind=rng.choice(["source", "source", "answers"]),
            created_at=DUE + half_days * DAY / 2 + rng.choice([-1, 0, 1]) * TICK,
            content_sha256="",
            verdict=verdict,
            score=score,
        )
        submission.current_judging = Judging(
            submission=submission, revision=rng.choice(two_revisions)
        )
        session.add(submission)
        history.append(submission)
    return history


def plainly(history, due, closes, current):
    def late(each):
        return max(0, math.ceil((each.created_at - due) / DAY))

    def worth(each):
        return each.score * max(0, 100 - 25 * late(each)) / 100

    attempts = [
        e for e in history if e.kind == "source" and DUE - 2 * DAY <= e.created_at <= closes
    ]
    judged = [each for each in attempts if each.verdict not in (None, "JE")]
    best = max(judged, key=lambda e: (worth(e), -late(e), e.score, e.created_at), default=None)
    return {
        "problem": SLUG,
        "score": round(worth(best), 2) if best else 0,
        "raw_score": best and round(best.score, 2),
        "late_days": late(best) if best else 0,
        "submission_id": best and best.id,
        "submitted_at": best and best.created_at,
        "attempts": len(attempts),
        "older_revision": bool(best) and best.current_judging.revision is not current,
        "pending": sum(each.verdict is None for each in attempts),
        "judge_errors": sum(each.verdict == "JE" for each in attempts),
    }


def test_the_best_score_after_the_penalty_stands(session, monkeypatch):
    monkeypatch.setattr(scores, "STUDENTS_PER_QUERY", 40)
    rng, problem = Random(1), revisions.find_problem(session, SLUG)
    older = revisions.current_revision(session, problem.id)
    current = revisions.next_revision(session, OPERATOR, older)
    assignment = Assignment(
        course_id=1,
        slug="week-1",
        title="",
        opens_at=DUE - 2 * DAY,
        due_at=DUE,
        closes_at=DUE + 5.5 * DAY,
        late_penalty_percent_per_day=25,
        accepts_source=True,
        accepts_answers=False,
        explanations=True,
        hide_problems=False,
        personal_maps=False,
        problems=[AssignmentProblem(problem=problem, position=0)],
    )
    users = [User(username=f"s{n}", username_key=f"s{n}", role="student") for n in range(150)]
    session.add_all([assignment, *users])
    session.flush()
    students = []
    for user in users:
        session.add(Membership(course_id=1, user_id=user.id, role="student"))
        due = DUE + rng.choice([0, 0, 1.5, 7]) * DAY
        if due > DUE:
            assignment.extensions.append(Extension(user=user, due_at=due, closes_at=due, reason=""))
        history = store_history(session, rng, user, [older, current])
        students.append((history, due, max(due, assignment.closes_at), current))
    session.flush()

    context = Context(Settings(), None, queue=None, machine=None, grid_problems={})
    rows = gradebook.assignment_rows(context, session, OPERATOR, assignment, None).items

    expected = [plainly(*each) for each in students]
    assert [row.scores[0].model_dump(include=expected[0].keys()) for row in rows] == expected
