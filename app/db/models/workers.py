"""The processes that judge."""

from datetime import datetime

from sqlalchemy import JSON, String
from sqlalchemy.orm import Mapped, mapped_column

from app.db.base import Base


class Worker(Base):
    """One run of one process. Its times are by the database's clock."""

    __tablename__ = "workers"

    # Also its executor id in the queue.
    id: Mapped[str] = mapped_column(String(100), primary_key=True)
    host: Mapped[str]
    version: Mapped[str]
    slots: Mapped[int]
    # Each working language's version, by its id.
    languages: Mapped[dict[str, str]] = mapped_column(JSON)
    isolation: Mapped[list[str]] = mapped_column(JSON)
    grid_problems: Mapped[list[str]] = mapped_column(JSON)
    started_at: Mapped[datetime]
    heartbeat_at: Mapped[datetime]
    # From then on it counts as lost, unless another heartbeat comes.
    expires_at: Mapped[datetime]
