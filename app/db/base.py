"""Column types that behave alike on SQLite and PostgreSQL."""

from dataclasses import asdict
from datetime import UTC, datetime
from enum import StrEnum
from typing import Annotated, Any, ClassVar

from sqlalchemy import (
    JSON,
    BigInteger,
    DateTime,
    Dialect,
    Double,
    Enum,
    ForeignKey,
    Integer,
    MetaData,
    String,
    Text,
    TypeDecorator,
)
from sqlalchemy.orm import DeclarativeBase, mapped_column

from app.domain.wording import Wording

# SQLite numbers rows only for a key that is spelled INTEGER, which is 64 bits there.
ID = BigInteger().with_variant(Integer(), "sqlite")
MAX_ID = 2**63 - 1


def now() -> datetime:
    return datetime.now(UTC)


class UtcDateTime(TypeDecorator[datetime]):
    """SQLite drops a time's zone, so everything is stored as UTC."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is not None and value.tzinfo is None:
            raise ValueError("A time without a zone cannot be stored.")
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)


class StoredWording(TypeDecorator[Wording]):
    impl = JSON(none_as_null=True)
    cache_ok = True

    def process_bind_param(self, value: Wording | None, dialect: Dialect) -> object:
        return value and asdict(value)

    def process_result_value(self, value: Any, dialect: Dialect) -> Wording | None:
        return Wording(**value) if value else None


class StoredWordings(TypeDecorator[list[Wording]]):
    impl = JSON
    cache_ok = True

    def process_bind_param(self, value: list[Wording] | None, dialect: Dialect) -> object:
        return [asdict(each) for each in value or ()]

    def process_result_value(self, value: Any, dialect: Dialect) -> list[Wording]:
        return [Wording(**each) for each in value]


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        datetime: UtcDateTime,
        float: Double,
        str: Text,
        Wording: StoredWording,
        # Plain text, so that a new value needs no migration.
        StrEnum: Enum(
            StrEnum,
            native_enum=False,
            length=16,
            values_callable=lambda members: [member.value for member in members],
        ),
    }


PrimaryKey = Annotated[int, mapped_column(ID, primary_key=True)]
CreatedAt = Annotated[datetime, mapped_column(default=now)]
BlobHash = Annotated[str, mapped_column(String(64), ForeignKey("blobs.sha256"))]
