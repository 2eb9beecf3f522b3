"""Keeps the queue true to the tables: every unfinished row has a job."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.database import Database
from app.db.models import Judging, Submission
from app.jobs.queue import LAST_PRIORITY, Job, JobKind, JobQueue
from app.services.core.jobs import JOB_TYPES

BATCH = 200


def requeue_forgotten(database: Database, queue: JobQueue) -> list[Job]:
    """Gives a new job to each row whose own has failed or vanished. Returns those jobs."""
    with database.read() as session:
        needed = _needed_jobs(session)
        queued = queue.unfinished(session)
    if not needed.keys() - queued:
        return []
    with database.read() as session:
        # Without those that finished between the two queries.
        forgotten = [job for job in _needed_jobs(session) if job in needed and job not in queued]
    for start in range(0, len(forgotten), BATCH):
        batch = forgotten[start : start + BATCH]
        queue.forget(batch)
        with database.write() as session:
            for job in batch:
                queue.add(session, job.kind, job.subject_id, priority=needed[job])
        queue.wake({job.kind.queue for job in batch})
    return forgotten


def _needed_jobs(session: Session) -> dict[Job, int]:
    """Oldest first, each with its priority."""
    needed: dict[Job, int] = {}
    for kind, job_type in JOB_TYPES.items():
        table = job_type.table
        ids = session.scalars(select(table.id).where(table.is_unfinished()).order_by(table.id))
        needed |= {Job(kind, row_id): job_type.priority for row_id in ids}
    rejudgings = select(Judging.id).join(Judging.submission).where(Judging.is_unfinished())
    for row_id in session.scalars(rejudgings.where(Submission.current_judging_id != Judging.id)):
        needed[Job(JobKind.JUDGE, row_id)] = LAST_PRIORITY
    return needed
