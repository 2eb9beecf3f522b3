"""How the queue and the workers are doing."""

import shutil
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy import func, select

from app import __version__
from app.db.database import database_time
from app.db.migrate import known_schemas, schema_of
from app.db.models import Judging
from app.db.models.workers import Worker
from app.domain.errors import SetupError
from app.domain.limits import MIB
from app.domain.permissions import Actor, Permission
from app.domain.wording import say
from app.jobs.queue import BACKGROUND_QUEUE, LIVE_QUEUE, LMS_QUEUE, JobKind
from app.services.core.context import Context
from app.services.workers import heartbeats, requirements

QUEUE_NAMES = {LIVE_QUEUE: "live", BACKGROUND_QUEUE: "background", LMS_QUEUE: "lms"}
# With less, the largest submission might not be stored.
LEAST_FREE_BYTES = 4 * MIB


class JobView(BaseModel):
    kind: JobKind
    submission_id: int | None = Field(description="Set when `kind` is `judge`.", examples=[17])
    running_seconds: float = Field(examples=[0.8])


class WorkerView(BaseModel):
    id: str = Field(examples=["judge2-5f3a9c1e"])
    host: str = Field(examples=["judge2"])
    state: Literal["alive", "lost"]
    version: str
    slots: int = Field(description="How many submissions it judges at once.", examples=[4])
    languages: dict[str, str] = Field(description="Versions by id.", examples=[{"c": "12.2.0"}])
    isolation: list[str] = Field(examples=[["seccomp", "Landlock"]])
    started_at: datetime
    last_heartbeat_at: datetime
    jobs: list[JobView]


class QueueView(BaseModel):
    name: str = Field(description="`live`, `background` or `lms`.", examples=["live"])
    waiting: int = Field(examples=[3])
    running: int = Field(examples=[2])
    oldest_waiting_seconds: float | None = Field(examples=[1.5])


class StatusView(BaseModel):
    version: str
    database: Literal["sqlite", "postgresql"]
    languages: list[str] = Field(description="Those on offer.", examples=[["c", "python"]])
    queues: list[QueueView]
    workers: list[WorkerView]


def get_status(context: Context, actor: Actor) -> StatusView:
    actor.require(Permission.VIEW_STATUS)
    return read_status(context)


def read_status(context: Context) -> StatusView:
    with context.database.read() as session:
        running = context.queue.running(session)
        backlogs = context.queue.backlogs(session)
        judging_ids = [each.job.subject_id for each in running if each.job.kind is JobKind.JUDGE]
        judged = select(Judging.id, Judging.submission_id).where(Judging.id.in_(judging_ids))
        submission_ids = dict(session.execute(judged).all())
        known, offered = heartbeats.known(session), requirements.read(session).languages
        moment = database_time(session)

    def seconds_since(start: datetime) -> float:
        return round(max(0.0, (moment - start).total_seconds()), 3)

    def jobs_of(worker: Worker) -> list[JobView]:
        return [
            JobView(
                kind=each.job.kind,
                submission_id=submission_ids.get(each.job.subject_id)
                if each.job.kind is JobKind.JUDGE
                else None,
                running_seconds=seconds_since(each.since),
            )
            for each in running
            if each.worker_id == worker.id
        ]

    return StatusView(
        version=__version__,
        database="sqlite" if context.database.is_sqlite else "postgresql",
        languages=list(offered),
        queues=[
            QueueView(
                name=QUEUE_NAMES[name],
                waiting=backlog.waiting,
                running=sum(each.job.kind.queue == name for each in running),
                oldest_waiting_seconds=seconds_since(backlog.oldest) if backlog.oldest else None,
            )
            for name, backlog in backlogs.items()
        ],
        workers=[_worker_view(worker, moment, jobs_of(worker)) for worker in known],
    )


def check_ready(context: Context) -> None:
    """Raises unless a submission could be stored now. That takes no worker."""
    database = context.database
    if context.changes.closing:
        raise SetupError("shutting-down", "The judge is shutting down.")
    with database.read() as session:
        if schema_of(session.connection()) != known_schemas()[0]:
            cause = say("Another version of gridjudge has changed the database's schema.")
            raise SetupError("schema-differs", cause)
        read_only = select(func.current_setting("transaction_read_only"))
        if not database.is_sqlite and session.scalar(read_only) == "on":
            raise SetupError("read-only", "The database is read-only.")
    if database.is_sqlite and shutil.disk_usage(database.file.parent).free < LEAST_FREE_BYTES:
        raise SetupError("disk-full", "The judge's disk is full.")


def _worker_view(worker: Worker, moment: datetime, jobs: list[JobView]) -> WorkerView:
    state = "alive" if worker.expires_at > moment else "lost"
    return WorkerView(**vars(worker), state=state, last_heartbeat_at=worker.heartbeat_at, jobs=jobs)
