"""What all background jobs share: they are queued with their row, and finish exactly once."""

from collections.abc import Callable
from typing import TypeVar

from sqlalchemy.orm import Session

from app.db.base import now
from app.db.models import BackgroundJob
from app.jobs.queue import JobKind
from app.services.core.context import Context

Job = TypeVar("Job", bound=BackgroundJob)

MAX_ATTEMPTS = 3


def enqueue(
    context: Context, session: Session, kind: JobKind, job: BackgroundJob, priority: int
) -> None:
    session.add(job)
    session.flush()
    context.queue.add(session, kind, job.id, priority=priority)


def begin_attempt(context: Context, table: type[BackgroundJob], job_id: int) -> bool:
    """False if the job is finished, or has now been given up."""
    with context.database.write() as session:
        job = session.get_one(table, job_id, with_for_update=True)
        if job.finished_at is None and job.attempts >= MAX_ATTEMPTS:
            job.finished_at, job.gave_up = now(), True
        if job.finished_at is None:
            job.attempts += 1
        return job.finished_at is None


def finish(
    context: Context, table: type[Job], job_id: int, record: Callable[[Session, Job], None]
) -> None:
    with context.database.write() as session:
        job = session.get_one(table, job_id, with_for_update=True)
        if job.finished_at is None:
            job.finished_at = now()
            record(session, job)
