"""Runs of a program on its author's own input.

Their data is kept in these rows, not as blobs, so that deleting an old trial leaves nothing.
"""

from typing import Any

from sqlalchemy import JSON, ForeignKey, LargeBinary
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.db.base import Base
from app.db.models.accounts import User
from app.db.models.jobs import JobRow
from app.db.models.problems import Revision
from app.domain.verdicts import Verdict
from app.domain.wording import Wording


class TrialRun(JobRow):
    __tablename__ = "trials"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    # The revision whose limits apply.
    revision_id: Mapped[int] = mapped_column(ForeignKey("revisions.id"), index=True)
    language: Mapped[str]
    entry_point: Mapped[str | None]
    input: Mapped[bytes] = mapped_column(LargeBinary, deferred=True)
    # Null if the program ended normally: its output is never checked.
    failure: Mapped[Verdict | None]
    message: Mapped[Wording | None]
    compile_output: Mapped[str] = mapped_column(default="")
    stdout: Mapped[str] = mapped_column(default="")
    stderr: Mapped[str] = mapped_column(default="")
    time_ms: Mapped[int | None]
    memory_kb: Mapped[int | None]
    exit_code: Mapped[int | None]
    signal: Mapped[int | None]
    hints: Mapped[list[dict[str, Any]]] = mapped_column(JSON, default=list)

    user: Mapped[User] = relationship()
    revision: Mapped[Revision] = relationship()
    files: Mapped[list["TrialFile"]] = relationship(order_by="TrialFile.position")


class TrialFile(Base):
    __tablename__ = "trial_files"

    trial_id: Mapped[int] = mapped_column(ForeignKey("trials.id"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    data: Mapped[bytes] = mapped_column(LargeBinary)
