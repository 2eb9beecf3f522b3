"""Wrong programs that fail alike, and the hints that instructors have written for them."""

from typing import Any

from sqlalchemy import JSON, ForeignKey, Index, String
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.db.base import ID, Base, BlobHash, PrimaryKey
from app.db.models.background import BackgroundJob
from app.db.models.problems import Revision
from app.db.models.submissions import Submission


class GroupedProblem(Base):
    """A problem whose groups an instructor has asked for. Its lock guards the making of groups."""

    __tablename__ = "grouped_problems"

    problem_id: Mapped[int] = mapped_column(ForeignKey("problems.id"), primary_key=True)
    # Null until the first job has made them. Then they never change.
    common_inputs: Mapped[dict[str, Any] | None] = mapped_column(
        JSON(none_as_null=True), deferred=True
    )


class MistakeGroup(Base):
    __tablename__ = "mistake_groups"
    __table_args__ = (Index(None, "problem_id", "signature"), {"sqlite_autoincrement": True})

    id: Mapped[PrimaryKey]
    problem_id: Mapped[int] = mapped_column(ForeignKey("problems.id"))
    # Of the outcomes on the common inputs. Groups that share it differ in their patterns.
    signature: Mapped[str] = mapped_column(String(64))
    pattern: Mapped[dict[str, Any]] = mapped_column(JSON, deferred=True)
    # The input model that the pattern was made with, which may be gone.
    model_id: Mapped[int | None] = mapped_column(ID)
    # Its first program, and that program's counterexample.
    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"))
    input_sha256: Mapped[BlobHash] = mapped_column(index=True)
    counterexample: Mapped[dict[str, Any]] = mapped_column(JSON, deferred=True)
    hint: Mapped[str | None]

    submission: Mapped[Submission] = relationship()


class Grouping(BackgroundJob):
    """Finds one program's group, which outlasts a rejudge. Trying again replaces the row."""

    __tablename__ = "groupings"
    __table_args__ = ({"sqlite_autoincrement": True},)

    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), unique=True)
    # True if a student may wait for it, so that it was queued ahead of others.
    is_awaited: Mapped[bool] = mapped_column(default=False)
    model_id: Mapped[int | None] = mapped_column(ID)
    signature: Mapped[str | None] = mapped_column(String(64))
    # The newest group of that signature that it has been compared with, or 0. Null before that.
    compared_up_to: Mapped[int | None] = mapped_column(ID)
    group_id: Mapped[int | None] = mapped_column(ForeignKey("mistake_groups.id"), index=True)

    submission: Mapped[Submission] = relationship()
    revision: Mapped[Revision] = relationship()
