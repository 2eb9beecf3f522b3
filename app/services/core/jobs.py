"""The kinds of job, and the one life cycle that they share.

A job is a row in its kind's table, queued in the transaction that creates it. A worker begins an
attempt, works outside any transaction, and finishes. The queue may hand a job out twice, so only
the latest attempt can finish it, and only once.
"""

from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.database import after_commit
from app.db.models import (
    CaseTiming,
    Grouping,
    JobRow,
    Judging,
    PersonalMapsJob,
    StoredExplanation,
    StoredInputModel,
    StressTrial,
)
from app.db.models.banks import BankStep
from app.db.models.lti_grades import GradeRound
from app.db.models.packages import Preparation
from app.db.models.trials import TrialRun
from app.domain.wording import Wording, say
from app.jobs.queue import FIRST_PRIORITY, LAST_PRIORITY, Job, JobKind
from app.services.core.context import Context


@dataclass(frozen=True)
class JobType:
    table: type[JobRow]
    # For the status page.
    label: Wording
    # A job that was begun this often without finishing may be what brings workers down.
    max_attempts: int = 3
    # Otherwise only a lost worker leads to another attempt, and an error ends the job.
    retries_errors: bool = True
    # Unless `enqueue` is given one. Lower ones run first.
    priority: int = FIRST_PRIORITY


JOB_TYPES: Mapping[JobKind, JobType] = {
    JobKind.JUDGE: JobType(Judging, say("Judging"), max_attempts=5, retries_errors=False),
    JobKind.TRIAL: JobType(TrialRun, say("Trial run"), retries_errors=False),
    JobKind.EXPLAIN: JobType(StoredExplanation, say("Looking for a counterexample")),
    JobKind.TIME_CASE: JobType(CaseTiming, say("Timing a case")),
    JobKind.PREPARE_PROBLEM: JobType(Preparation, say("Preparing a problem")),
    JobKind.IMPORT_BANK: JobType(BankStep, say("Importing problems"), priority=500),
    JobKind.PERSONAL_MAPS: JobType(PersonalMapsJob, say("Personal maps"), priority=1000),
    JobKind.LEARN_INPUTS: JobType(StoredInputModel, say("Learning inputs"), priority=2000),
    JobKind.GROUP: JobType(Grouping, say("Grouping mistakes"), priority=3000),
    JobKind.STRESS: JobType(StressTrial, say("Looking for stronger tests"), priority=LAST_PRIORITY),
    JobKind.RETURN_GRADES: JobType(GradeRound, say("Sending grades to an LMS")),
}
_KIND_OF = {job_type.table: kind for kind, job_type in JOB_TYPES.items()}


@dataclass(frozen=True)
class Attempt:
    job: Job
    # From 1.
    number: int

    @property
    def row_id(self) -> int:
        return self.job.subject_id


class SupersededError(Exception):
    """The attempt no longer counts: the job has gone to another, is finished, or was deleted."""


def enqueue(context: Context, session: Session, row: JobRow, priority: int | None = None) -> None:
    """Stores the row and queues its job. Workers are woken once the transaction commits."""
    session.add(row)
    session.flush()
    kind = _KIND_OF[type(row)]
    context.queue.add(session, kind, row.id, priority=priority or JOB_TYPES[kind].priority)
    after_commit(session, context.queue.waker_for(kind))


def begin(context: Context, job: Job) -> Attempt | None:
    """Starts an attempt, which supersedes any earlier one. None if there is nothing left to do."""
    with context.database.write() as session:
        if (row := _lock_unfinished(context, session, job)) is None:
            return None
        row.begin()
        return Attempt(job, row.attempts)


@contextmanager
def updating(context: Context, attempt: Attempt) -> Iterator[tuple[Session, Any]]:
    """A write transaction with the job's row. Raises `SupersededError` for a stale attempt."""
    with context.database.write() as session:
        row = _lock_unfinished(context, session, attempt.job)
        if row is None or not row.is_on_attempt(attempt.number):
            raise SupersededError
        yield session, row


def take_back(context: Context, jobs: Iterable[Job], *, excused: Container[Job] = ()) -> None:
    """For jobs whose worker is gone. An orderly stop does not cost the `excused` an attempt."""
    with context.database.write() as session:
        for job in jobs:
            if row := _lock_unfinished(context, session, job):
                row.take_back()
                if job in excused and row.attempts:
                    row.attempts -= 1


def attempts_of(context: Context, job: Job) -> int:
    """How often it was begun, or 0 if it is finished."""
    table = JOB_TYPES[job.kind].table
    query = select(table.attempts).filter_by(id=job.subject_id, finished_at=None)
    with context.database.read() as session:
        return session.scalar(query) or 0


def _lock_unfinished(context: Context, session: Session, job: Job) -> JobRow | None:
    """Requests that wait on the row's submission are woken after the commit."""
    row = session.get(JOB_TYPES[job.kind].table, job.subject_id, with_for_update=True)
    if row is None or row.finished_at:
        return None
    if submission_id := getattr(row, "submission_id", None):
        after_commit(session, partial(context.changes.announce, submission_id))
    return row
