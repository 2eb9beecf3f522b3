"""Runs a job of any kind: begins attempts until one finishes it, or gives it up."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from sqlalchemy.orm import Session

from app.domain.wording import Wording, say
from app.jobs.queue import Job
from app.services.core import jobs
from app.services.core.context import Context
from app.services.core.jobs import JOB_TYPES, Attempt, SupersededError
from app.worker.patience import patiently

# Writes a result into the job's row, in the transaction that finishes the job.
Record = Callable[[Session, Any], None]

log = logging.getLogger(__name__)


class PausedError(Exception):
    """A handler has put its job back into the queue, unfinished."""


def setting(**columns: object) -> Record:
    def record(_: Session, row: object) -> None:
        for name, value in columns.items():
            setattr(row, name, value)

    return record


@dataclass(frozen=True)
class Handler:
    # Does the work, holding no transaction for long. It may be called again after a crash.
    run: Callable[[Attempt], Record]
    # The result of a job that the judge has failed at, given the cause.
    give_up: Callable[[Wording], Record] = lambda _: setting()


def run_job(context: Context, handler: Handler, job: Job) -> None:
    job_type = JOB_TYPES[job.kind]
    try:
        while attempt := patiently(partial(jobs.begin, context, job)):
            if attempt.number > job_type.max_attempts:
                times = job_type.max_attempts
                cause = say("The judge stopped {times} times while it worked on this.", times=times)
            else:
                try:
                    return finish(context, attempt, patiently(partial(handler.run, attempt)))
                except PausedError:
                    return log.info("The job %s makes way for others.", job)
                except SupersededError:
                    raise
                except Exception:
                    log.exception("The job %s failed.", job)
                if job_type.retries_errors:
                    continue
                cause = say("The judge failed; its log has the cause.")
            return finish(context, attempt, handler.give_up(cause))
    except SupersededError:
        log.warning("The job %s has gone to another attempt. This one is discarded.", job)


def finish(context: Context, attempt: Attempt, record: Record) -> None:
    """Outwaits the database, so that work which is done need not be done again."""

    def store() -> None:
        with jobs.updating(context, attempt) as (session, row):
            row.finish()
            record(session, row)

    patiently(store)
