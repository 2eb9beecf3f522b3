"""Work that runs behind live judging: explanations, stress runs, timings and personal maps."""

from typing import Any

from sqlalchemy import JSON, ForeignKey, String
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.db.base import Base, CreatedAt, PrimaryKey, StoredWordings
from app.db.models.jobs import JobRow
from app.db.models.problems import Case, Problem, Revision
from app.db.models.submissions import Submission
from app.domain.verdicts import Verdict
from app.domain.wording import Wording


class BackgroundJob(JobRow):
    __abstract__ = True

    # The revision whose limits apply.
    revision_id: Mapped[int] = mapped_column(ForeignKey("revisions.id"))
    # True if it ended without a result, through the judge's fault.
    gave_up: Mapped[bool] = mapped_column(default=False)


class StoredExplanation(BackgroundJob):
    """It is about the program, so it outlasts a rejudge that gives the same verdict."""

    __tablename__ = "explanations"

    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), index=True)
    verdict: Mapped[Verdict]
    finding: Mapped[str | None]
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
    input_sha256: Mapped[str | None] = mapped_column(String(64), ForeignKey("blobs.sha256"))
    expected_sha256: Mapped[str | None] = mapped_column(String(64), ForeignKey("blobs.sha256"))
    map_count: Mapped[int | None]
    smallest: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    adopted_case_id: Mapped[int | None] = mapped_column(ForeignKey("cases.id"))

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
