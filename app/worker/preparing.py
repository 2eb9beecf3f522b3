"""The job that runs what a new problem needs before it can be submitted to."""

import logging
from functools import partial

from app.domain.errors import InvalidInputError, TooLargeError
from app.packages.files import Files
from app.packages.package import read_package
from app.packages.preparing import prepare
from app.packages.workbench import Workbench
from app.services.core.context import Context
from app.services.importing import preparations
from app.services.problems import package_store
from app.worker.patience import patiently

log = logging.getLogger(__name__)


class _NoLongerWantedError(Exception):
    pass


def prepare_problem(context: Context, job_id: int) -> None:
    while files := patiently(partial(preparations.begin_attempt, context, job_id)):
        try:
            patiently(partial(_attempt, context, job_id, files))
        except _NoLongerWantedError:
            return
        except Exception:
            log.exception("Preparing the problem of job %d failed.", job_id)


def _attempt(context: Context, job_id: int, files: Files) -> None:
    def stop_if_unwanted(_: str) -> None:
        if not preparations.is_wanted(context, job_id):
            raise _NoLongerWantedError

    machine = context.machine
    if machine.host is None:
        cause = f"This problem has programs that must be run. {machine.why_no_sandbox}"
        preparations.refuse(context, job_id, cause)
        return
    bench = Workbench(machine.host, machine.statuses, stop_if_unwanted)
    notes: list[str] = []
    with package_store.open_spool(context) as spool:
        try:
            made = prepare(read_package(files, [], may_lack_answers=True), bench, spool, notes)
        except (InvalidInputError, TooLargeError) as error:
            preparations.refuse(context, job_id, str(error))
        else:
            preparations.finish(context, job_id, made, notes)
