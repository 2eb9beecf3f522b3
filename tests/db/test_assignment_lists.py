"""Each student's first page lists the whole term, so the list must stay cheap as the term grows."""

from datetime import timedelta

import pytest
from sqlalchemy import event

from app.db.base import now
from app.db.models import Problem, User
from app.db.models.assignments import Assignment, AssignmentProblem
from app.db.models.courses import Membership
from app.domain.permissions import Actor, Role
from app.services.core.context import Context
from app.services.core.paging import PageRequest
from app.services.grading.assignments import list_assignments

STUDENT = Actor(1, "student1", Role.STUDENT)
DAY = timedelta(days=1)


@pytest.fixture
def context(settings, database):
    with database.write() as session:
        session.add(User(id=1, username="student1", username_key="student1", role=Role.STUDENT))
        session.flush()
        session.add(Membership(course_id=1, user_id=1, role="student"))
        session.add_all(Problem(id=n, slug=f"p{n}", titles={}, statements={}) for n in (1, 2))
    return Context(settings, database, queue=None, machine=None, grid_problems={})


def assign(context, slug):
    assignment = Assignment(
        course_id=1,
        slug=slug,
        title="",
        opens_at=now() - 9 * DAY,
        due_at=now() - 2 * DAY,
        closes_at=now() + DAY,
        late_penalty_percent_per_day=0,
        **dict.fromkeys(["accepts_source", "explanations"], True),
        **dict.fromkeys(["accepts_answers", "hide_problems", "personal_maps"], False),
        problems=[AssignmentProblem(problem_id=1, position=0)],
    )
    with context.database.write() as session:
        session.add(assignment)


def test_one_more_assignment_costs_only_the_query_for_its_score(context):
    statements, counts = [], []
    event.listen(context.database.engine, "before_cursor_execute", lambda *_: statements.append(1))
    for week in range(3):
        assign(context, f"week-{week}")
        statements.clear()
        assert len(list_assignments(context, STUDENT, PageRequest()).items) == week + 1
        counts.append(len(statements))
    assert counts == [counts[0], counts[0] + 1, counts[0] + 2]
