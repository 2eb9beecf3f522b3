"""Takes the map files out of a zip, in memory and within the budget."""

import copy
import io
import re
import stat
import struct
import zipfile
import zlib
from dataclasses import dataclass
from typing import NoReturn

from app.domain.encoding import decode_text
from app.domain.errors import InvalidFileError, TooLargeError
from app.problems.reading.budget import Budget
from app.problems.reading.magic import document_cause, is_zip
from app.problems.reading.names import natural_order, shown_name
from app.problems.reading.skipping import is_system_file, reason_to_skip

_ENCRYPTED_FLAG = 0x1
_UTF8_NAME_FLAG = 0x800
_DIRECTORY_RECORD = b"PK\x01\x02"
_MAX_PATH_LENGTH = 1000
_SYSTEM_FILES_NAMED = 10
_METHOD_NAMES = {9: "Deflate64", 12: "bzip2", 14: "LZMA", 93: "Zstandard", 95: "xz", 98: "PPMd"}
# zipfile reports damage in all of these ways.
_ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    OSError,
    OverflowError,
    RuntimeError,
    ValueError,
)
_DAMAGED = "the zip is damaged or incomplete. Zip the files again and upload the new zip."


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
            raise InvalidFileError(_DAMAGED, file=file)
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
    except _ZIP_ERRORS as error:
        raise InvalidFileError(_DAMAGED, file=file) from error
    if cause := document_cause(archive.namelist()):
        raise InvalidFileError(cause, file=file)
    if len(archive.infolist()) < _stated_entry_count(data):
        raise InvalidFileError(_DAMAGED, file=file)
    if any(len(entry.orig_filename) > _MAX_PATH_LENGTH for entry in archive.infolist()):
        raise TooLargeError(f"{file}: a path is past the limit of {_MAX_PATH_LENGTH:,} characters.")
    return archive


def _stated_entry_count(data: bytes) -> int:
    """zipfile ignores this count, and so can lose files from a damaged list without a word."""
    end_record = data.rfind(b"PK\x05\x06")
    count = int.from_bytes(data[end_record + 10 : end_record + 12], "little")
    return 0 if count == 0xFFFF else count  # Zip64 keeps the count elsewhere.


def _choose(
    entries: list[zipfile.ZipInfo], file: str
) -> tuple[list[tuple[str, zipfile.ZipInfo]], list[str]]:
    wanted, system_files, notes = [], [], []
    named = [(_path_of(entry), entry) for entry in entries]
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


def _path_of(entry: zipfile.ZipInfo) -> str:
    path = entry.orig_filename
    if not entry.flag_bits & _UTF8_NAME_FLAG and not path.isascii():
        path = _decode_unmarked_name(path)
    return path.replace("\\", "/")


def _decode_unmarked_name(as_cp437: str) -> str:
    """Windows writes names in its own code page and older Macs in UTF-8, without saying so."""
    raw = as_cp437.encode("cp437")
    decoded = decode_text(raw)
    # CP437 has its accented letters where Chinese and UTF-8 text seldom has all its bytes.
    is_western = re.fullmatch(rb"[\0-\x9a\xa0-\xa5\xe1]*", raw) and not re.search(
        rb"[\x80-\xff]{3}", raw
    )
    if decoded.encoding != "UTF-8" and (is_western or decoded.encoding == "Windows-1252"):
        return as_cp437
    return decoded.text


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, label: str, budget: Budget) -> bytes:
    def refuse(cause: str) -> NoReturn:
        raise InvalidFileError(cause, file=label)

    if entry.flag_bits & _ENCRYPTED_FLAG:
        refuse("the file is encrypted. Zip it again without a password.")
    if stat.S_ISLNK(entry.external_attr >> 16):
        refuse("this is a link, not a file. Zip the file that it points to.")
    # zipfile cannot unpack bzip2 or LZMA a bounded piece at a time.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        method = _METHOD_NAMES.get(entry.compress_type, f"number {entry.compress_type}")
        refuse(
            f"its compression method ({method}) is not supported. "
            "Zip it again with the standard method, Deflate."
        )

    allowed = budget.unpacked_size.left
    budget.unpacked_size.spend(entry.file_size, label)
    # zipfile stops at the stated size, which would cut a longer file short.
    unbounded = copy.copy(entry)
    unbounded.file_size = 2**62
    try:
        with archive.open(unbounded) as stream:
            data = stream.read(allowed + 1)
    except _ZIP_ERRORS as error:
        raise InvalidFileError(_DAMAGED, file=label) from error
    if len(data) != entry.file_size:
        budget.unpacked_size.spend(len(data) - entry.file_size, label)
        refuse(_DAMAGED)
    if is_zip(data):
        refuse(
            "this is a zip or an Office document inside the zip. "
            "Put only plain text or CSV files in the zip."
        )
    return data
