"""Assignments, and what each student is given."""

from datetime import datetime

from sqlalchemy import Connection, ForeignKey, Index, event, false, insert, inspect, literal_column
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.db.base import Base, CreatedAt, PrimaryKey, now
from app.db.models.accounts import User
from app.db.models.problems import Case, Problem, Revision
from app.db.models.submissions import Judging, Submission
from app.domain.deadlines import Window

OWNED = "all, delete-orphan"


class Assignment(Base):
    """It holds no scores: they are worked out from the submissions whenever they are read."""

    __tablename__ = "assignments"

    id: Mapped[PrimaryKey]
    slug: Mapped[str] = mapped_column(unique=True, index=True)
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
    created_at: Mapped[CreatedAt]

    problems: Mapped[list["AssignmentProblem"]] = relationship(
        order_by="AssignmentProblem.position", cascade=OWNED
    )
    # With none, it is for every student.
    sections: Mapped[list["AssignmentSection"]] = relationship(
        order_by="AssignmentSection.section", cascade=OWNED
    )
    extensions: Mapped[list["Extension"]] = relationship(cascade=OWNED)
    revealed_cases: Mapped[list["RevealedCase"]] = relationship(cascade=OWNED)

    @property
    def window(self) -> Window:
        return Window(self.opens_at, self.due_at, self.closes_at)


class AssignmentProblem(Base):
    __tablename__ = "assignment_problems"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    problem_id: Mapped[int] = mapped_column(ForeignKey("problems.id"), primary_key=True, index=True)
    position: Mapped[int]

    problem: Mapped[Problem] = relationship(lazy="joined", innerjoin=True)


class AssignmentSection(Base):
    __tablename__ = "assignment_sections"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    section: Mapped[str] = mapped_column(primary_key=True)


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


class FormerSection(Base):
    """Lets a student keep what they earned in a section that they have left."""

    __tablename__ = "former_sections"

    id: Mapped[PrimaryKey]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    section: Mapped[str]
    left_at: Mapped[datetime]


@event.listens_for(User, "after_update")
def _remember_former_section(_: object, connection: Connection, user: User) -> None:
    """Here, so that no way of changing a section can forget it."""
    for section in filter(None, inspect(user).attrs.section.history.deleted):
        connection.execute(
            insert(FormerSection).values(user_id=user.id, section=section, left_at=now())
        )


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
