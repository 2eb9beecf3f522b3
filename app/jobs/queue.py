"""Puts jobs into DBOS's tables, which live in the application's own database."""

import secrets
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from functools import partial

from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, WorkflowSerializationFormat
from sqlalchemy import (
    Engine,
    bindparam,
    column,
    exists,
    func,
    literal,
    select,
    table,
    union_all,
    update,
)
from sqlalchemy.orm import Session

APPLICATION = "gridjudge"
# Never change this: DBOS runs a job only under the version that it was queued with.
APPLICATION_VERSION = "1"
# None has partitions, which would defeat priority. Each has slots of its own, so that a submission
# never waits for a background job to end, and neither waits for an LMS.
QUEUES = LIVE_QUEUE, BACKGROUND_QUEUE, LMS_QUEUE = "jobs", "background", "lms"
# Of a submission whose author has no other unfinished one.
FIRST_PRIORITY = 1
# Behind everything that somebody is waiting for.
LAST_PRIORITY = 1_000_000
# In the workflow id of a job that has paused, before a random part: DBOS runs each id only once.
AGAIN = "."
WAITING, RUNNING = "ENQUEUED", "PENDING"
ENDED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]


class JobKind(StrEnum):
    """The values are stored in queued jobs, so they must stay as they are."""

    JUDGE = "judge"
    EXPLAIN = "explain"
    STRESS = "stress"
    TIME_CASE = "time-case"
    TRIAL = "trial"
    PREPARE_PROBLEM = "prepare-problem"
    PERSONAL_MAPS = "personal-maps"
    LEARN_INPUTS = "learn-inputs"
    GROUP = "group"
    IMPORT_BANK = "import-bank"
    RETURN_GRADES = "return-grades"

    @property
    def queue(self) -> str:
        if self is JobKind.RETURN_GRADES:
            return LMS_QUEUE
        return LIVE_QUEUE if self in (JobKind.JUDGE, JobKind.TRIAL) else BACKGROUND_QUEUE


@dataclass(frozen=True)
class Job:
    kind: JobKind
    # The id of its row, in the table of its kind.
    subject_id: int

    def __str__(self) -> str:
        """Its first workflow id."""
        return f"{self.kind.value}-{self.subject_id}"


@dataclass(frozen=True)
class RunningJob:
    job: Job
    worker_id: str
    since: datetime
    workflow_id: str


@dataclass(frozen=True)
class Backlog:
    waiting: int = 0
    oldest: datetime | None = None


