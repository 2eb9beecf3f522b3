"""Gives students open cases of their own: one set for each student and problem, made once."""

import threading
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.models import Problem
from app.db.models.assignments import Assignment, PersonalCase
from app.domain.errors import InvalidInputError
from app.domain.people import Actor
from app.problems.child import in_child
from app.problems.personal import generate_sets, open_plans
from app.problems.solving import SolvedFile
from app.services.accounts import users
from app.services.core.context import Context
from app.services.courses import enrolment
from app.services.problems import availability, revisions

STUDENTS_PER_CHILD = 10
# A class that asks all at once must not start a process each.
_children = threading.BoundedSemaphore(2)


def check_possible(context: Context, slug: str) -> None:
    if slug not in context.grid_problems or not open_plans(context.grid_problems[slug]):
        raise InvalidInputError(
            f"{slug} cannot have personal maps: it has no generator for its open cases."
        )


def provide(context: Context, actor: Actor, slug: str) -> None:
    """Makes the caller's maps, if they are due and missing. Call it outside any transaction."""
    with context.database.read() as session:
        problem = availability.visible_problem(session, actor, slug)
        if not availability.has_personal_maps(session, actor.id, problem.id):
            return
        missing = _lacking(session, problem, [actor.id])
    if missing:
        _generate(context, problem, missing)


def prepare(context: Context, assignment_slug: str) -> None:
    """Makes a whole class's maps ahead of time. Slow, and safe to skip, repeat or interrupt."""
    with context.database.read() as session:
        query = select(Assignment).filter_by(slug=assignment_slug, personal_maps=True)
        if (assignment := session.scalar(query)) is None:
            return
        user_ids = [member.user.id for member in enrolment.members(session, assignment)]
        problems = [entry.problem for entry in assignment.problems]
    for start in range(0, len(user_ids), STUDENTS_PER_CHILD):
        for problem in problems:
            if context.changes.closing:
                return
            _generate(context, problem, user_ids[start : start + STUDENTS_PER_CHILD])


def _generate(context: Context, problem: Problem, user_ids: Sequence[int]) -> None:
    check_possible(context, problem.slug)
    with _children:
        with context.database.read() as session:
            missing = _lacking(session, problem, user_ids)
        if not missing:
            return
        sets = in_child(generate_sets, context.grid_problems[problem.slug], len(missing))
    for user_id, files in zip(missing, sets, strict=True):
        with context.database.write() as session:
            users.lock_user(session, user_id)
            # Another request may have been quicker, and its maps may have been read.
            if _lacking(session, problem, [user_id]):
                _store(session, problem, user_id, files)


def _lacking(session: Session, problem: Problem, user_ids: Sequence[int]) -> list[int]:
    query = select(PersonalCase.user_id).where(
        PersonalCase.problem_id == problem.id, PersonalCase.user_id.in_(user_ids)
    )
    return sorted(set(user_ids) - set(session.scalars(query)))


def _store(session: Session, problem: Problem, user_id: int, files: Sequence[SolvedFile]) -> None:
    for position, file in enumerate(files):
        texts = (file.input, file.expected)
        case = revisions.store_case(session, problem, file.name, texts, file.map_count)
        case.owner_id = user_id
        session.add(
            PersonalCase(user_id=user_id, problem_id=problem.id, position=position, case=case)
        )
