"""Imports of many problems at once."""

from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, BigInteger, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.db.base import Base, CreatedAt, PrimaryKey, StoredWordings
from app.db.models.accounts import User
from app.db.models.jobs import JobRow
from app.domain.wording import Wording


class ImportState(StrEnum):
    READING = "reading"
    # It waits for the instructor's choice.
    PREVIEW = "preview"
    IMPORTING = "importing"
    # The problems are in place, and their solutions are being tried.
    CHECKING = "checking"
    DONE = "done"
    FAILED = "failed"


class EntryState(StrEnum):
    READY = "ready"
    # Imported only if it is chosen by its number.
    DOUBTFUL = "doubtful"
    WAITING = "waiting"
    CREATED = "created"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    REFUSED = "refused"
    LEFT_OUT = "left_out"
    REMOVED = "removed"


class BankImport(Base):
    __tablename__ = "bank_imports"

    id: Mapped[PrimaryKey]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    name: Mapped[str]
    # See `StoredOptions` in services/importing/bank_options.py.
    options: Mapped[dict[str, Any]] = mapped_column(JSON)
    state: Mapped[ImportState] = mapped_column(default=ImportState.READING)
    # Packages are dropped when they are abandoned, so no id of one here is a foreign key.
    upload_id: Mapped[int] = mapped_column(BigInteger)
    notes: Mapped[list[Wording]] = mapped_column(StoredWordings, default=list)
    error_code: Mapped[str | None]
    error: Mapped[Wording | None]
    created_at: Mapped[CreatedAt]

    user: Mapped[User] = relationship()


class BankEntry(Base):
    """One problem of a bank."""

    __tablename__ = "bank_entries"

    import_id: Mapped[int] = mapped_column(ForeignKey("bank_imports.id"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    state: Mapped[EntryState]
    format: Mapped[str | None]
    origin: Mapped[str]
    title: Mapped[str]
    # The one that it asks for, and the one that it gets.
    wanted_slug: Mapped[str]
    slug: Mapped[str | None]
    is_hidden: Mapped[bool]
    case_count: Mapped[int]
    # Its files while it waits, and then the version of the problem that it became.
    staged_id: Mapped[int | None] = mapped_column(BigInteger)
    installed_id: Mapped[int | None] = mapped_column(BigInteger)
    needs_check: Mapped[bool] = mapped_column(default=False)
    notes: Mapped[list[Wording]] = mapped_column(StoredWordings, default=list)
    warnings: Mapped[list[Wording]] = mapped_column(StoredWordings, default=list)
    # Why it is refused or doubtful.
    error_code: Mapped[str | None]
    error: Mapped[Wording | None]


class BankStep(JobRow):
    """The job that takes an import a few seconds further. Other jobs run between two."""

    __tablename__ = "bank_steps"

    import_id: Mapped[int] = mapped_column(ForeignKey("bank_imports.id"))
