"""Deletes an imported problem that nobody has used."""

from sqlalchemy import ColumnElement, Table, delete, func, select
from sqlalchemy.orm import Session

from app.db import blobs
from app.db.base import Base
from app.db.models import Blob, Problem, Submission
from app.db.models.assignments import Assignment
from app.db.models.packages import PackageFile, StoredPackage
from app.domain.errors import ConflictError
from app.domain.permissions import Actor, Permission
from app.domain.wording import Wording, plural, say
from app.services.core import audit
from app.services.core.context import Context
from app.services.courses import enrolment
from app.services.problems import kinds, revisions


def delete_problem(context: Context, actor: Actor, slug: str) -> None:
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    with context.database.write() as session:
        problem = revisions.find_problem(session, slug, to_change=True)
        if why := _why_kept(context, session, problem):
            raise ConflictError("in-use", "{slug} cannot be deleted: {why}", slug=slug, why=why)
        # Every case came with a version of the package, so these are all its blobs.
        files = select(Blob.sha256, Blob.size).join(PackageFile).join(StoredPackage)
        sizes = dict(session.execute(files.where(StoredPackage.problem_id == problem.id)).all())
        audit.record(session, actor, "problem.deleted", course_id=problem.course_id, problem=slug)
        _delete_with_dependents(session, Base.metadata.tables["problems"], Problem.id == problem.id)
    blobs.discard(context.database, sizes)


def _why_kept(context: Context, session: Session, problem: Problem) -> Wording | None:
    if not kinds.capabilities(context, problem).editable:
        return say("it is a grid problem, which comes from its folder.")
    if count := session.scalar(select(func.count(Submission.id)).filter_by(problem_id=problem.id)):
        return plural("it has {count:,} submission.", "it has {count:,} submissions.", count)
    if slug := session.scalar(select(Assignment.slug).where(enrolment.has_problem(problem.id))):
        return say("it is in the assignment {slug}.", slug=slug)
    return None


def _delete_with_dependents(session: Session, table: Table, which: ColumnElement[bool]) -> None:
    if session.scalar(select(func.count()).select_from(table).where(which)):
        for other in Base.metadata.tables.values():
            for key in other.foreign_keys:
                if key.column.table is table:
                    _delete_with_dependents(
                        session, other, key.parent.in_(select(key.column).where(which))
                    )
        session.execute(delete(table).where(which))
