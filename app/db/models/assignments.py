"""Assignments, and what each student is given."""

from datetime import datetime

from sqlalchemy import (
    JSON,
    ForeignKey,
    Index,
    Text,
    false,
    literal_column,
    true,
)
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.db.base import Base, CreatedAt, PrimaryKey
from app.db.models.accounts import User
from app.db.models.courses import Course
from app.db.models.problems import Case, Problem, Revision
from app.db.models.submissions import Judging, Submission
from app.domain.deadlines import Window
from app.domain.seats import Schedule

NO_TEXT = literal_column("''", Text)
OWNED = "all, delete-orphan"


class Assignment(Base):
    """It holds no scores: they are worked out from the submissions whenever they are read."""

    __tablename__ = "assignments"
    __table_args__ = (Index(None, "course_id", "slug", unique=True),)

    id: Mapped[PrimaryKey]
    # Never null. SQLite can add a foreign key to a filled table only as a nullable column.
    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"), nullable=True)
    slug: Mapped[str]
    title: Mapped[str]
    opens_at: Mapped[datetime]
    due_at: Mapped[datetime]
    closes_at: Mapped[datetime]
    late_penalty_percent_per_day: Mapped[float]
    accepts_source: Mapped[bool]
    accepts_answers: Mapped[bool]
    explanations: Mapped[bool]
    hide_problems: Mapped[bool]
    personal_maps: Mapped[bool]
    reveal_failed_case: Mapped[bool] = mapped_column(default=False, server_default=false())
    # Markdown.
    text: Mapped[str] = mapped_column(default="", server_default=NO_TEXT)
    partial_credit: Mapped[bool] = mapped_column(default=True, server_default=true())
    # What it is worth in the course's total. Null for its points.
    weight: Mapped[float | None]
    category: Mapped[str] = mapped_column(default="", server_default=NO_TEXT)
    # Those that count. With none, all. Never null: the migration fills it.
    languages: Mapped[list[str]] = mapped_column(JSON, default=list, nullable=True)
    uses_late_days: Mapped[bool] = mapped_column(default=True, server_default=true())
    # Whether a late day follows the course's clock, or has 24 hours.
    calendar_days: Mapped[bool] = mapped_column(default=True, server_default=false())
    # Whether students see manual points and comments.
    feedback_released: Mapped[bool] = mapped_column(default=False, server_default=false())
    created_at: Mapped[CreatedAt]

    course: Mapped[Course] = relationship(lazy="joined", innerjoin=True)
    problems: Mapped[list["AssignmentProblem"]] = relationship(
        order_by="AssignmentProblem.position", cascade=OWNED
    )
    # With none, it is for every student.
    sections: Mapped[list["AssignmentSection"]] = relationship(
        order_by="AssignmentSection.section", cascade=OWNED
    )
    section_deadlines: Mapped[list["SectionDeadline"]] = relationship(
        order_by="SectionDeadline.section", cascade=OWNED
    )
    extensions: Mapped[list["Extension"]] = relationship(cascade=OWNED)
    revealed_cases: Mapped[list["RevealedCase"]] = relationship(cascade=OWNED)

    @property
    def window(self) -> Window:
        return Window(self.opens_at, self.due_at, self.closes_at)

    @property
    def schedule(self) -> Schedule:
        own_windows = {
            each.section: Window(self.opens_at, each.due_at, each.closes_at)
            for each in self.section_deadlines
        }
        audience = frozenset(each.section for each in self.sections)
        return Schedule(self.window, audience, own_windows, self.created_at)


class AssignmentProblem(Base):
    __tablename__ = "assignment_problems"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    problem_id: Mapped[int] = mapped_column(ForeignKey("problems.id"), primary_key=True, index=True)
    position: Mapped[int]
    # For a score of 100, and the most that a grader can add.
    points: Mapped[float] = mapped_column(default=100, server_default="100")
    manual_points: Mapped[float] = mapped_column(default=0, server_default="0")

    problem: Mapped[Problem] = relationship(lazy="joined", innerjoin=True)


class AssignmentSection(Base):
    __tablename__ = "assignment_sections"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    section: Mapped[str] = mapped_column(primary_key=True)


class SectionDeadline(Base):
    __tablename__ = "section_deadlines"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    section: Mapped[str] = mapped_column(primary_key=True)
    due_at: Mapped[datetime]
    closes_at: Mapped[datetime]
    # If false, its late period is kept as long as the assignment's.
    own_closing: Mapped[bool]


class Extension(Base):
    __tablename__ = "extensions"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    due_at: Mapped[datetime]
    closes_at: Mapped[datetime]
    reason: Mapped[str]

    user: Mapped[User] = relationship()


class RevealedCase(Base):
    """The hidden case that an assignment has shown to a student, so that it shows no second one."""

    __tablename__ = "revealed_cases"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    problem_id: Mapped[int] = mapped_column(ForeignKey("problems.id"), primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"))
    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id"), index=True)

    case: Mapped[Case] = relationship()


class PersonalCase(Base):
    """One of a student's own open cases. It belongs to no revision."""

    __tablename__ = "personal_cases"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    problem_id: Mapped[int] = mapped_column(ForeignKey("problems.id"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id"), index=True)

    case: Mapped[Case] = relationship(lazy="joined", innerjoin=True)


class Rejudge(Base):
    """A request to judge all of a problem's submissions again."""

    __tablename__ = "rejudges"

    id: Mapped[PrimaryKey]
    revision_id: Mapped[int] = mapped_column(ForeignKey("revisions.id"), index=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    submission_count: Mapped[int]
    created_at: Mapped[CreatedAt]

    revision: Mapped[Revision] = relationship()
    user: Mapped[User] = relationship()


class RejudgedSubmission(Base):
    __tablename__ = "rejudged_submissions"

    rejudge_id: Mapped[int] = mapped_column(ForeignKey("rejudges.id"), primary_key=True)
    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), primary_key=True)
    before_id: Mapped[int] = mapped_column(ForeignKey("judgings.id"))
    after_id: Mapped[int] = mapped_column(ForeignKey("judgings.id"))

    submission: Mapped[Submission] = relationship()
    before: Mapped[Judging] = relationship(foreign_keys=before_id)
    after: Mapped[Judging] = relationship(foreign_keys=after_id)


# Each holds all that a gradebook reads: this one by time, and the next by score.
Index(
    "ix_submissions_attempts",
    Submission.problem_id,
    Submission.user_id,
    Submission.kind,
    Submission.created_at,
    Submission.score,
    Submission.verdict,
)
Index(
    "ix_submissions_gradebook",
    Submission.problem_id,
    Submission.user_id,
    Submission.score,
    Submission.created_at,
    Submission.kind,
    Submission.verdict,
)
# With a literal, because a query uses a partial index only if it repeats its condition.
IS_JUDGE_ERROR = Submission.verdict == literal_column("'JE'")
Index(
    "ix_submissions_judge_errors",
    Submission.problem_id,
    Submission.user_id,
    Submission.created_at,
    sqlite_where=IS_JUDGE_ERROR,
    postgresql_where=IS_JUDGE_ERROR,
)
