"""Problems, their revisions and their cases."""

from datetime import datetime
from enum import StrEnum
from functools import cached_property
from typing import Any

from sqlalchemy import JSON, ForeignKey, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.db.base import Base, BlobHash, CreatedAt, PrimaryKey
from app.domain.cases import Visibility
from app.domain.limits import Limits
from app.judge.rules import Rules


class ProblemKind(StrEnum):
    # From a problem folder.
    GRID = "grid"
    # Imported, or made from a statement and tests.
    PACKAGE = "package"


class Problem(Base):
    __tablename__ = "problems"

    id: Mapped[PrimaryKey]
    slug: Mapped[str] = mapped_column(unique=True)
    # services/problems/kinds.py says what each kind can do.
    kind: Mapped[ProblemKind] = mapped_column(server_default=ProblemKind.GRID)
    # Both by language code.
    titles: Mapped[dict[str, str]] = mapped_column(JSON)
    statements: Mapped[dict[str, str]] = mapped_column(JSON)
    # Null until an import or an instructor sets them.
    tags: Mapped[list[str] | None] = mapped_column(JSON(none_as_null=True))
    # Whether students get counterexamples and hints.
    explanations: Mapped[bool] = mapped_column(default=True)
    # A student sees it only once an assignment of theirs that has it has opened.
    hidden: Mapped[bool] = mapped_column(default=False, server_default=false())
    # The course whose instructors manage it. Null if only administrators do.
    course_id: Mapped[int | None] = mapped_column(ForeignKey("courses.id"))
    created_at: Mapped[CreatedAt]


class Case(Base):
    """Its data never changes. Its place and visibility belong to each revision that lists it."""

    __tablename__ = "cases"

    id: Mapped[PrimaryKey]
    problem_id: Mapped[int] = mapped_column(ForeignKey("problems.id"), index=True)
    name: Mapped[str]
    input_sha256: Mapped[BlobHash] = mapped_column(index=True)
    expected_sha256: Mapped[BlobHash] = mapped_column(index=True)
    map_count: Mapped[int | None]
    # Set for a student's personal case, which nobody else is judged on.
    owner_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[CreatedAt]
    retired_at: Mapped[datetime | None]

    problem: Mapped[Problem] = relationship()


class Revision(Base):
    """All that decides a verdict. Never changed; the one with the highest number is current."""

    __tablename__ = "revisions"
    __table_args__ = (UniqueConstraint("problem_id", "number"),)

    id: Mapped[PrimaryKey]
    problem_id: Mapped[int] = mapped_column(ForeignKey("problems.id"))
    number: Mapped[int]
    time_limit_ms: Mapped[int]
    memory_limit_mb: Mapped[int]
    output_limit_kb: Mapped[int]
    # Read it through `rules`.
    checker: Mapped[dict[str, Any]] = mapped_column(JSON)
    created_at: Mapped[CreatedAt]

    problem: Mapped[Problem] = relationship()
    entries: Mapped[list["RevisionCase"]] = relationship(order_by="RevisionCase.position")

    @property
    def limits(self) -> Limits:
        return Limits(self.time_limit_ms, self.memory_limit_mb, self.output_limit_kb)

    @cached_property
    def rules(self) -> Rules:
        return Rules.model_validate(self.checker)


class RevisionCase(Base):
    __tablename__ = "revision_cases"

    revision_id: Mapped[int] = mapped_column(ForeignKey("revisions.id"), primary_key=True)
    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id"), primary_key=True, index=True)
    position: Mapped[int]
    visibility: Mapped[Visibility]
    # The name by which the rules know the case and its group. Renaming the case leaves it.
    path: Mapped[str] = mapped_column("group_name", default="")

    case: Mapped[Case] = relationship(lazy="joined", innerjoin=True)
