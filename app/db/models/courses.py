"""Courses, their members, and the members' sections."""

from datetime import datetime

from sqlalchemy import JSON, ForeignKey, Index, false, text, true
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.db.base import Base, CreatedAt, PrimaryKey
from app.db.models.accounts import User
from app.domain.permissions import CourseRole


class Course(Base):
    """One term of a course."""

    __tablename__ = "courses"

    id: Mapped[PrimaryKey]
    slug: Mapped[str] = mapped_column(unique=True)
    title: Mapped[str]
    # Null for the installation's.
    time_zone: Mapped[str | None]
    # Each student's budget.
    late_days: Mapped[int] = mapped_column(default=0, server_default=text("0"))
    # How many assignments of each category are left out of a student's total.
    drop_lowest: Mapped[dict[str, int]] = mapped_column(JSON, default=dict)
    copied_from_id: Mapped[int | None] = mapped_column(ForeignKey("courses.id"))
    created_at: Mapped[CreatedAt]
    archived_at: Mapped[datetime | None]
    # False for one that came from an LMS, until an administrator vouches for its instructors.
    approved: Mapped[bool] = mapped_column(default=True, server_default=true())


class Membership(Base):
    __tablename__ = "memberships"

    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True, index=True)
    role: Mapped[CourseRole]
    # An assistant's sections. With none, all.
    limited_to: Mapped[list[str]] = mapped_column(JSON, default=list)
    # The row stays, so that taking the member back restores their grades.
    removed_at: Mapped[datetime | None]
    anonymised: Mapped[bool] = mapped_column(default=False, server_default=false())
    # By the keys of domain/lms_ids.py.
    lms_ids: Mapped[dict[str, str] | None] = mapped_column(JSON(none_as_null=True))

    course: Mapped[Course] = relationship()
    user: Mapped[User] = relationship()


class SectionStay(Base):
    """A time that a student spent in a section. domain/seats.py reads their history from these."""

    __tablename__ = "section_stays"
    __table_args__ = (Index(None, "course_id", "section"),)

    id: Mapped[PrimaryKey]
    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"))
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    section: Mapped[str]
    # Null for a student's first sections, which hold from the start of the course.
    joined_at: Mapped[datetime | None]
    left_at: Mapped[datetime | None]
