"""Stores bytes once, under their SHA-256, in chunks."""

import hashlib
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import BinaryIO

from sqlalchemy import Integer, LargeBinary, bindparam, delete, func, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from app.db.database import Database
from app.db.models import Blob, BlobChunk
from app.domain.limits import MIB

CHUNK_BYTES = 1 * MIB
# Few, so that other writers wait only briefly while a large file is stored or dropped.
CHUNKS_PER_TRANSACTION = 4
BYTES_PER_TRANSACTION = CHUNKS_PER_TRANSACTION * CHUNK_BYTES
BLOBS_PER_TRANSACTION = 100

_SIZE = select(Blob.size).filter_by(sha256=bindparam("sha256"))
_POSITIONS = select(BlobChunk.position).filter_by(sha256=bindparam("sha256"))
_CHUNK_KEYS = select(BlobChunk.sha256, BlobChunk.position).where(
    BlobChunk.sha256.in_(bindparam("hashes"))
)
_PARTS = select(BlobChunk.data).filter_by(sha256=bindparam("sha256")).order_by(BlobChunk.position)
_BEGINNINGS = select(
    BlobChunk.sha256,
    func.substr(BlobChunk.data, 1, bindparam("size", type_=Integer), type_=LargeBinary),
).where(BlobChunk.sha256.in_(bindparam("hashes")), BlobChunk.position == 0)


class DamagedBlobError(LookupError):
    """Judging on damaged test data would give a wrong verdict; this error gives JE."""

    def __init__(self, sha256: str) -> None:
        super().__init__(f"The stored data {sha256} is missing or damaged.")


def put(session: Session, data: bytes) -> str:
    return put_all(session, [data])[0]


def put_all(session: Session, contents: Sequence[bytes]) -> list[str]:
    """The hash of each. Takes three statements, however many there are."""
    hashes = [hashlib.sha256(data).hexdigest() for data in contents]
    # Sorted, so that two transactions never wait for each other.
    distinct = sorted(dict(zip(hashes, contents, strict=True)).items())
    _insert(session, Blob, [{"sha256": sha256, "size": len(data)} for sha256, data in distinct])
    # A known blob may still lack chunks, if a file with the same content is being stored.
    stored = set(session.connection().execute(_CHUNK_KEYS, {"hashes": hashes}))
    missing = [
        {"sha256": sha256, "position": position, "data": data[start : start + CHUNK_BYTES]}
        for sha256, data in distinct
        for position, start in enumerate(range(0, len(data), CHUNK_BYTES))
        if (sha256, position) not in stored
    ]
    _insert(session, BlobChunk, missing)
    return hashes


def declare(session: Session, sha256: str, size: int) -> None:
    """Lets rows refer to a blob, which keeps `discard` from it while `put_file` fills it."""
    _insert(session, Blob, [{"sha256": sha256, "size": size}])


def put_file(database: Database, path: Path, sha256: str) -> str:
    """In short transactions of its own, so call it outside one. Resumes where another stopped."""
    size = path.stat().st_size
    with database.read() as session:
        missing = _missing_chunks(session, sha256, size)
        if not missing and session.get(Blob, sha256) is not None:
            return sha256
    with path.open("rb") as file:
        for start in range(0, len(missing) or 1, CHUNKS_PER_TRANSACTION):
            with database.write() as session:
                declare(session, sha256, size)
                _add_chunks(session, sha256, file, missing[start : start + CHUNKS_PER_TRANSACTION])
            database.let_others_write()
    return sha256


def get(session: Session, sha256: str) -> bytes:
    data = b"".join(session.scalars(_PARTS, {"sha256": sha256}))
    if hashlib.sha256(data).hexdigest() != sha256:
        raise DamagedBlobError(sha256)
    return data


def size_of(session: Session, sha256: str) -> int:
    size = session.scalar(_SIZE, {"sha256": sha256})
    if size is None:
        raise DamagedBlobError(sha256)
    return size


