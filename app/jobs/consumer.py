"""Runs queued jobs in this process. DBOS allows one consumer a process."""

import logging
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress

from dbos import DBOS, DBOSPortableJSONSerializer, WorkflowSerializationFormat, error

from app.jobs.queue import (
    APPLICATION,
    APPLICATION_VERSION,
    BACKGROUND_QUEUE,
    LIVE_QUEUE,
    JobKind,
    JobQueue,
)

PRUNE_SECONDS = 300
# DBOS counts a job as running for a moment after its handler has returned.
SLOT_FREE_SECONDS = 0.015

# After a crash, a handler runs again with the same id, so it must be idempotent.
Handler = Callable[[int], None]

log = logging.getLogger(__name__)


class Consumer:
    def __init__(
        self,
        queue: JobQueue,
        handlers: Mapping[JobKind, Handler],
        *,
        jobs_at_once: int,
        executor_id: str,
    ) -> None:
        """Starts at once, and first takes up what the same executor left unfinished."""
        self._queue = queue
        self._stopping = threading.Event()
        self._idle = threading.Condition()
        self._running = 0
        queue.set_concurrency(jobs_at_once)
        DBOS(
            config={
                "name": APPLICATION,
                "application_version": APPLICATION_VERSION,
                "executor_id": executor_id,
                "system_database_url": queue.engine.url.render_as_string(hide_password=False),
                "system_database_engine": queue.engine,
                "serializer": DBOSPortableJSONSerializer(),
                "log_level": "WARNING",
            }
        )
        for kind, handler in handlers.items():
            self._register(kind, handler)
        DBOS.launch()
        queue.wake = _wake
        threading.Thread(target=self._prune_regularly, name="prune-jobs", daemon=True).start()

    def stop(self, patience_seconds: float) -> bool:
        """Starts no more jobs. False if live ones still run. The next start takes up the rest."""
        with self._idle:
            self._stopping.set()
            return self._idle.wait_for(lambda: self._running == 0, patience_seconds)

    def _register(self, kind: JobKind, handler: Handler) -> None:
        @DBOS.step(name=f"{kind.value}-step")
        def step(subject_id: int) -> None:
            self._run(handler, subject_id, waited_for=kind.queue == LIVE_QUEUE)

        # The handlers count their own attempts, so that the last one can end in a visible JE.
        @DBOS.workflow(
            name=kind.value,
            max_recovery_attempts=None,
            serialization_type=WorkflowSerializationFormat.PORTABLE,
        )
        def workflow(subject_id: int) -> None:
            step(subject_id)
            timer = threading.Timer(SLOT_FREE_SECONDS, _wake)
            timer.daemon = True
            timer.start()

    def _run(self, handler: Handler, subject_id: int, *, waited_for: bool) -> None:
        with self._idle:
            # Returning would mark the job as done. Left pending, it is recovered at the next start.
            self._idle.wait_for(lambda: not self._stopping.is_set())
            self._running += waited_for
        try:
            handler(subject_id)
        finally:
            with self._idle:
                self._running -= waited_for
                self._idle.notify_all()

    def _prune_regularly(self) -> None:
        # First at the start, or a judge that is restarted often would never prune.
        while not self._stopping.is_set():
            try:
                while self._queue.prune():
                    pass
            except Exception:
                log.exception("Finished jobs could not be pruned.")
            self._stopping.wait(PRUNE_SECONDS)


def _wake() -> None:
    with suppress(error.DBOSException):
        DBOS.wake_queue(LIVE_QUEUE)
        DBOS.wake_queue(BACKGROUND_QUEUE)
