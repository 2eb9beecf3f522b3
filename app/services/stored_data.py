"""Reads stored bytes for judging."""

from app.db import blobs
from app.services.context import Context


def read_blob(context: Context, sha256: str) -> bytes:
    with context.database.read() as session:
        return blobs.get(session, sha256)