class JobQueue:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        DBOS.migrate(engine.url.render_as_string(hide_password=False))
        self._client = DBOSClient(
            system_database_engine=engine,
            serializer=DBOSPortableJSONSerializer(),
            application_name=APPLICATION,
            # A request must fail when the database is away, not wait for it.
            retry_connection_errors=False,
        )
        # The client lists jobs only one by one, in full, and not in a session of ours.
        self._table = table(
            "workflow_status",
            *map(column, ("workflow_uuid", "name", "status", "queue_name", "executor_id")),
            *map(column, ("priority", "created_at", "started_at_epoch_ms")),
            schema=None if engine.dialect.name == "sqlite" else "dbos",
        )
        self._jobs = self._table.c
        self._waiting = union_all(
            *(
                select(literal(name)).where(
                    exists().where(self._jobs.queue_name == name, self._jobs.status == WAITING)
                )
                for name in QUEUES
            )
        )
        self._live_waits = (self._jobs.queue_name == LIVE_QUEUE) & (self._jobs.status == WAITING)
        self._any_ahead = select(
            exists().where(self._live_waits, self._jobs.priority < bindparam("priority"))
        )
        # Gets queues' names after a commit. A consumer in this process sets it, to start at once.
        self.wake: Callable[[Iterable[str]], None] = lambda _: None
        self._wakers = {name: partial(self._wake_one, name) for name in QUEUES}

    def waker_for(self, kind: JobKind) -> Callable[[], None]:
        """Wakes only its queue, for each polls the database. The same object each time."""
        return self._wakers[kind.queue]

    def _wake_one(self, name: str) -> None:
        self.wake([name])

    def add(self, session: Session, kind: JobKind, subject_id: int, *, priority: int) -> None:
        """The job exists if and only if the session commits. Lower priorities run first."""
        job = Job(kind, subject_id)
        self._enqueue(session, job, str(job), priority)

    def add_again(self, session: Session, job: Job, *, priority: int) -> None:
        """For one that is running, and pauses. It comes last among those of that priority."""
        self._enqueue(session, job, f"{job}{AGAIN}{secrets.token_hex(8)}", priority)

    def _enqueue(self, session: Session, job: Job, workflow_id: str, priority: int) -> None:
        self._client.enqueue_in_transaction(
            session,
            {
                "workflow_name": job.kind.value,
                "workflow_id": workflow_id,
                "queue_name": job.kind.queue,
                "app_version": APPLICATION_VERSION,
                "priority": priority,
                "serialization_type": WorkflowSerializationFormat.PORTABLE,
            },
            job.subject_id,
        )

    def queues_with_work(self) -> set[str]:
        with self.engine.connect() as connection:
            return set(connection.scalars(self._waiting))

    def waits_ahead_of(self, priority: int) -> bool:
        """Whether a live job waits that would run before one of this priority."""
        with self.engine.connect() as connection:
            return bool(connection.scalar(self._any_ahead, {"priority": priority}))

    def promote_longest_paused(self, after_seconds: float) -> None:
        """Gives the first priority to one job, so that new ones cannot starve it. No rejudge."""
        jobs = self._jobs
        paused = select(jobs.workflow_uuid).where(
            self._live_waits,
            jobs.workflow_uuid.contains(AGAIN),
            jobs.priority.between(FIRST_PRIORITY + 1, LAST_PRIORITY - 1),
            jobs.created_at <= int(1000 * (time.time() - after_seconds)),
        )
        with self.engine.begin() as connection:
            if name := connection.scalar(paused.order_by(jobs.created_at).limit(1)):
                chosen = update(self._table).where(jobs.workflow_uuid == name)
                connection.execute(chosen.values(priority=FIRST_PRIORITY))

    def unfinished(self, session: Session) -> set[Job]:
        jobs = self._jobs
        query = select(jobs.workflow_uuid).where(jobs.status.in_([WAITING, RUNNING]))
        return set(map(_job_named, session.scalars(query)))

    def running(self, session: Session) -> list[RunningJob]:
        jobs = self._jobs
        since = func.coalesce(jobs.started_at_epoch_ms, jobs.created_at)
        query = select(jobs.workflow_uuid, jobs.executor_id, since).where(jobs.status == RUNNING)
        return [
            RunningJob(_job_named(name), worker_id, _moment(started), name)
            for name, worker_id, started in session.execute(query.order_by(since))
        ]

    def backlogs(self, session: Session) -> dict[str, Backlog]:
        """By the queue's name."""
        jobs = self._jobs
        query = select(jobs.queue_name, func.count(), func.min(jobs.created_at))
        rows = session.execute(query.where(jobs.status == WAITING).group_by(jobs.queue_name))
        found = {name: Backlog(count, _moment(oldest)) for name, count, oldest in rows}
        return {name: found.get(name, Backlog()) for name in QUEUES}

    def put_back(self, running: Iterable[RunningJob]) -> None:
        """Running jobs wait again, in their old place."""
        self._client.resume_workflows([each.workflow_id for each in running])

    def forget(self, jobs: Iterable[Job]) -> None:
        """Frees their ids, so that they can be added again."""
        self._client.delete_workflows(list(map(str, jobs)))

    def prune(self, batch: int = 500) -> int:
        """Forgets jobs that have ended, whose results are in our own tables. Returns how many."""
        ended = self._client.list_workflows(
            status=ENDED, limit=batch, load_input=False, load_output=False
        )
        if ended:
            self._client.delete_workflows([job.workflow_id for job in ended])
        return len(ended)

    def close(self) -> None:
        self._client.destroy()
        self.engine.dispose()


def _job_named(workflow_id: str) -> Job:
    kind, _, subject_id = workflow_id.partition(AGAIN)[0].rpartition("-")
    return Job(JobKind(kind), int(subject_id))


def _moment(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(milliseconds / 1000, UTC)
