"""The columns that every job's table has. services/core/jobs.py has their life cycle."""

from datetime import datetime

from sqlalchemy import ColumnElement
from sqlalchemy.orm import Mapped, mapped_column

from app.db.base import Base, CreatedAt, PrimaryKey, now


class JobRow(Base):
    __abstract__ = True

    id: Mapped[PrimaryKey] = mapped_column(sort_order=-1)
    # How often a worker has begun it.
    attempts: Mapped[int] = mapped_column(default=0)
    created_at: Mapped[CreatedAt]
    finished_at: Mapped[datetime | None] = mapped_column(index=True)

    @classmethod
    def is_unfinished(cls) -> ColumnElement[bool]:
        return cls.finished_at.is_(None)

    def is_on_attempt(self, number: int) -> bool:
        return self.finished_at is None and self.attempts == number

    def begin(self) -> None:
        self.attempts += 1

    def take_back(self) -> None:
        """Called when its worker is gone, and it waits again."""

    def finish(self) -> None:
        self.finished_at = now()
