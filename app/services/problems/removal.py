"""Deletes an imported problem that nobody has used."""

from sqlalchemy import ColumnElement, Table, delete, func, select
from sqlalchemy.orm import Session

from app.db import blobs
from app.db.base import Base
from app.db.models import Blob, Problem, Submission
from app.db.models.assignments import Assignment
from app.db.models.packages import PackageFile, StoredPackage
from app.domain.errors import ConflictError
from app.domain.people import Actor
from app.domain.permissions import Permission
from app.domain.text import counted
from app.services.core.context import Context
from app.services.courses import enrolment
from app.services.problems import package_store, revisions


def delete_problem(context: Context, actor: Actor, slug: str) -> None:
    actor.require(Permission.MANAGE_PROBLEMS)
    with context.database.write() as session:
        problem = revisions.find_problem(session, slug, to_change=True)
        _check_unused(session, problem)
        # Every case came with a version of the package, so these are all its blobs.
        files = select(Blob.sha256, Blob.size).join(PackageFile).join(StoredPackage)
        sizes = dict(session.execute(files.where(StoredPackage.problem_id == problem.id)).all())
        _delete_with_dependents(session, Base.metadata.tables["problems"], Problem.id == problem.id)
    blobs.discard(context.database, sizes)


def _check_unused(session: Session, problem: Problem) -> None:
    refusal = f"{problem.slug} cannot be deleted:"
    if package_store.current_package(session, problem.id) is None:
        raise ConflictError(f"{refusal} it is a grid problem, which comes from its folder.")
    submissions = select(func.count(Submission.id)).filter_by(problem_id=problem.id)
    if count := session.scalar(submissions):
        raise ConflictError(f"{refusal} it has {counted(count, 'submission')}.")
    if assignment := session.scalar(
        select(Assignment.slug).where(enrolment.has_problem(problem.id))
    ):
        raise ConflictError(f"{refusal} it is in the assignment {assignment}.")


def _delete_with_dependents(session: Session, table: Table, which: ColumnElement[bool]) -> None:
    if session.scalar(select(func.count()).select_from(table).where(which)):
        for other in Base.metadata.tables.values():
            for key in other.foreign_keys:
                if key.column.table is table:
                    _delete_with_dependents(
                        session, other, key.parent.in_(select(key.column).where(which))
                    )
        session.execute(delete(table).where(which))
