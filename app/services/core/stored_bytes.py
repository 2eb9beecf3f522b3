"""Reads stored bytes for judging and for downloads."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from app.db import blobs
from app.db.database import Database
from app.services.core.context import Context


@dataclass(frozen=True)
class Download:
    size: int
    chunks: Iterator[bytes]


def blob_path(context: Context, sha256: str) -> Path:
    """A checked copy on this machine, only to be read. It stays for 14 minutes after each call."""
    return context.blob_cache.path(sha256, partial(blobs.chunks, context.database, sha256))


def read_blob(context: Context, sha256: str) -> bytes:
    with context.database.read() as session:
        if blobs.size_of(session, sha256) <= blobs.CHUNK_BYTES:
            return blobs.get(session, sha256)
    with suppress(OSError):  # a full disk only makes it slower
        return blob_path(context, sha256).read_bytes()
    return b"".join(blobs.chunks(context.database, sha256))


def download(database: Database, sha256: str) -> Download:
    with database.read() as session:
        return Download(blobs.size_of(session, sha256), blobs.chunks(database, sha256))
