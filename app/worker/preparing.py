"""The job that runs what a new problem needs before it can be submitted to."""

from app.domain.errors import InvalidInputError, TooLargeError
from app.domain.wording import Wording, say
from app.packages.package import read_package
from app.packages.preparing import prepare_and_try
from app.packages.workbench import Workbench
from app.services.core import jobs
from app.services.core.context import Context
from app.services.core.jobs import Attempt, SupersededError
from app.services.problems import package_store
from app.worker.attempts import Record, setting


def prepare_problem(context: Context, attempt: Attempt) -> Record:
    def stop_if_unwanted(_: object = None) -> None:
        # The row is deleted when the request stops waiting.
        if jobs.attempts_of(context, attempt.job) != attempt.number:
            raise SupersededError

    with jobs.updating(context, attempt) as (session, job):
        files = package_store.files_of(context, session, job.package_id)
        tried = job.tried_cases
    machine = context.machine
    if machine.host is None:
        why = machine.why_no_sandbox
        cause = say("This problem has programs that must be run. {why}", why=why)
        return setting(error_code="no-sandbox", error=cause)
    bench = Workbench(machine.host, machine.statuses, stop_if_unwanted)
    notes: list[Wording] = []
    warnings: list[Wording] = []
    with package_store.open_spool(context) as spool:
        try:
            package = read_package(files, [], may_lack_answers=True)
            made = prepare_and_try(package, bench, spool, notes, warnings, tried)
        except (InvalidInputError, TooLargeError) as error:
            return setting(error_code=error.code, error=error.message)
        # The row names these files from the start, so that they are dropped with it.
        with jobs.updating(context, attempt) as (session, job):
            result_id = job.result_id = job.result_id or package_store.begin(session)
        package_store.add_files(context.database, result_id, made)
    return setting(notes=notes, warnings=warnings)
