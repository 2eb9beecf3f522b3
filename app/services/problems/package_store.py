"""Keeps a package's files in the database, and on disk while they are worked on."""

import shutil
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from pathlib import Path

from sqlalchemy import bindparam, delete, insert, or_, select
from sqlalchemy.orm import Session

from app.db import blobs
from app.db.base import now
from app.db.database import Database
from app.db.models import Blob
from app.db.models.packages import PackageFile, Preparation, StoredPackage
from app.packages.files import File, Files, Spool
from app.services.core.context import Context
from app.services.core.stored_bytes import blob_path

# No import lasts this long, so what is older was left by a process that was killed.
ABANDONED_AFTER = timedelta(hours=2)

_CURRENT = (
    select(StoredPackage)
    .filter_by(problem_id=bindparam("problem_id"))
    .order_by(StoredPackage.version.desc())
    .limit(1)
)


def incoming_folder(context: Context) -> Path:
    """In the data folder, since /tmp is often held in memory."""
    folder = context.settings.cache_dir / "incoming"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


@contextmanager
def open_spool(context: Context) -> Iterator[Spool]:
    for left in incoming_folder(context).iterdir():
        with suppress(FileNotFoundError):
            if time.time() - left.stat().st_mtime > ABANDONED_AFTER.total_seconds():
                shutil.rmtree(left, ignore_errors=True)
    with tempfile.TemporaryDirectory(dir=incoming_folder(context)) as folder:
        yield Spool(Path(folder))


def stored_file(context: Context, sha256: str, size: int) -> File:
    return File(sha256, size, partial(blob_path, context, sha256), is_stored=True)


def current_package(session: Session, problem_id: int) -> StoredPackage | None:
    """None for a grid problem."""
    return session.scalar(_CURRENT, {"problem_id": problem_id})


def files_of(context: Context, session: Session, package_id: int) -> dict[str, File]:
    rows = select(PackageFile.path, Blob.sha256, Blob.size).join(Blob)
    return {
        path: stored_file(context, sha256, size)
        for path, sha256, size in session.execute(rows.where(PackageFile.package_id == package_id))
    }


@contextmanager
def staged(database: Database, files: Files) -> Iterator[int]:
    """Stores the files as a package. It is dropped at the end, unless a problem has it by then."""
    drop_abandoned(database)
    with database.write() as session:
        package_id = begin(session)
    try:
        add_files(database, package_id, files)
        yield package_id
    finally:
        drop(database, package_id)


def begin(session: Session) -> int:
    session.add(package := StoredPackage())
    session.flush()
    return package.id


def add_files(database: Database, package_id: int, files: Files) -> None:
    """In short transactions. A file takes the place of one with the same path."""
    paths: dict[str, list[str]] = {}
    for path, file in files.items():
        paths.setdefault(file.sha256, []).append(path)
    by_hash = {file.sha256: file for file in files.values()}
    replaced: dict[str, int] = {}
    sizes = {sha256: 0 if file.is_stored else file.size for sha256, file in by_hash.items()}
    for batch in blobs.batches(sizes):
        is_large = sizes[batch[0]] > blobs.BYTES_PER_TRANSACTION
        rows = [
            {"package_id": package_id, "path": path, "sha256": key}
            for key in batch
            for path in paths[key]
        ]
        with database.write() as session:
            for file in (by_hash[sha256] for sha256 in batch):
                if is_large:
                    blobs.declare(session, file.sha256, file.size)
                elif not file.is_stored:
                    blobs.put(session, file.read())
            replaced |= _remove_files(session, package_id, [str(row["path"]) for row in rows])
            session.execute(insert(PackageFile), rows)
        database.let_others_write()
        if is_large:
            blobs.put_file(database, by_hash[batch[0]].locate(), batch[0])
    blobs.discard(database, replaced)


def drop(database: Database, package_id: int) -> None:
    """With its job, what that made, and the data that nothing else uses. Spares a problem's."""
    with database.write() as session:
        own = or_(Preparation.package_id == package_id, Preparation.result_id == package_id)
        made = session.scalars(delete(Preparation).where(own).returning(Preparation.result_id))
        ids = {package_id, *filter(None, made)}
        unused = select(StoredPackage).where(StoredPackage.id.in_(ids)).filter_by(problem_id=None)
        sizes: dict[str, int] = {}
        for package in session.scalars(unused.with_for_update()).all():
            sizes |= _remove_files(session, package.id)
            session.delete(package)
    blobs.discard(database, sizes)


def drop_abandoned(database: Database) -> None:
    old = select(StoredPackage.id).where(StoredPackage.created_at < now() - ABANDONED_AFTER)
    with database.read() as session:
        ids = session.scalars(old.filter_by(problem_id=None)).all()
    for package_id in ids:
        drop(database, package_id)


def _remove_files(
    session: Session, package_id: int, paths: list[str] | None = None
) -> Mapping[str, int]:
    """Returns the size of each blob that they had."""
    which = [PackageFile.package_id == package_id]
    if paths is not None:
        which.append(PackageFile.path.in_(paths))
    sizes = session.execute(select(Blob.sha256, Blob.size).join(PackageFile).where(*which)).all()
    session.execute(delete(PackageFile).where(*which))
    return dict(sizes)