def chunks(database: Database, sha256: str) -> Iterator[bytes]:
    """Holds no transaction between chunks. The last comes only if the whole is undamaged."""
    with database.read() as session:
        count = math.ceil(size_of(session, sha256) / CHUNK_BYTES)
    digest = hashlib.sha256()
    for position in range(count):
        with database.read() as session:
            chunk = session.scalar(
                select(BlobChunk.data).filter_by(sha256=sha256, position=position)
            )
        digest.update(chunk or b"")
        if chunk is None or (position == count - 1 and digest.hexdigest() != sha256):
            raise DamagedBlobError(sha256)
        yield chunk


def beginnings(session: Session, hashes: Iterable[str], size: int) -> dict[str, bytes]:
    """The first `size` bytes of each blob."""
    wanted = set(hashes)
    rows = session.execute(_BEGINNINGS, {"hashes": list(wanted), "size": size})
    return dict.fromkeys(wanted, b"") | dict(rows.all())


def batches(sizes: Mapping[str, int]) -> Iterator[list[str]]:
    """Hashes that fit one short transaction. A large blob comes alone."""
    batch: list[str] = []
    room = BYTES_PER_TRANSACTION
    # Sorted, so that two transactions never wait for each other.
    for sha256, size in sorted(sizes.items()):
        if batch and (size > room or len(batch) == BLOBS_PER_TRANSACTION):
            yield batch
            batch, room = [], BYTES_PER_TRANSACTION
        batch.append(sha256)
        room -= size
    if batch:
        yield batch


def discard(database: Database, sizes: Mapping[str, int]) -> None:
    """Drops those of the blobs that no table has a foreign key to, in short transactions."""
    for batch in batches(sizes):
        chunk_count = math.ceil(max(sizes[sha256] for sha256 in batch) / CHUNK_BYTES)
        for start in reversed(range(0, chunk_count or 1, CHUNKS_PER_TRANSACTION)):
            with database.write() as session:
                if not (unused := _unused(session, batch)):
                    break
                last = (BlobChunk.sha256.in_(unused), BlobChunk.position >= start)
                session.execute(delete(BlobChunk).where(*last))
                if start == 0:
                    session.execute(delete(Blob).where(Blob.sha256.in_(unused)))
            database.let_others_write()


def _unused(session: Session, hashes: list[str]) -> set[str]:
    locked = select(Blob.sha256).where(Blob.sha256.in_(hashes)).order_by(Blob.sha256)
    unused = set(session.scalars(locked.with_for_update()))
    for table in Blob.metadata.tables.values():
        for key in table.foreign_keys:
            if key.column.table is Blob.__table__ and table is not BlobChunk.__table__:
                unused -= set(session.scalars(select(key.parent).where(key.parent.in_(unused))))
    return unused


def _insert(
    session: Session, table: type[Blob | BlobChunk], rows: Sequence[Mapping[str, object]]
) -> None:
    if rows:
        connection = session.connection()
        connection.execute(_inserting(connection.dialect.name, table.__tablename__), rows)


@cache
def _inserting(dialect: str, table: str) -> sqlite.Insert | postgresql.Insert:
    if dialect == "sqlite":
        return sqlite.insert(Blob.metadata.tables[table]).on_conflict_do_nothing()
    return postgresql.insert(Blob.metadata.tables[table]).on_conflict_do_nothing()


def _missing_chunks(session: Session, sha256: str, size: int) -> list[int]:
    stored = set(session.scalars(_POSITIONS, {"sha256": sha256}))
    return [each for each in range(math.ceil(size / CHUNK_BYTES)) if each not in stored]


def _add_chunks(session: Session, sha256: str, file: BinaryIO, positions: Iterable[int]) -> None:
    for position in positions:
        file.seek(position * CHUNK_BYTES)
        chunk = {"sha256": sha256, "position": position, "data": file.read(CHUNK_BYTES)}
        _insert(session, BlobChunk, [chunk])
