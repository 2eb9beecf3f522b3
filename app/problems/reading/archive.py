"""Takes the map files out of a zip, in memory and within the budget."""

import copy
import io
import zipfile
from dataclasses import dataclass
from typing import NoReturn

from app.domain.errors import InvalidFileError, TooLargeError
from app.files.magic import document_cause, is_zip
from app.files.names import is_system_file, natural_order, shown_name
from app.files.zip_entries import (
    DAMAGED,
    ZIP_ERRORS,
    is_link,
    path_of,
    stated_entry_count,
    why_unreadable,
)
from app.problems.reading.budget import Budget
from app.problems.reading.skipping import reason_to_skip

_DIRECTORY_RECORD = b"PK\x01\x02"
_MAX_PATH_LENGTH = 1000
_SYSTEM_FILES_NAMED = 10


@dataclass(frozen=True)
class Member:
    path: str
    # The name for messages: the zip's, then the path inside it.
    label: str
    data: bytes


def unpack(data: bytes, file: str, budget: Budget) -> tuple[list[Member], list[str]]:
    """The map files in natural order, and notes on the files that were skipped."""
    # Counted before zipfile parses them, and without trusting the stated count.
    budget.zip_entries.spend(data.count(_DIRECTORY_RECORD), file)
    with _open(data, file) as archive:
        entries = archive.infolist()
        budget.path_characters.spend(sum(len(entry.orig_filename) for entry in entries), file)
        # Entries that share their bytes would each be unpacked again.
        if sum(entry.compress_size for entry in entries) > len(data):
            budget.unpacked_size.spend(sum(entry.file_size for entry in entries), file)
            raise InvalidFileError(DAMAGED, file=file)
        wanted, notes = _choose(entries, file)
        budget.files.spend(len(wanted), file)
        members = []
        for path, entry in wanted:
            label = _label(file, path)
            members.append(Member(path, label, _extract(archive, entry, label, budget)))
    return members, notes


def _label(file: str, path: str) -> str:
    return f"{file}/{shown_name(path)}"


def _open(data: bytes, file: str) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except ZIP_ERRORS as error:
        raise InvalidFileError(DAMAGED, file=file) from error
    if cause := document_cause(archive.namelist()):
        raise InvalidFileError(cause, file=file)
    if len(archive.infolist()) < stated_entry_count(data):
        raise InvalidFileError(DAMAGED, file=file)
    if any(len(entry.orig_filename) > _MAX_PATH_LENGTH for entry in archive.infolist()):
        raise TooLargeError(f"{file}: a path is past the limit of {_MAX_PATH_LENGTH:,} characters.")
    return archive


def _choose(
    entries: list[zipfile.ZipInfo], file: str
) -> tuple[list[tuple[str, zipfile.ZipInfo]], list[str]]:
    wanted, system_files, notes = [], [], []
    named = [(path_of(entry), entry) for entry in entries]
    for path, entry in sorted(named, key=lambda pair: natural_order(pair[0])):
        if path.endswith("/") and not entry.file_size:
            continue
        if is_system_file(path):
            system_files.append(shown_name(path))
        elif reason := reason_to_skip(path):
            notes.append(f"{_label(file, path)}: skipped, since {reason}.")
        else:
            wanted.append((path, entry))
    if system_files:
        unnamed = len(system_files) - _SYSTEM_FILES_NAMED
        listing = ", ".join(system_files[:_SYSTEM_FILES_NAMED])
        more = f" and {unnamed} more" if unnamed > 0 else ""
        notes.append(f"{file}: skipped as system files: {listing}{more}.")
    if not wanted:
        found = f"holds no map files. {notes[0]}" if notes else "is empty."
        raise InvalidFileError(f"the zip {found}", file=file)
    return wanted, notes


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, label: str, budget: Budget) -> bytes:
    def refuse(cause: str) -> NoReturn:
        raise InvalidFileError(cause, file=label)

    if cause := why_unreadable(entry):
        refuse(cause)
    if is_link(entry):
        refuse("this is a link, not a file. Zip the file that it points to.")

    allowed = budget.unpacked_size.left
    budget.unpacked_size.spend(entry.file_size, label)
    # zipfile stops at the stated size, which would cut a longer file short.
    unbounded = copy.copy(entry)
    unbounded.file_size = 2**62
    try:
        with archive.open(unbounded) as stream:
            data = stream.read(allowed + 1)
    except ZIP_ERRORS as error:
        raise InvalidFileError(DAMAGED, file=label) from error
    if len(data) != entry.file_size:
        budget.unpacked_size.spend(len(data) - entry.file_size, label)
        refuse(DAMAGED)
    if is_zip(data):
        refuse(
            "this is a zip or an Office document inside the zip. "
            "Put only plain text or CSV files in the zip."
        )
    return data
