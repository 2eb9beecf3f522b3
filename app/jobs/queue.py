"""Puts jobs into DBOS's tables, which live in the application's own database."""

import logging
from collections.abc import Callable
from enum import StrEnum

from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, WorkflowSerializationFormat
from sqlalchemy import Engine
from sqlalchemy.orm import Session

APPLICATION = "gridjudge"
# Never change this: DBOS runs a job only under the version that it was queued with.
APPLICATION_VERSION = "1"
# Neither has partitions, which would defeat priority. Background jobs have slots of their own,
# so that a submission never waits for one to end.
LIVE_QUEUE, BACKGROUND_QUEUE = "jobs", "background"
POLL_SECONDS = 0.1


class JobKind(StrEnum):
    """The values are stored in queued jobs, so they must stay as they are."""

    JUDGE = "judge"
    EXPLAIN = "explain"
    STRESS = "stress"
    TIME_CASE = "time-case"
    TRIAL = "trial"
    PREPARE_PROBLEM = "prepare-problem"

    @property
    def queue(self) -> str:
        return LIVE_QUEUE if self in (JobKind.JUDGE, JobKind.TRIAL) else BACKGROUND_QUEUE


class JobQueue:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        logging.getLogger("dbos").setLevel(logging.WARNING)
        DBOS.migrate(engine.url.render_as_string(hide_password=False))
        self._client = DBOSClient(
            system_database_engine=engine,
            serializer=DBOSPortableJSONSerializer(),
            application_name=APPLICATION,
        )
        # Called after a commit. A consumer in this process sets it, to start before its next poll.
        self.wake: Callable[[], None] = lambda: None

    def add(self, session: Session, kind: JobKind, subject_id: int, *, priority: int) -> None:
        """The job exists if and only if the session commits. Lower priorities run first."""
        self._client.enqueue_in_transaction(
            session,
            {
                "workflow_name": kind.value,
                "workflow_id": f"{kind.value}-{subject_id}",
                "queue_name": kind.queue,
                "app_version": APPLICATION_VERSION,
                "priority": priority,
                "serialization_type": WorkflowSerializationFormat.PORTABLE,
            },
            subject_id,
        )

    def set_concurrency(self, live_jobs: int) -> None:
        for queue, slots in ((LIVE_QUEUE, live_jobs), (BACKGROUND_QUEUE, max(1, live_jobs // 2))):
            self._client.register_queue(
                queue, worker_concurrency=slots, polling_interval_sec=POLL_SECONDS
            )

    def prune(self, batch: int = 500) -> int:
        """Forgets finished jobs, whose results are in our own tables. Returns how many."""
        finished = self._client.list_workflows(
            status="SUCCESS", limit=batch, load_input=False, load_output=False
        )
        if finished:
            self._client.delete_workflows([job.workflow_id for job in finished])
        return len(finished)

    def close(self) -> None:
        self._client.destroy()
        self.engine.dispose()
