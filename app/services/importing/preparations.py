"""Has a worker run a package's programs, since the API's machine may have no compiler."""

import time
from collections.abc import Callable

from sqlalchemy import update

from app.db.base import now
from app.db.models.packages import Preparation
from app.domain.errors import GridjudgeError, InvalidInputError
from app.domain.text import printable, shown
from app.jobs.queue import JobKind
from app.packages.files import File, Files
from app.services.core.context import Context
from app.services.core.jobs import MAX_ATTEMPTS
from app.services.problems import package_store
from app.services.workers import heartbeats

# Ahead of every other background job: an instructor waits.
PRIORITY = 1
POLL_SECONDS = 0.05
LONGEST_WAIT_SECONDS = 30 * 60
# Long enough for a worker that is just starting.
NO_WORKER_SECONDS = 30
NOTHING_STORED = "Nothing was stored."

# Given a staged package's id and the notes, it returns the files to add.
Preparer = Callable[[int, list[str]], Files]


def by_a_worker(context: Context, package_id: int, notes: list[str]) -> dict[str, File]:
    with context.database.write() as session:
        session.add(job := Preparation(package_id=package_id))
        session.flush()
        context.queue.add(session, JobKind.PREPARE_PROBLEM, job.id, priority=PRIORITY)
    context.queue.wake()
    started = time.monotonic()
    while job.finished_at is None:
        _check_patience(context, time.monotonic() - started)
        time.sleep(POLL_SECONDS)
        with context.database.read() as session:
            job = session.get_one(Preparation, job.id)
    if job.refusal:
        # It may end with a compiler's or a program's own words.
        gap = "\n" if "\n" in job.refusal else " "
        raise InvalidInputError(f"{job.refusal}{gap}{NOTHING_STORED}")
    if job.result_id is None:
        raise GridjudgeError(
            "The judge failed to run the problem's programs; its log has the cause. "
            + NOTHING_STORED
        )
    notes += job.notes
    with context.database.read() as session:
        return package_store.files_of(context, session, job.result_id)


def _check_patience(context: Context, waited: float) -> None:
    if context.changes.closing:
        raise GridjudgeError(f"The judge is shutting down. {NOTHING_STORED}")
    if waited > LONGEST_WAIT_SECONDS:
        raise GridjudgeError(
            f"The problem's programs have not finished in {LONGEST_WAIT_SECONDS // 60} minutes. "
            f"{NOTHING_STORED}"
        )
    if waited > min(context.settings.wait_seconds, NO_WORKER_SECONDS) and not heartbeats.any_alive(
        context.database
    ):
        raise GridjudgeError(
            "This problem has programs that must be run, and no worker is running. "
            f"Start one with `gridjudge worker`. {NOTHING_STORED}"
        )


def begin_attempt(context: Context, job_id: int) -> Files | None:
    """The package's files. None if the job is finished, given up, or no longer waited for."""
    with context.database.write() as session:
        job = session.get(Preparation, job_id, with_for_update=True)
        if job is None or job.finished_at:
            return None
        if job.attempts >= MAX_ATTEMPTS:
            job.finished_at = now()
            return None
        job.attempts += 1
        return package_store.files_of(context, session, job.package_id)


def is_wanted(context: Context, job_id: int) -> bool:
    with context.database.read() as session:
        job = session.get(Preparation, job_id)
        return job is not None and job.finished_at is None


def finish(context: Context, job_id: int, made: Files, notes: list[str]) -> None:
    """Each attempt stores its files apart, and the first to finish stands."""
    result_id, is_kept = package_store.begin(context.database), False
    try:
        package_store.add_files(context.database, result_id, made)
        is_kept = _end(context, job_id, result_id=result_id, notes=shown(notes, "en"))
    finally:
        if not is_kept:
            package_store.drop(context.database, result_id)


def refuse(context: Context, job_id: int, cause: str) -> None:
    _end(context, job_id, refusal=printable(cause))


def _end(context: Context, job_id: int, **outcome: object) -> bool:
    unfinished = update(Preparation).filter_by(id=job_id, finished_at=None)
    with context.database.write() as session:
        ended = unfinished.values(finished_at=now(), **outcome).returning(Preparation.id)
        return session.scalar(ended) is not None
