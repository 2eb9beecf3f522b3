"""Judges in this process."""

import logging
import threading
from contextlib import ExitStack, suppress
from functools import partial

from sqlalchemy.exc import OperationalError, SQLAlchemyError

from app.jobs.consumer import Consumer
from app.jobs.queue import LIVE_QUEUE, LMS_QUEUE, Job
from app.jobs.slots import Slots
from app.judge.build_store import BuildStore
from app.services.core import jobs
from app.services.core.context import Context
from app.settings import usable_cores
from app.worker import room, watchdog
from app.worker.assistant import Assistants
from app.worker.attempts import run_job
from app.worker.handlers import all_handlers
from app.worker.identity import Identity
from app.worker.live_load import LiveLoad
from app.worker.patience import patiently
from app.worker.upkeep import Upkeep
from app.worker.verdicts import Sharing

# A job that was cut short this often runs alone: if it is what kills its worker, it must not use
# up the attempts of others, and if it is not, it must get away from the one that is.
ALONE_AFTER_ATTEMPTS = 2
SIGN_OUT_SECONDS = 3

log = logging.getLogger(__name__)


class Runner:
    def __init__(self, context: Context, identity: Identity) -> None:
        """Starts at once. The worker must have signed in."""
        self._context = context
        self._load = LiveLoad(usable_cores(), context.settings.workers)
        self._slots = Slots(context.settings.workers)
        sharing = Sharing(self._load.spare_core, self._waits_ahead_of)
        builds = BuildStore(identity.folder / "builds")
        assistants = Assistants(context.settings, self._wait_for_spare_core)
        self._handlers = all_handlers(context, builds, sharing, assistants)
        self._consumer = Consumer(
            context.queue,
            self._run,
            self._must_run_alone,
            slots=self._slots,
            executor_id=identity.id,
        )
        self._upkeep = Upkeep(context, self._consumer, identity.id)

    def take_no_more(self) -> None:
        self._consumer.turns.take_no_more()
        log.info("Stopping: no more jobs are taken.")

    def stop(self) -> bool:
        """After `take_no_more`. False if it handed back submissions that took too long."""
        drained = self._consumer.turns.wait_for_live_jobs(self._context.settings.drain_seconds)
        # A database that hangs must not keep the process from ending.
        signing_out = threading.Thread(target=self._sign_out, daemon=True)
        signing_out.start()
        signing_out.join(SIGN_OUT_SECONDS)
        return drained

    def _sign_out(self) -> None:
        try:
            self._upkeep.sign_out()
        except OperationalError as error:
            log.warning("The worker could not sign out (%s).", error.orig)

    def _run(self, job: Job) -> None:
        context = self._context
        patiently(partial(room.require_room, context.machine))
        handle = partial(run_job, context, self._handlers[job.kind], job)
        with ExitStack() as stack:
            if job.kind.queue == LIVE_QUEUE:
                stack.enter_context(self._load.judging())
            watchdog.run_watched(job, handle, context.settings.job_timeout_seconds)

    def _must_run_alone(self, job: Job) -> bool:
        # Verdicts would then wait for an LMS.
        if job.kind.queue == LMS_QUEUE:
            return False
        attempts = patiently(partial(jobs.attempts_of, self._context, job))
        return attempts >= ALONE_AFTER_ATTEMPTS

    def _wait_for_spare_core(self) -> None:
        with watchdog.excused():
            self._load.wait_for_spare_core()

    def _waits_ahead_of(self, priority: int) -> bool:
        # A judging needs no database until it ends.
        with suppress(SQLAlchemyError):
            return self._slots.takes_jobs and self._context.queue.waits_ahead_of(priority)
        return False
