"""Lists what a zip or a folder holds, before any of it is unpacked."""

import copy
import io
import os
import stat
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from app.domain.errors import InvalidFileError, TooLargeError
from app.domain.limits import KIB, MIB, describe_size
from app.files import zip_entries
from app.files.magic import foreign_kind, is_zip
from app.files.names import is_system_file, shown_name
from app.files.zip_entries import DAMAGED, ZIP_ERRORS
from app.packages import bounds

# Room for the most entries that are allowed, with long names.
MAX_DIRECTORY_BYTES = 6 * MIB
# Holds the end record, even behind the longest comment.
TAIL_BYTES = 66 * KIB


@dataclass(frozen=True)
class Entry:
    path: str
    size: int
    # Raises once there is more than `size`, so a false size gains nothing.
    chunks: Callable[[], Iterator[bytes]]
    link_target: str | None = None


def too_many_entries(name: str) -> TooLargeError:
    return TooLargeError(f"{name} is past the limit of {bounds.MAX_ENTRIES:,} files and folders.")


class _BoundedReads:
    """zipfile reads its whole list of entries at once, however long that claims to be."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self._file, self._name = file, name
        self.seek, self.tell = file.seek, file.tell

    def seekable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        if size > MAX_DIRECTORY_BYTES:
            raise too_many_entries(self._name)
        return self._file.read(size)


def zip_listing(file: IO[bytes], name: str) -> list[Entry]:
    size = file.seek(0, io.SEEK_END)
    if size > bounds.MAX_ZIP_BYTES:
        raise TooLargeError(f"{name} is past the limit of {describe_size(bounds.MAX_ZIP_BYTES)}.")
    file.seek(0)
    if not is_zip(head := file.read(KIB)):
        kind = foreign_kind(head)
        what = f"this is {kind}, not a zip" if kind else "this is not a zip"
        cause = f"{what}. Put the files in a zip." if head else "the file is empty."
        raise InvalidFileError(cause, file=name)
    file.seek(max(0, size - TAIL_BYTES))
    stated_count = zip_entries.stated_entry_count(file.read())
    try:
        archive = zipfile.ZipFile(_BoundedReads(file, name))
    except ZIP_ERRORS as error:
        raise InvalidFileError(DAMAGED, file=name) from error
    infos = archive.infolist()
    if len(infos) > bounds.MAX_ENTRIES:
        raise too_many_entries(name)
    # Entries that share their bytes are a bomb's trick.
    if len(infos) < stated_count or sum(info.compress_size for info in infos) > size:
        raise InvalidFileError(DAMAGED, file=name)
    return [_zip_entry(archive, info) for info in infos]


def _zip_entry(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Entry:
    path = zip_entries.path_of(info)
    chunks = partial(_zipped_chunks, archive, info, shown_name(path))
    if not zip_entries.is_link(info):
        return Entry(path, info.file_size, chunks)
    if info.file_size > bounds.MAX_PATH_LENGTH:
        raise InvalidFileError("the link's target is too long.", file=shown_name(path))
    return Entry(path, 0, chunks, b"".join(chunks()).decode(errors="replace"))


def _zipped_chunks(archive: zipfile.ZipFile, info: zipfile.ZipInfo, label: str) -> Iterator[bytes]:
    if cause := zip_entries.why_unreadable(info):
        raise InvalidFileError(cause, file=label)
    # zipfile stops at the stated size, which would cut a longer file short.
    unbounded = copy.copy(info)
    unbounded.file_size = 2**62
    try:
        with archive.open(unbounded) as stream:
            yield from _exactly(stream, info.file_size, InvalidFileError(DAMAGED, file=label))
    except ZIP_ERRORS as error:
        raise InvalidFileError(DAMAGED, file=label) from error


def _exactly(stream: IO[bytes], size: int, otherwise: Exception) -> Iterator[bytes]:
    while chunk := stream.read(MIB):
        size -= len(chunk)
        if size < 0:
            break
        yield chunk
    if size:
        raise otherwise


def folder_listing(root: Path) -> list[Entry]:
    """Follows no link, so nothing outside the folder is read."""
    entries: list[Entry] = []
    folders = [root]
    try:
        while folders:
            for path in sorted(folders.pop().iterdir()):
                name, status = path.relative_to(root).as_posix(), path.lstat()
                chunks = partial(_file_chunks, path, status.st_size)
                if stat.S_ISLNK(status.st_mode):
                    entries.append(Entry(name, 0, chunks, os.fspath(path.readlink())))
                elif stat.S_ISREG(status.st_mode):
                    entries.append(Entry(name, status.st_size, chunks))
                elif stat.S_ISDIR(status.st_mode) and not is_system_file(f"{name}/file"):
                    entries.append(Entry(f"{name}/", 0, chunks))
                    folders.append(path)
                if len(entries) > bounds.MAX_ENTRIES:
                    raise too_many_entries(shown_name(root.name))
    except OSError as error:
        raise unreadable(error) from error
    return entries


def unreadable(error: OSError) -> InvalidFileError:
    return InvalidFileError(f"{error.strerror}.", file=shown_name(str(error.filename)))


def _file_chunks(path: Path, size: int) -> Iterator[bytes]:
    changed = InvalidFileError("the file changed while it was read.", file=shown_name(str(path)))
    try:
        with path.open("rb") as stream:
            yield from _exactly(stream, size, changed)
    except OSError as error:
        raise unreadable(error) from error
