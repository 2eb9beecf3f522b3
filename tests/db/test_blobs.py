"""Bytes stored under their hash."""

from random import Random

import pytest
from sqlalchemy import delete, func, select

from app.db import blobs
from app.db.blobs import CHUNK_BYTES
from app.db.models import BlobChunk


@pytest.mark.parametrize(
    ("size", "chunks"), [(0, 0), (1, 1), (CHUNK_BYTES, 1), (2 * CHUNK_BYTES + 1, 3)]
)
def test_bytes_are_stored_once_in_chunks_and_come_back(database, size, chunks):
    data = Random(size).randbytes(size)
    with database.write() as session:
        sha256 = blobs.put(session, data)
        assert blobs.put(session, data) == sha256
    with database.read() as session:
        assert blobs.get(session, sha256) == data
        assert blobs.beginnings(session, [sha256], 1000) == {sha256: data[:1000]}
        assert session.scalar(select(func.count()).select_from(BlobChunk)) == chunks


def test_many_are_stored_at_once_and_one_that_lacks_a_chunk_is_completed(database):
    contents = [b"b", bytes(CHUNK_BYTES + 1), b"", b"a", b"b"]
    with database.write() as session:
        blobs.put(session, contents[1])
        session.execute(delete(BlobChunk).filter_by(position=1))
        hashes = blobs.put_all(session, contents)
        assert [blobs.get(session, each) for each in hashes] == contents
        assert blobs.put_all(session, []) == []


def test_damaged_data_is_never_returned(database):
    with database.write() as session:
        sha256 = blobs.put(session, bytes(CHUNK_BYTES + 1))
        session.execute(delete(BlobChunk).filter_by(position=1))
        with pytest.raises(LookupError, match="damaged"):
            blobs.get(session, sha256)
