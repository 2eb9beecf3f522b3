"""Announcements, students' questions, and the marks by which open pages learn of them."""

from datetime import datetime

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.db.base import Base, CreatedAt, PrimaryKey
from app.db.models.accounts import User
from app.db.models.problems import Problem


class Announcement(Base):
    __tablename__ = "announcements"

    id: Mapped[PrimaryKey]
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), index=True)
    problem_id: Mapped[int | None] = mapped_column(ForeignKey("problems.id"))
    author_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    # What it answers, in the staff's words. Empty if nobody asked.
    question: Mapped[str]
    text: Mapped[str]
    created_at: Mapped[CreatedAt]
    corrected_at: Mapped[datetime | None]
    # The row stays, to tell those who have read it.
    withdrawn_at: Mapped[datetime | None]

    problem: Mapped[Problem | None] = relationship()
    author: Mapped[User] = relationship()


class Question(Base):
    __tablename__ = "questions"
    __table_args__ = (Index(None, "assignment_id", "user_id"),)

    id: Mapped[PrimaryKey]
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"))
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    problem_id: Mapped[int | None] = mapped_column(ForeignKey("problems.id"))
    text: Mapped[str]
    created_at: Mapped[CreatedAt]
    answer: Mapped[str | None]
    answered_by_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    answered_at: Mapped[datetime | None]
    # If the answer went to everybody. `answer` then follows its text.
    announcement_id: Mapped[int | None] = mapped_column(ForeignKey("announcements.id"))

    problem: Mapped[Problem | None] = relationship()
    user: Mapped[User] = relationship(foreign_keys=user_id)
    answered_by: Mapped[User | None] = relationship(foreign_keys=answered_by_id)


class NewsMark(Base):
    """Gets a new random mark whenever its topic changes. See services/core/news_marks.py."""

    __tablename__ = "news_marks"

    topic: Mapped[str] = mapped_column(primary_key=True)
    mark: Mapped[str]
    changed_at: Mapped[datetime]
