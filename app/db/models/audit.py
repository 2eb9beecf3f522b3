"""The audit trail."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.db.base import Base, PrimaryKey, now
from app.db.models.accounts import User
from app.db.models.courses import Course


class AuditEntry(Base):
    """Triggers refuse deleting or changing one. Anonymising may change `user_id` and `reason`."""

    __tablename__ = "audit_entries"

    id: Mapped[PrimaryKey]
    at: Mapped[datetime] = mapped_column(default=now)
    # Null for a command that was run on the data folder, or for an `agent`.
    actor_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    # The name of an actor that is no account, such as an LMS.
    agent: Mapped[str | None]
    action: Mapped[str]
    course_id: Mapped[int | None] = mapped_column(ForeignKey("courses.id"), index=True)
    # Whose grade or access it is about.
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"), index=True)
    # Slugs, not keys: the entry outlives what it names.
    assignment: Mapped[str | None]
    problem: Mapped[str | None]
    before: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    after: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    reason: Mapped[str] = mapped_column(default="")

    actor: Mapped[User | None] = relationship(foreign_keys=actor_id, lazy="joined")
    user: Mapped[User | None] = relationship(foreign_keys=user_id, lazy="joined")
    course: Mapped[Course | None] = relationship(lazy="joined")
