"""Keeps the queue true to the tables: every unfinished row has a job."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from app.db.database import Database
from app.db.models import CaseTiming, Judging, StoredExplanation, StressTrial, Submission
from app.db.models.trials import TrialRun
from app.domain.submissions import Status
from app.jobs.queue import Job, JobKind, JobQueue
from app.services.reports.stress import STRESS_PRIORITY
from app.services.submissions.rejudging import REJUDGE_PRIORITY

# Each has `id`, `attempts` and `finished_at`.
TABLE_OF: Mapping[JobKind, Any] = {
    JobKind.JUDGE: Judging,
    JobKind.EXPLAIN: StoredExplanation,
    JobKind.STRESS: StressTrial,
    JobKind.TIME_CASE: CaseTiming,
    JobKind.TRIAL: TrialRun,
}
BATCH = 200


def attempts_of(database: Database, job: Job) -> int:
    """How often it was begun, if it is still unfinished."""
    if (table := TABLE_OF.get(job.kind)) is None:
        return 0
    with database.read() as session:
        query = select(table.attempts).filter_by(id=job.subject_id, finished_at=None)
        return session.scalar(query) or 0


def excuse_attempts(database: Database, jobs: Iterable[Job]) -> None:
    """An orderly stop is not the fault of the jobs that it cuts short."""
    with database.write() as session:
        for job in jobs:
            table = TABLE_OF[job.kind]
            begun = update(table).filter_by(id=job.subject_id, finished_at=None)
            session.execute(begun.where(table.attempts > 0).values(attempts=table.attempts - 1))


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
    queue.wake()
    return forgotten


def _needed_jobs(session: Session) -> dict[Job, int]:
    """Oldest first, each with its priority."""
    judgings = (
        select(Judging.id, Submission.current_judging_id)
        .join(Judging.submission)
        .where(Judging.status.in_([Status.QUEUED, Status.JUDGING]))
        .order_by(Judging.id)
    )
    needed = {
        Job(JobKind.JUDGE, judging_id): 1 if judging_id == current_id else REJUDGE_PRIORITY
        for judging_id, current_id in session.execute(judgings)
    }
    for kind, table in TABLE_OF.items():
        if kind is not JobKind.JUDGE:
            ids = session.scalars(select(table.id).filter_by(finished_at=None).order_by(table.id))
            priority = STRESS_PRIORITY if kind is JobKind.STRESS else 1
            needed |= {Job(kind, subject_id): priority for subject_id in ids}
    return needed
