"""What people add to computed scores: overrides, points, comments, regrades and frozen copies."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.db.base import Base, CreatedAt, PrimaryKey
from app.db.models.accounts import User
from app.db.models.assignments import Assignment
from app.db.models.problems import Problem


class Mark(Base):
    """A grader's decisions on one student's problem. It stays if the problem is taken off."""

    __tablename__ = "marks"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    problem_id: Mapped[int] = mapped_column(ForeignKey("problems.id"), primary_key=True)
    override: Mapped[float | None]
    excused: Mapped[bool] = mapped_column(default=False)
    # For the override or the excusal.
    reason: Mapped[str] = mapped_column(default="")
    manual_points: Mapped[float | None]
    # The one that the grader has read.
    graded_submission_id: Mapped[int | None] = mapped_column(ForeignKey("submissions.id"))


class Excusal(Base):
    """Leaves a whole assignment out of a student's total, problems that are added later too."""

    __tablename__ = "excusals"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    reason: Mapped[str]


class Comment(Base):
    __tablename__ = "comments"

    id: Mapped[PrimaryKey]
    # Whose staff wrote it, and whose switch releases it.
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"))
    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), index=True)
    author_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    # Both null for a comment on the whole submission.
    file: Mapped[str | None]
    line: Mapped[int | None]
    text: Mapped[str]
    created_at: Mapped[CreatedAt]

    assignment: Mapped[Assignment] = relationship()
    author: Mapped[User] = relationship()


class RegradeRequest(Base):
    __tablename__ = "regrade_requests"

    id: Mapped[PrimaryKey]
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), index=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    problem_id: Mapped[int] = mapped_column(ForeignKey("problems.id"))
    text: Mapped[str]
    created_at: Mapped[CreatedAt]
    answer: Mapped[str | None]
    answered_by_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    answered_at: Mapped[datetime | None]

    assignment: Mapped[Assignment] = relationship()
    problem: Mapped[Problem] = relationship()
    user: Mapped[User] = relationship(foreign_keys=user_id)
    answered_by: Mapped[User | None] = relationship(foreign_keys=answered_by_id)


class Snapshot(Base):
    """A frozen copy of a course's gradebook."""

    __tablename__ = "snapshots"

    id: Mapped[PrimaryKey]
    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"), index=True)
    label: Mapped[str]
    # The assignments' slugs, in the order of the columns.
    assignments: Mapped[list[str]] = mapped_column(JSON)
    # Each one's title and maximum, by slug. Null in a copy from before there were files for an LMS.
    lms_columns: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    author_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[CreatedAt]

    author: Mapped[User | None] = relationship()


class SnapshotRow(Base):
    __tablename__ = "snapshot_rows"

    snapshot_id: Mapped[int] = mapped_column(ForeignKey("snapshots.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    # A gradebook's row without the student's names, so that anonymising needs no rewrite.
    grades: Mapped[dict[str, Any]] = mapped_column(JSON)

    user: Mapped[User] = relationship()
