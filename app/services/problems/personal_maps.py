"""Gives students open cases of their own: one set for each student and problem, made once."""

import threading
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.models import PersonalMapsJob, Problem
from app.db.models.assignments import Assignment, PersonalCase
from app.domain.errors import InvalidInputError
from app.domain.permissions import Actor
from app.domain.wording import say
from app.problems.child import in_child
from app.problems.folder import GridProblem
from app.problems.personal import generate_sets, open_plans
from app.problems.solving import SolvedFile
from app.services.accounts import users
from app.services.core import jobs
from app.services.core.context import Context
from app.services.courses import enrolment
from app.services.problems import availability, kinds, revisions

STUDENTS_PER_JOB = 10
# A class that asks all at once must not start a process each.
_children = threading.BoundedSemaphore(2)


def generator_of(context: Context, problem: Problem) -> GridProblem:
    """Refuses a problem that cannot have personal maps."""
    input_space = kinds.capabilities(context, problem).input_space
    if input_space and open_plans(input_space):
        return input_space
    cause = say("{slug} cannot have personal maps: it has no generator for its open cases.")
    raise InvalidInputError("no-generator", cause, slug=problem.slug)


def provide(context: Context, actor: Actor, slug: str) -> None:
    """Makes the caller's maps, if they are due and missing. Call it outside any transaction."""
    with context.database.read() as session:
        problem = availability.visible_problem(session, actor, slug)
        if not availability.has_personal_maps(session, actor.id, problem.id):
            return
        missing = _lacking(session, problem, [actor.id])
    if missing:
        generate(context, problem, missing)


def schedule(context: Context, session: Session, assignment: Assignment) -> None:
    """Queues the making of the maps that its students lack, so that few have to wait for theirs."""
    if not assignment.personal_maps:
        return
    user_ids = [member.user.id for member in enrolment.members(session, assignment)]
    for entry in assignment.problems:
        missing = _lacking(session, entry.problem, user_ids)
        for start in range(0, len(missing), STUDENTS_PER_JOB):
            some = missing[start : start + STUDENTS_PER_JOB]
            jobs.enqueue(context, session, PersonalMapsJob(problem=entry.problem, user_ids=some))


def generate(context: Context, problem: Problem, user_ids: Sequence[int]) -> None:
    """For those of the students who have no maps yet. Call it outside any transaction."""
    generator = generator_of(context, problem)
    with _children:
        with context.database.read() as session:
            missing = _lacking(session, problem, user_ids)
        if not missing:
            return
        sets = in_child(generate_sets, generator, len(missing))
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
    for position, case in enumerate(revisions.store_cases(session, problem, files)):
        case.owner_id = user_id
        session.add(
            PersonalCase(user_id=user_id, problem_id=problem.id, position=position, case=case)
        )
