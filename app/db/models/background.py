"""Work that runs behind live judging: explanations, input models, stress runs and more."""

from typing import Any

from sqlalchemy import JSON, ForeignKey, String, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.db.base import ID, Base, CreatedAt, PrimaryKey, StoredWordings
from app.db.models.jobs import JobRow
from app.db.models.problems import Case, Problem, Revision
from app.db.models.submissions import Submission
from app.domain.verdicts import Verdict
from app.domain.wording import Wording


class BackgroundJob(JobRow):
    __abstract__ = True

    # The revision whose limits apply.
    revision_id: Mapped[int] = mapped_column(ForeignKey("revisions.id"), index=True)
    # True if it ended without a result, through the judge's fault.
    gave_up: Mapped[bool] = mapped_column(default=False)


class StoredInputModel(BackgroundJob):
    """How to make a package's inputs. Learning again replaces the row, under an unused id."""

    __tablename__ = "input_models"
    __table_args__ = ({"sqlite_autoincrement": True},)

    problem_id: Mapped[int] = mapped_column(ForeignKey("problems.id"), unique=True)
    # True if somebody waits for it, so that it was queued ahead of others.
    is_awaited: Mapped[bool] = mapped_column(default=False)
    # What instructors have supplied and approved. The next row inherits it.
    choices: Mapped[dict[str, Any]] = mapped_column(JSON, default=dict)
    # Null if nothing can work.
    setup: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    reason: Mapped[Wording | None]
    # Whether students may be shown what it makes.
    is_ready: Mapped[bool] = mapped_column(default=False)
    # The hash of each test input's tokens, by the hash of its bytes.
    digests: Mapped[dict[str, str]] = mapped_column(JSON, default=dict, deferred=True)
    disagreements: Mapped[list[dict[str, Any]]] = mapped_column(JSON, default=list)

    revision: Mapped[Revision] = relationship()


class StoredExplanation(BackgroundJob):
    """It is about the program, so it outlasts a rejudge that gives the same verdict."""

    __tablename__ = "explanations"

    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), index=True)
    verdict: Mapped[Verdict]
    # True if only an instructor asked for it, while its student could not have it.
    is_withheld: Mapped[bool] = mapped_column(default=False, server_default=false())
    finding: Mapped[str | None]
    # The input model that was searched with, which may be gone. Null if there was none.
    model_id: Mapped[int | None] = mapped_column(ID)
    # The counterexample's input, and the rest of it.
    input_sha256: Mapped[str | None] = mapped_column(
        String(64), ForeignKey("blobs.sha256"), index=True
    )
    counterexample: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))

    submission: Mapped[Submission] = relationship()
    revision: Mapped[Revision] = relationship()
    hints: Mapped[list["StoredHint"]] = relationship(order_by="StoredHint.position")


class StoredHint(Base):
    __tablename__ = "hints"

    explanation_id: Mapped[int] = mapped_column(ForeignKey("explanations.id"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    code: Mapped[str]
    message: Mapped[Wording]
    line: Mapped[int | None]
    detail: Mapped[str]


class StressRun(Base):
    __tablename__ = "stress_runs"

    id: Mapped[PrimaryKey]
    problem_id: Mapped[int] = mapped_column(ForeignKey("problems.id"), index=True)
    created_at: Mapped[CreatedAt]


class StressTrial(BackgroundJob):
    """One accepted submission in a stress run. The input is null if it passed."""

    __tablename__ = "stress_trials"

    run_id: Mapped[int] = mapped_column(ForeignKey("stress_runs.id"), index=True)
    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"))
    input_sha256: Mapped[str | None] = mapped_column(
        String(64), ForeignKey("blobs.sha256"), index=True
    )
    expected_sha256: Mapped[str | None] = mapped_column(
        String(64), ForeignKey("blobs.sha256"), index=True
    )
    map_count: Mapped[int | None]
    # For a package: a test of the group that the input is valid in.
    like_case: Mapped[str | None]
    # For a package: see `input_models.origin_of`.
    origin_sha256: Mapped[str | None] = mapped_column(String(64))
    smallest: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    adopted_case_id: Mapped[int | None] = mapped_column(ForeignKey("cases.id"), index=True)

    submission: Mapped[Submission] = relationship()
    revision: Mapped[Revision] = relationship()


class CaseTiming(BackgroundJob):
    """How the accepted example programs do on a case. The newest one counts."""

    __tablename__ = "case_timings"

    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id"), index=True)
    warnings: Mapped[list[Wording]] = mapped_column(StoredWordings, default=list)

    case: Mapped[Case] = relationship()
    revision: Mapped[Revision] = relationship()


class PersonalMapsJob(JobRow):
    """Makes some students' personal maps before they ask for them."""

    __tablename__ = "personal_map_jobs"

    problem_id: Mapped[int] = mapped_column(ForeignKey("problems.id"))
    user_ids: Mapped[list[int]] = mapped_column(JSON)

    problem: Mapped[Problem] = relationship()
