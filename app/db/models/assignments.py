"""Assignments, and what each student is given."""

from datetime import datetime

from sqlalchemy import (
    JSON,
    ColumnElement,
    ForeignKey,
    Index,
    Text,
    false,
    literal_column,
    select,
    true,
)
from sqlalchemy.ext.hybrid import hybrid_property
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.db.base import Base, CreatedAt, PrimaryKey
from app.db.models.accounts import User
from app.db.models.courses import Course
from app.db.models.problems import Case, Problem, Revision
from app.db.models.submissions import Judging, Submission
from app.domain.deadlines import Window
from app.domain.ranking import Naming, Rules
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
    # Each student's own time, from when they start. Null if all have the whole window.
    duration_minutes: Mapped[int | None]
    # For each problem. Null for no limit.
    max_attempts: Mapped[int | None]
    # CIDR ranges. Null for any address.
    allowed_networks: Mapped[list[str] | None] = mapped_column(JSON(none_as_null=True))
    lock_down: Mapped[bool] = mapped_column(default=False, server_default=false())
    one_session: Mapped[bool] = mapped_column(default=False, server_default=false())
    # Until the release: the problems and answers once a student's time is up, and all results but
    # the samples'.
    hide_until_release: Mapped[bool] = mapped_column(default=False, server_default=false())
    withhold_results: Mapped[bool] = mapped_column(default=False, server_default=false())
    # Whether students see manual points and comments, and what those two keep back.
    feedback_released: Mapped[bool] = mapped_column(default=False, server_default=false())
    # Null unless it is a contest.
    scoreboard: Mapped[Rules | None]
    # Before the end. Null if the scoreboard never freezes.
    freeze_minutes: Mapped[int | None]
    scoreboard_names: Mapped[Naming] = mapped_column(
        default=Naming.USERNAMES, server_default=Naming.USERNAMES
    )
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

    @hybrid_property
    def is_exam(self) -> bool:
        """Whether students sit it: they have a clock, or are watched."""
        return bool(
            self.duration_minutes or self.allowed_networks or self.lock_down or self.one_session
        )

    @is_exam.inplace.expression
    @classmethod
    def _is_exam(cls) -> ColumnElement[bool]:
        is_limited = cls.duration_minutes.is_not(None) | cls.allowed_networks.is_not(None)
        return is_limited | cls.lock_down | cls.one_session

    @hybrid_property
    def awaits_release(self) -> bool:
        """An archived course can release nothing, so it keeps nothing back."""
        return not self.feedback_released and self.course.archived_at is None

    @awaits_release.inplace.expression
    @classmethod
    def _awaits_release(cls) -> ColumnElement[bool]:
        running = select(Course.id).filter_by(archived_at=None).correlate(None)
        return ~cls.feedback_released & cls.course_id.in_(running)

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
    # If set, the three times are a window of the student's own, for a second sitting. Otherwise
    # the other two only ever add time.
    opens_at: Mapped[datetime | None]
    due_at: Mapped[datetime]
    closes_at: Mapped[datetime]
    # Added to the window's end, and to a personal clock.
    extra_minutes: Mapped[int] = mapped_column(default=0, server_default="0")
    # For queries: with extra minutes, the latest that the student's window can close.
    extra_until: Mapped[datetime | None]
    reason: Mapped[str]

    user: Mapped[User] = relationship()


class Sitting(Base):
    """A student's start of an exam. A second sitting, in a window of their own, has another row."""

    __tablename__ = "sittings"
    __table_args__ = (Index(None, "assignment_id", "user_id"),)

    id: Mapped[PrimaryKey]
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"))
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    started_at: Mapped[datetime]
    handed_in_at: Mapped[datetime | None]
    # With `one_session`: the digest of the token or the browser session that has it.
    login: Mapped[str | None]


class ExamVisit(Base):
    """A student's request during an exam that came from another address or login than the last."""

    __tablename__ = "exam_visits"
    __table_args__ = (Index(None, "assignment_id", "user_id"),)

    id: Mapped[PrimaryKey]
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"))
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    address: Mapped[str]
    login: Mapped[str]
    was_refused: Mapped[bool]
    created_at: Mapped[CreatedAt]


class RevealStep(Base):
    """One step in the reveal of a frozen scoreboard."""

    __tablename__ = "reveal_steps"

    id: Mapped[PrimaryKey]
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), index=True)
    # It shows the cell that this submission is in. Null shows all cells.
    submission_id: Mapped[int | None] = mapped_column(ForeignKey("submissions.id"))
    created_at: Mapped[CreatedAt]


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
