"""What an imported problem brings with it."""

import secrets
from typing import Any

from sqlalchemy import JSON, BigInteger, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from app.db.base import Base, BlobHash, CreatedAt, StoredWordings
from app.db.models.jobs import JobRow
from app.domain.wording import Wording


def _random_id() -> int:
    """These rows are deleted, and SQLite would give a used id to the next, and so to its job."""
    return secrets.randbits(53)


class StoredPackage(Base):
    """One version of a problem's files. Old ones stay, since old revisions name their programs."""

    __tablename__ = "packages"

    id: Mapped[int] = mapped_column(
        BigInteger, primary_key=True, default=_random_id, autoincrement=False
    )
    # Both null while it is being imported. The highest version is current.
    problem_id: Mapped[int | None] = mapped_column(ForeignKey("problems.id"), index=True)
    version: Mapped[int | None]
    # Set when it is replaced. See services/problems/earlier_versions.py.
    last_state: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    created_at: Mapped[CreatedAt]


class PackageFile(Base):
    __tablename__ = "package_files"

    package_id: Mapped[int] = mapped_column(BigInteger, ForeignKey("packages.id"), primary_key=True)
    path: Mapped[str] = mapped_column(primary_key=True)
    sha256: Mapped[BlobHash] = mapped_column(index=True)
    # Set if students may have it: a statement's picture or PDF, or an attachment.
    public_name: Mapped[str | None]


class Preparation(JobRow):
    """The job that runs a package's programs. It lasts as long as the request that waits for it."""

    __tablename__ = "preparations"

    id: Mapped[int] = mapped_column(
        BigInteger, primary_key=True, default=_random_id, autoincrement=False
    )
    package_id: Mapped[int] = mapped_column(BigInteger, ForeignKey("packages.id"))
    # The paths of the cases on which a right answer is judged. Null for all.
    tried_cases: Mapped[list[str] | None] = mapped_column(JSON(none_as_null=True))
    # The files that it made. They are complete if it has finished without an error.
    result_id: Mapped[int | None] = mapped_column(BigInteger, ForeignKey("packages.id"))
    error_code: Mapped[str | None]
    error: Mapped[Wording | None]
    notes: Mapped[list[Wording]] = mapped_column(StoredWordings, default=list)
    warnings: Mapped[list[Wording]] = mapped_column(StoredWordings, default=list, nullable=True)
