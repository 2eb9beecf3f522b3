"""Stores bytes once, under their SHA-256, in chunks."""

import hashlib
from collections.abc import Iterable

from sqlalchemy import LargeBinary, func, insert, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from app.db.models import Blob, BlobChunk
from app.domain.limits import MIB

CHUNK_BYTES = 1 * MIB


def put(session: Session, data: bytes) -> str:
    sha256 = hashlib.sha256(data).hexdigest()
    dialect = sqlite if session.get_bind().dialect.name == "sqlite" else postgresql
    added = session.scalar(
        dialect.insert(Blob)
        .values(sha256=sha256, size=len(data))
        .on_conflict_do_nothing()
        .returning(Blob.sha256)
    )
    if added:
        for position, start in enumerate(range(0, len(data), CHUNK_BYTES)):
            chunk = data[start : start + CHUNK_BYTES]
            session.execute(insert(BlobChunk).values(sha256=sha256, position=position, data=chunk))
    return sha256


def get(session: Session, sha256: str) -> bytes:
    chunks = select(BlobChunk.data).where(BlobChunk.sha256 == sha256).order_by(BlobChunk.position)
    data = b"".join(session.scalars(chunks))
    # Judging on damaged test data would give a wrong verdict; an error gives JE.
    if hashlib.sha256(data).hexdigest() != sha256:
        raise LookupError(f"The stored data {sha256} is missing or damaged.")
    return data


def beginnings(session: Session, hashes: Iterable[str], size: int) -> dict[str, bytes]:
    """The first `size` bytes of each blob."""
    wanted = set(hashes)
    first_bytes = func.substr(BlobChunk.data, 1, size, type_=LargeBinary)
    rows = session.execute(
        select(BlobChunk.sha256, first_bytes).where(
            BlobChunk.sha256.in_(wanted), BlobChunk.position == 0
        )
    )
    return dict.fromkeys(wanted, b"") | dict(rows.all())
