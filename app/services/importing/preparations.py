"""Has a worker run a package's programs, since the API's machine may have no compiler."""

import time
from collections.abc import Callable

from app.db.models.packages import Preparation
from app.domain.errors import GridjudgeError, InvalidInputError
from app.domain.wording import Wording, joined, say
from app.packages.files import File, Files
from app.services.core import jobs
from app.services.core.context import Context
from app.services.problems import package_store
from app.services.workers import heartbeats

POLL_SECONDS = 0.05
LONGEST_WAIT_SECONDS = 30 * 60
# Long enough for a worker that is just starting.
NO_WORKER_SECONDS = 30

# Given a staged package's id and the notes, it returns the files to add.
Preparer = Callable[[int, list[Wording]], Files]


def by_a_worker(context: Context, package_id: int, notes: list[Wording]) -> dict[str, File]:
    with context.database.write() as session:
        jobs.enqueue(context, session, job := Preparation(package_id=package_id))
    started = time.monotonic()
    while job.finished_at is None:
        _check_patience(context, time.monotonic() - started)
        time.sleep(POLL_SECONDS)
        with context.database.read() as session:
            job = session.get_one(Preparation, job.id)
    if job.error_code and job.error:
        raise InvalidInputError(job.error_code, _nothing_stored(job.error))
    if job.error or job.result_id is None:
        cause = say("The judge failed to run the problem's programs; its log has the cause.")
        raise GridjudgeError("judge-failed", _nothing_stored(cause))
    notes += job.notes
    with context.database.read() as session:
        return package_store.files_of(context, session, job.result_id)


def _check_patience(context: Context, waited: float) -> None:
    if context.changes.closing:
        raise GridjudgeError("shutting-down", _nothing_stored(say("The judge is shutting down.")))
    if waited > LONGEST_WAIT_SECONDS:
        minutes = LONGEST_WAIT_SECONDS // 60
        cause = say("The problem's programs have not finished in {count} minutes.", count=minutes)
        raise GridjudgeError("import-too-slow", _nothing_stored(cause))
    is_overdue = waited > min(context.settings.wait_seconds, NO_WORKER_SECONDS)
    if is_overdue and not heartbeats.any_alive(context.database):
        cause = say(
            "This problem has programs that must be run, and no worker is running. "
            "Start one with `gridjudge worker`."
        )
        raise GridjudgeError("no-worker", _nothing_stored(cause))


def _nothing_stored(cause: Wording) -> Wording:
    # The cause may end with a compiler's or a program's own lines.
    return joined([cause, say("Nothing was stored.")], "\n" if "\n" in cause.en else " ")
