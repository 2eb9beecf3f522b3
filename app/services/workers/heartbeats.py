"""Which workers are alive, by their heartbeats."""

import socket
from collections.abc import Iterable
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app import __version__
from app.db.database import Database, database_time
from app.db.models.workers import Worker
from app.services.core.context import Context

# So long the status still shows one that was lost.
REMEMBERED = timedelta(hours=1)


def beat(context: Context, worker_id: str) -> None:
    """Also signs in a worker that is new, or that was gone for so long that it is forgotten."""
    machine, settings = context.machine, context.settings
    with context.database.write() as session:
        moment = database_time(session)
        worker = session.get(Worker, worker_id) or Worker(
            id=worker_id,
            host=socket.gethostname(),
            version=__version__,
            slots=settings.workers,
            languages=machine.versions,
            isolation=machine.host.isolation.layers if machine.host else [],
            grid_problems=sorted(context.grid_problems),
            started_at=moment,
        )
        worker.heartbeat_at = moment
        worker.expires_at = moment + timedelta(seconds=settings.heartbeat_timeout_seconds)
        session.add(worker)


def update_languages(context: Context, worker_id: str) -> None:
    with context.database.write() as session:
        if worker := session.get(Worker, worker_id):
            worker.languages = context.machine.versions


def sign_out(database: Database, worker_ids: Iterable[str]) -> None:
    """For processes that are known to have ended. Their jobs are then recovered without a wait."""
    with database.write() as session:
        session.execute(delete(Worker).where(Worker.id.in_(list(worker_ids))))


def known(session: Session) -> list[Worker]:
    """Oldest first."""
    return list(session.scalars(select(Worker).order_by(Worker.started_at, Worker.id)))


def alive(session: Session) -> list[Worker]:
    moment = database_time(session)
    return [worker for worker in known(session) if worker.expires_at > moment]


def any_alive(database: Database) -> bool:
    with database.read() as session:
        return bool(alive(session))


def forget_lost(database: Database) -> None:
    with database.write() as session:
        long_ago = database_time(session) - REMEMBERED
        # One that froze during a heartbeat still holds its row's lock.
        lost = select(Worker.id).where(Worker.expires_at < long_ago)
        session.execute(delete(Worker).where(Worker.id.in_(lost.with_for_update(skip_locked=True))))
