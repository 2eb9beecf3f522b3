"""Each student's first page lists the whole term, so the list must stay cheap as the term grows."""

from datetime import timedelta

import pytest
from sqlalchemy import event

from app.db.base import now
from app.db.models import Problem, User
from app.db.models.assignments import Assignment, AssignmentProblem, Extension
from app.domain.permissions import Actor, Role
from app.services.core.context import Context
from app.services.core.paging import PageRequest
from app.services.grading.assignments import list_assignments

STUDENT, TEACHER = Actor(1, "student1", Role.STUDENT), Actor(2, "teacher", Role.INSTRUCTOR)
DAY = timedelta(days=1)


@pytest.fixture
def context(settings, database):
    with database.write() as session:
        session.add(User(id=1, username="student1", username_key="student1", role=Role.STUDENT))
        session.add_all(Problem(id=n, slug=f"p{n}", titles={}, statements={}) for n in (1, 2))
    return Context(settings, database, queue=None, machine=None, grid_problems={})


def assign(context, slug, problem_id=1, closes_in=DAY, extensions=()):
    assignment = Assignment(
        slug=slug,
        title="",
        opens_at=now() - 9 * DAY,
        due_at=now() - 2 * DAY,
        closes_at=now() + closes_in,
        late_penalty_percent_per_day=0,
        **dict.fromkeys(["accepts_source", "explanations"], True),
        **dict.fromkeys(["accepts_answers", "hide_problems", "personal_maps"], False),
        problems=[AssignmentProblem(problem_id=problem_id, position=0)],
        extensions=list(extensions),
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


def test_a_problems_running_assignments_go_by_the_callers_own_times(context):
    extension = Extension(user_id=1, due_at=now(), closes_at=now() + DAY, reason="")
    assign(context, "open")
    assign(context, "other", problem_id=2)
    assign(context, "closed", closes_in=-DAY)
    assign(context, "extended", closes_in=-DAY, extensions=[extension])
    for actor, slugs in ((STUDENT, ["open", "extended"]), (TEACHER, ["open"])):
        listed = list_assignments(context, actor, PageRequest(), running_with="p1").items
        assert [each.slug for each in listed] == slugs
