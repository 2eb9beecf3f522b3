import hashlib
import os
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import delete, func, select, update

from app.db import blobs
from app.db.blob_cache import BLOCK_BYTES, BlobCache
from app.db.models import Blob, BlobChunk

LARGE = random.Random(1).randbytes(5 * blobs.CHUNK_BYTES + 7)


def stored(database, tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    return blobs.put_file(database, tmp_path / "file", hashlib.sha256(data).hexdigest())


@pytest.mark.parametrize("data", [b"", b"1\n", LARGE], ids=len)
def test_a_file_comes_back_in_chunks(database, tmp_path, data):
    sha256 = stored(database, tmp_path, data)
    assert sha256 == hashlib.sha256(data).hexdigest()
    assert b"".join(blobs.chunks(database, sha256)) == data


def test_a_half_stored_blob_is_completed_by_either_way_of_storing(database, tmp_path):
    sha256 = stored(database, tmp_path, LARGE)
    for from_file in (True, False):
        with database.write() as session:
            session.execute(delete(BlobChunk).where(BlobChunk.position > 3))
            if not from_file:
                blobs.put(session, LARGE)
        if from_file:
            stored(database, tmp_path, LARGE)
        assert b"".join(blobs.chunks(database, sha256)) == LARGE


def test_damaged_data_never_enters_the_cache(database, tmp_path):
    sha256 = stored(database, tmp_path, LARGE)
    with database.write() as session:
        session.execute(update(BlobChunk).filter_by(position=2).values(data=b"x"))
    with pytest.raises(LookupError, match="damaged"):
        BlobCache(tmp_path / "cache").path(sha256, lambda: blobs.chunks(database, sha256))
    kept = [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
    assert {path.suffix for path in kept} == {".lock"}


def test_an_unused_blob_is_discarded(database, tmp_path):
    sha256 = stored(database, tmp_path, LARGE)
    blobs.discard(database, {sha256: len(LARGE)})
    with database.read() as session:
        assert session.get(Blob, sha256) is None
        assert session.scalar(select(func.count()).select_from(BlobChunk)) == 0


def test_many_readers_fetch_once(tmp_path):
    fetches = []

    def fetch():
        fetches.append(1)
        yield LARGE

    with ThreadPoolExecutor(8) as pool:
        paths = set(pool.map(lambda _: BlobCache(tmp_path / "c").path("ab", fetch), range(8)))
    assert len(fetches) == 1
    assert [path.read_bytes() for path in paths] == [LARGE]
    assert (tmp_path / "c").stat().st_mode & 0o077 == 0


def test_the_cache_drops_the_longest_unused_files_and_none_in_use(tmp_path):
    cache = BlobCache(tmp_path, max_bytes=25_000)

    def ask(name):
        return cache.path(name, lambda: [bytes(10_000)])

    first, second = ask("a"), ask("b")
    for path in (first, second):
        os.utime(path, (1, 1))
    ask("a")
    ask("c")
    ask("d")
    assert sorted(path.name for path in first.parent.iterdir()) == ["a", "c", "d"]


def test_small_files_add_up_to_an_eviction(tmp_path):
    cache = BlobCache(tmp_path, max_bytes=256 * BLOCK_BYTES, in_use_seconds=0)
    counts = set()
    for number in range(270):
        folder = cache.path(str(number), lambda: [b"1"]).parent
        counts.add(len(list(folder.iterdir())))
    assert max(counts) == 256 + 3
