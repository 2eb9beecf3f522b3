"""What each LMS has been told of the grades, and the work of telling it the rest."""

from datetime import datetime

from sqlalchemy import ForeignKey, ForeignKeyConstraint, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from app.db.base import ID, Base, PrimaryKey
from app.db.models.jobs import JobRow
from app.domain.wording import Wording


class GradeCheck(Base):
    """A reason to compare an LMS course's grades with ours.

    Verdicts add these, so the table has no foreign key that could make one wait or fail.
    """

    __tablename__ = "lti_grade_checks"

    id: Mapped[PrimaryKey]
    context_id: Mapped[int] = mapped_column(ID, index=True)
    # Null for every student.
    user_id: Mapped[int | None] = mapped_column(ID)
    # Null for a change, which is due at once. Only a round of sending sets a time.
    due_at: Mapped[datetime | None] = mapped_column(index=True)


class GradeFeed(Base):
    """How sending to one LMS course is going."""

    __tablename__ = "lti_grade_feeds"

    context_id: Mapped[int] = mapped_column(
        ForeignKey("lti_contexts.id", ondelete="CASCADE"), primary_key=True
    )
    served_at: Mapped[datetime]
    # When all grades are compared without a known reason. Null once the course is over.
    sweep_at: Mapped[datetime | None]
    # From a Retry-After header. It holds for the whole platform.
    paused_until: Mapped[datetime | None]
    # Rounds in a row that were broken off, and why the last was.
    failures: Mapped[int] = mapped_column(default=0)
    error: Mapped[Wording | None]


class GradeRound(JobRow):
    """The job that sends one LMS course what is due."""

    __tablename__ = "lti_grade_rounds"

    context_id: Mapped[int] = mapped_column(ID)
    # Null once it is finished, so a platform has one round at a time.
    busy_platform_id: Mapped[int | None] = mapped_column(ID, unique=True)

    def finish(self) -> None:
        super().finish()
        self.busy_platform_id = None


class AddedColumn(Base):
    """A line item that the judge adds for an assignment whose links have none."""

    __tablename__ = "lti_added_columns"

    context_id: Mapped[int] = mapped_column(
        ForeignKey("lti_contexts.id", ondelete="CASCADE"), primary_key=True
    )
    assignment_id: Mapped[int] = mapped_column(
        ForeignKey("assignments.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    # Null while adding it fails.
    url: Mapped[str | None]
    failures: Mapped[int] = mapped_column(default=0)
    error: Mapped[Wording | None]
    retry_at: Mapped[datetime | None]


class SentScore(Base):
    """One cell of an LMS's gradebook. Null points clear it."""

    __tablename__ = "lti_sent_scores"
    __table_args__ = (
        UniqueConstraint("context_id", "column_url", "subject"),
        ForeignKeyConstraint(
            ["context_id", "user_id"],
            ["lti_members.context_id", "lti_members.user_id"],
            ondelete="CASCADE",
        ),
        Index(None, "context_id", "user_id"),
    )

    id: Mapped[PrimaryKey]
    context_id: Mapped[int] = mapped_column(ID)
    user_id: Mapped[int] = mapped_column(ID)
    column_url: Mapped[str]
    subject: Mapped[str]

    # The latest request. It is stored before it is made, and its timestamp only rises.
    points: Mapped[float | None]
    maximum: Mapped[float | None]
    timestamp: Mapped[datetime]
    unanswered: Mapped[bool] = mapped_column(default=False)
    # Whether an unanswered request with another score may still land.
    in_doubt: Mapped[bool] = mapped_column(default=False)
    # When to make it again. Null once there is no need.
    retry_at: Mapped[datetime | None]
    failures: Mapped[int] = mapped_column(default=0)
    error: Mapped[Wording | None]
    error_status: Mapped[int | None]

    # The latest that the LMS accepted.
    told_points: Mapped[float | None]
    told_maximum: Mapped[float | None]
    told_submitted_at: Mapped[datetime | None]
    told_at: Mapped[datetime | None]
