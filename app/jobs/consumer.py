"""Runs queued jobs in this process. DBOS allows one consumer a process."""

import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress

from dbos import DBOS, DBOSPortableJSONSerializer, WorkflowSerializationFormat, error
from sqlalchemy.exc import SQLAlchemyError

from app.jobs.queue import (
    APPLICATION,
    APPLICATION_VERSION,
    QUEUES,
    Job,
    JobKind,
    JobQueue,
)
from app.jobs.slots import Slots
from app.jobs.turns import Turns

# DBOS counts a job as running for a moment after its handler has returned.
SLOT_FREE_SECONDS = 0.015
LOOK_SECONDS = 0.1


class Consumer:
    def __init__(
        self,
        queue: JobQueue,
        run: Callable[[Job], None],
        must_run_alone: Callable[[Job], bool],
        *,
        slots: Slots,
        executor_id: str,
    ) -> None:
        """Starts at once. After a crash `run` gets the same job again, so it must be idempotent."""
        self._run, self._must_run_alone = run, must_run_alone
        DBOS(
            config={
                "name": APPLICATION,
                "application_version": APPLICATION_VERSION,
                "executor_id": executor_id,
                "system_database_url": queue.engine.url.render_as_string(hide_password=False),
                "system_database_engine": queue.engine,
                "serializer": DBOSPortableJSONSerializer(),
                "run_migrations": False,
                "log_level": "WARNING",
            }
        )
        self.turns = Turns(slots.take_jobs)
        for kind in JobKind:
            self._register(kind)
        DBOS.launch()
        queue.wake = _wake
        threading.Thread(target=_look_for_jobs, args=[queue], name="lookout", daemon=True).start()

    def recover(self, executor_ids: Iterable[str]) -> None:
        """Puts the jobs of these executors back into the queue."""
        DBOS.recover_workflows(list(executor_ids))
        _wake()

    def _register(self, kind: JobKind) -> None:
        @DBOS.step(name=f"{kind.value}-step")
        def step(subject_id: int) -> None:
            job = Job(kind, subject_id)
            with self.turns.turn(job, alone=self._must_run_alone(job)):
                self._run(job)

        # The handlers count their own attempts, so that the last one can end in a visible JE.
        @DBOS.workflow(
            name=kind.value,
            max_recovery_attempts=None,
            serialization_type=WorkflowSerializationFormat.PORTABLE,
        )
        def workflow(subject_id: int) -> None:
            step(subject_id)
            timer = threading.Timer(SLOT_FREE_SECONDS, _wake, [[kind.queue]])
            timer.daemon = True
            timer.start()


def _look_for_jobs(queue: JobQueue) -> None:
    """Finds those that other processes add. DBOS's own poll, as often, takes 5% of a core."""
    while True:
        time.sleep(LOOK_SECONDS)
        with suppress(SQLAlchemyError):
            _wake(queue.queues_with_work())


def _wake(names: Iterable[str] = QUEUES) -> None:
    with suppress(error.DBOSException):
        for name in names:
            DBOS.wake_queue(name)
