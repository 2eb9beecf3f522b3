"""Lists what a zip or a folder holds, before any of it is unpacked."""

import io
import os
import stat
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from app.domain.errors import InvalidFileError, SizeLimitError, TooLargeError
from app.domain.limits import KIB, MIB
from app.domain.wording import Wording, say
from app.files.magic import is_zip, kind_of
from app.files.names import is_system_file, shown_name
from app.files.uploads import Upload
from app.files.zips import Allowance, ZipBounds, ZipEntry, list_zip
from app.packages import bounds
from app.packages.files import PAST_LIMIT, File, Spool


@dataclass(frozen=True)
class Entry:
    path: str
    size: int
    # Raises once there is more than `size`, so a false size gains nothing.
    chunks: Callable[[], Iterator[bytes]]
    link_target: str | None = None


def too_many_entries(name: str | Wording, most: int = bounds.MAX_ENTRIES) -> TooLargeError:
    limit = say("{count:,} files and folders", count=most)
    return TooLargeError("too-many-entries", PAST_LIMIT, name=name, limit=limit)


def zip_listing(file: IO[bytes], name: str, most: int = bounds.MAX_ENTRIES) -> list[Entry]:
    if file.seek(0, io.SEEK_END) > bounds.MAX_ZIP_BYTES:
        raise SizeLimitError("file-too-large", PAST_LIMIT, bounds.MAX_ZIP_BYTES, name=name)
    file.seek(0)
    if not (head := file.read(KIB)):
        raise InvalidFileError("file-empty", "the file is empty.", file=name)
    if not is_zip(head):
        cause = say("this is not a zip. Put the files in a zip.")
        if kind := kind_of(head):
            cause = say("this is {kind}, not a zip. Put the files in a zip.", kind=kind.name)
        raise InvalidFileError("file-kind", cause, file=name)
    zip_bounds = ZipBounds(entries=Allowance(most, partial(too_many_entries, most=most)))
    return [_zip_entry(each) for each in list_zip(file, name, zip_bounds)]


def _zip_entry(zipped: ZipEntry) -> Entry:
    path = zipped.path()
    label = shown_name(path)
    chunks = partial(zipped.chunks, label)
    if not zipped.is_link:
        return Entry(path, zipped.size, chunks)
    if zipped.size > bounds.MAX_PATH_LENGTH:
        raise InvalidFileError("link-too-long", "the link's target is too long.", file=label)
    return Entry(path, 0, chunks, b"".join(chunks()).decode(errors="replace"))


def folder_listing(root: Path, most: int = bounds.MAX_ENTRIES) -> list[Entry]:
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
                if len(entries) > most:
                    raise too_many_entries(shown_name(root.name), most)
    except OSError as error:
        raise unreadable(error) from error
    return entries


def unreadable(error: OSError) -> InvalidFileError:
    file = shown_name(str(error.filename))
    return InvalidFileError("file-unreadable", "{reason}.", file=file, reason=error.strerror)


def _file_chunks(path: Path, size: int) -> Iterator[bytes]:
    try:
        with path.open("rb") as stream:
            while (chunk := stream.read(MIB)) and len(chunk) <= size:
                size -= len(chunk)
                yield chunk
    except OSError as error:
        raise unreadable(error) from error
    if chunk or size:
        file = shown_name(str(path))
        raise InvalidFileError("file-changed", "the file changed while it was read.", file=file)


def spooled(upload: Upload, spool: Spool, most_bytes: int) -> File:
    """A copy on disk of the whole upload."""
    size = upload.file.seek(0, io.SEEK_END)
    if size > most_bytes:
        raise SizeLimitError("file-too-large", PAST_LIMIT, most_bytes, name=upload.label)
    if not size:
        raise InvalidFileError("file-empty", "the file is empty.", file=upload.label)
    upload.file.seek(0)
    return spool.add(iter(partial(upload.file.read, MIB), b""))
