"""Submissions, and each time that one was judged."""

from datetime import datetime
from typing import Any

from sqlalchemy import (
    JSON,
    ColumnElement,
    ForeignKey,
    Index,
    String,
    UniqueConstraint,
    literal_column,
)
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.db.base import Base, BlobHash, CreatedAt, PrimaryKey, now
from app.db.models.accounts import User
from app.db.models.jobs import JobRow
from app.db.models.problems import Case, Problem, Revision
from app.domain.cases import Visibility
from app.domain.submissions import Status, SubmissionKind
from app.domain.verdicts import Verdict
from app.domain.wording import Wording


class Submission(Base):
    __tablename__ = "submissions"
    __table_args__ = (
        UniqueConstraint("user_id", "idempotency_key"),
        # History is read newest first, by a user or by any mix of the other filters.
        Index(None, "user_id", "id"),
        Index(None, "problem_id", "id"),
        Index(None, "verdict", "id"),
        Index(None, "language", "id"),
        Index(None, "problem_id", "verdict", "id"),
        Index(None, "problem_id", "language", "id"),
        Index(None, "verdict", "language", "id"),
        Index(None, "problem_id", "verdict", "language", "id"),
        Index(None, "created_at"),
    )

    id: Mapped[PrimaryKey]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    problem_id: Mapped[int] = mapped_column(ForeignKey("problems.id"))
    kind: Mapped[SubmissionKind]
    language: Mapped[str | None]
    created_at: Mapped[CreatedAt]
    idempotency_key: Mapped[str | None]
    # Tells a retry from another request under the same key.
    content_sha256: Mapped[str] = mapped_column(String(64))
    # Null only inside the transaction that creates the submission.
    current_judging_id: Mapped[int | None] = mapped_column(
        ForeignKey("judgings.id", use_alter=True)
    )
    # Copies from the current judging, for filters and gradebooks.
    verdict: Mapped[Verdict | None]
    score: Mapped[float | None]

    user: Mapped[User] = relationship()
    problem: Mapped[Problem] = relationship()
    files: Mapped[list["SubmissionFile"]] = relationship(order_by="SubmissionFile.position")
    current_judging: Mapped["Judging"] = relationship(
        foreign_keys=current_judging_id, post_update=True
    )


# Tells, with one look-up a block, which ids lie in a period.
IDS_PER_BLOCK = 1024
BLOCK = Submission.id.op("/")(literal_column(str(IDS_PER_BLOCK)))
Index("ix_submissions_blocks", BLOCK, Submission.created_at)


class SubmissionFile(Base):
    __tablename__ = "submission_files"

    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    # The bytes as they were sent.
    sha256: Mapped[BlobHash] = mapped_column(index=True)
    # Chosen once, so that a rejudge reads the same text. Null if the bytes are used as they are.
    encoding: Mapped[str | None]


class Judging(JobRow):
    __tablename__ = "judgings"

    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), index=True)
    revision_id: Mapped[int] = mapped_column(ForeignKey("revisions.id"), index=True)
    status: Mapped[Status] = mapped_column(default=Status.QUEUED, index=True)
    # While it runs: the verdicts so far, in running order.
    progress: Mapped[list[str]] = mapped_column(JSON, default=list)
    verdict: Mapped[Verdict | None]
    score: Mapped[float | None]
    time_ms: Mapped[int | None]
    memory_kb: Mapped[int | None]
    message: Mapped[Wording | None]
    compile_output: Mapped[str] = mapped_column(default="")
    # The points and the results of the groups, for a problem that has them.
    scoresheet: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    started_at: Mapped[datetime | None]
    # Without the index that other jobs have: `status` finds the unfinished ones.
    finished_at: Mapped[datetime | None] = mapped_column()
    # From its first pause to its end: what it has found out, as `judge.turn.Checkpoint` writes it.
    checkpoint: Mapped[str | None] = mapped_column(deferred=True)

    submission: Mapped[Submission] = relationship(foreign_keys=submission_id)
    revision: Mapped[Revision] = relationship()
    outcomes: Mapped[list["CaseOutcome"]] = relationship(order_by="CaseOutcome.position")

    @classmethod
    def is_unfinished(cls) -> ColumnElement[bool]:
        return cls.status.in_([Status.QUEUED, Status.JUDGING])

    def is_on_attempt(self, number: int) -> bool:
        return self.status is Status.JUDGING and self.attempts == number

    def begin(self) -> None:
        super().begin()
        goes_on = self.status is Status.QUEUED and self.progress
        if not goes_on:
            self.started_at, self.progress = now(), []
        self.status = Status.JUDGING

    def pause(self, checkpoint: str, progress: list[str]) -> None:
        self.status, self.checkpoint, self.progress = Status.QUEUED, checkpoint, progress
        self.attempts -= 1

    def take_back(self) -> None:
        """Supersedes the running attempt: a worker that was frozen has measured wrong times."""
        self.status, self.progress = Status.QUEUED, []

    def finish(self) -> None:
        super().finish()
        self.status, self.progress, self.checkpoint = Status.DONE, [], None


class CaseOutcome(Base):
    __tablename__ = "case_outcomes"

    judging_id: Mapped[int] = mapped_column(ForeignKey("judgings.id"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id"), index=True)
    # As it was when the program ran.
    visibility: Mapped[Visibility]
    # Null for a skipped case.
    verdict: Mapped[Verdict | None]
    # From 0 to 1.
    score: Mapped[float]
    time_ms: Mapped[int | None]
    memory_kb: Mapped[int | None]
    exit_code: Mapped[int | None]
    signal: Mapped[int | None]
    message: Mapped[Wording | None]
    feedback: Mapped[Wording | None]
    output: Mapped[str] = mapped_column(deferred=True, deferred_group="streams")
    stderr: Mapped[str] = mapped_column(deferred=True, deferred_group="streams")
    # What the output validator left for instructors.
    judge_message: Mapped[str | None] = mapped_column(deferred=True, deferred_group="streams")
    # For a JE: the same, with its cause in each language.
    fault: Mapped[Wording | None] = mapped_column(deferred=True, deferred_group="streams")
    # As the package counts them.
    points: Mapped[float | None]

    case: Mapped[Case] = relationship()
