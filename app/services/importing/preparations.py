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
# For programs that only check the answers, since the problem can be stored without that.
LONGEST_CHECK_SECONDS = 3 * 60
NOT_CHECKED = say("The answers are not checked, since no worker could run the reference program.")

# Given a staged package's id, the notes and the warnings, it returns the files to add.
Preparer = Callable[[int, list[Wording], list[Wording]], Files]


def by_a_worker(
    context: Context, tried_cases: list[str] | None = None, *, is_required: bool
) -> Preparer:
    """Unless it `is_required`, a worker that cannot do the job only causes a warning."""

    def run(package_id: int, notes: list[Wording], warnings: list[Wording]) -> Files:
        job = Preparation(package_id=package_id, tried_cases=tried_cases)
        if is_required:
            return _wait_for(context, job, notes, warnings, LONGEST_WAIT_SECONDS)
        if heartbeats.any_alive(context.database):
            try:
                return _wait_for(context, job, notes, warnings, LONGEST_CHECK_SECONDS)
            except GridjudgeError as error:
                if error.code not in ("no-sandbox", "no-worker", "judge-failed", "import-too-slow"):
                    raise
        warnings.append(NOT_CHECKED)
        return {}

    return run


def _wait_for(
    context: Context, job: Preparation, notes: list[Wording], warnings: list[Wording], seconds: int
) -> dict[str, File]:
    with context.database.write() as session:
        jobs.enqueue(context, session, job)
    started = time.monotonic()
    while job.finished_at is None:
        _check_patience(context, time.monotonic() - started, seconds)
        time.sleep(POLL_SECONDS)
        with context.database.read() as session:
            job = session.get_one(Preparation, job.id)
    if job.error_code and job.error:
        raise InvalidInputError(job.error_code, _nothing_stored(job.error))
    if job.error or job.result_id is None:
        cause = say("The judge failed to run the problem's programs; its log has the cause.")
        raise GridjudgeError("judge-failed", _nothing_stored(cause))
    notes += job.notes
    warnings += job.warnings
    with context.database.read() as session:
        return package_store.files_of(context, session, job.result_id)


def _check_patience(context: Context, waited: float, most_seconds: int) -> None:
    if context.changes.closing:
        raise GridjudgeError("shutting-down", _nothing_stored(say("The judge is shutting down.")))
    if waited > most_seconds:
        minutes = most_seconds // 60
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
