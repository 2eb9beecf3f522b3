"""Reads a zip within the caller's bounds, trusting none of the sizes and counts that it states."""

import copy
import io
import stat
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO

from app.domain.errors import GridjudgeError, InvalidFileError, TooLargeError
from app.domain.limits import KIB, MIB
from app.domain.wording import say
from app.files.encoding import Decoding, decode

# Room for 30,000 entries with long names. A caller that allows more gets as much for each.
_MAX_DIRECTORY_BYTES, _BYTES_AN_ENTRY = 6 * MIB, 200
# Holds the end record, even behind the longest comment.
_TAIL_BYTES = 66 * KIB
_DIRECTORY_RECORD, _END_RECORD = b"PK\x01\x02", b"PK\x05\x06"
_ENCRYPTED_FLAG = 0x1
_UTF8_NAME_FLAG = 0x800
# Windows writes names in its DOS code page, and older Macs in UTF-8, without saying so.
_NAME_DECODING = Decoding(("gb18030", "cp437", "big5hkscs", "cp932", "cp949"))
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


@dataclass
class Allowance:
    """What is left of a limit, and the error for the file that goes past it."""

    left: int
    error: Callable[[str], GridjudgeError]

    def spend(self, amount: int, file: str) -> None:
        self.left -= amount
        if self.left < 0:
            raise self.error(file)


@dataclass(frozen=True)
class ZipBounds:
    entries: Allowance
    # Spent as entries are read. Without it, the caller must check their stated sizes first.
    unpacked_bytes: Allowance | None = None
    path_length: int | None = None


class ZipEntry:
    def __init__(
        self, archive: zipfile.ZipFile, info: zipfile.ZipInfo, bounds: ZipBounds, codec: str
    ) -> None:
        self._archive, self._info, self._unpacked = archive, info, bounds.unpacked_bytes
        self.stored_name, self.size = info.orig_filename, info.file_size
        self._codec = codec
        self.is_link = stat.S_ISLNK(info.external_attr >> 16)

    def path(self) -> str:
        """The stored name, decoded and with forward slashes."""
        raw = _unmarked_name(self._info)
        return (decode(raw, self._codec) if raw else self.stored_name).replace("\\", "/")

    def chunks(self, label: str) -> Iterator[bytes]:
        """Yields at most `size` bytes, and raises if that size is false. Errors name `label`."""
        _check_readable(self._info, label)
        if self._unpacked:
            self._unpacked.spend(self.size, label)
        # zipfile stops at the stated size, which would cut a longer file short.
        unbounded, left = copy.copy(self._info), self.size
        unbounded.file_size = 2**62
        try:
            with self._archive.open(unbounded) as stream:
                while chunk := stream.read(MIB):
                    left -= len(chunk)
                    if left >= 0:
                        yield chunk
                    elif self._unpacked:
                        # Read on, to tell a file that is too large from one that is damaged.
                        self._unpacked.spend(min(-left, len(chunk)), label)
                    else:
                        break
        except _ZIP_ERRORS as error:
            raise _damaged(label) from error
        if left:
            raise _damaged(label)


def list_zip(file: IO[bytes], name: str, bounds: ZipBounds) -> list[ZipEntry]:
    """Lists the entries and unpacks none. They can be read for as long as `file` is open."""
    size = file.seek(0, io.SEEK_END)
    file.seek(max(0, size - _TAIL_BYTES))
    stated_count = _stated_entry_count(file.read())
    guarded = _DirectoryGuard(file, name, bounds.entries)
    try:
        archive = zipfile.ZipFile(guarded)
    except _ZIP_ERRORS as error:
        raise _damaged(name) from error
    guarded.is_listed = True
    infos = archive.infolist()
    if len(infos) < stated_count:
        raise _damaged(name)
    if (limit := bounds.path_length) and any(len(info.orig_filename) > limit for info in infos):
        cause = say("{file}: a path is past the limit of {limit:,} characters.")
        raise TooLargeError("zip-path-length", cause, file=name, limit=limit)
    # Entries that share their bytes are a bomb's trick: each would be unpacked again.
    if sum(info.compress_size for info in infos) > size:
        if bounds.unpacked_bytes:
            bounds.unpacked_bytes.spend(sum(info.file_size for info in infos), name)
        raise _damaged(name)
    codec = _NAME_DECODING.codec_of(b"\n".join(filter(None, map(_unmarked_name, infos))))
    return [ZipEntry(archive, info, bounds, codec) for info in infos]


class _DirectoryGuard:
    """Counts the entries before zipfile parses them, which it does at once, however many."""

    def __init__(self, file: IO[bytes], name: str, entries: Allowance) -> None:
        self._file, self._name, self._entries = file, name, entries
        self.seek, self.tell = file.seek, file.tell
        self.is_listed = False

    def seekable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        if size <= max(_MAX_DIRECTORY_BYTES, self._entries.left * _BYTES_AN_ENTRY):
            data = self._file.read(size)
            if self.is_listed or data.count(_DIRECTORY_RECORD) <= self._entries.left:
                return data
        raise self._entries.error(self._name)


def _stated_entry_count(tail: bytes) -> int:
    """zipfile ignores this count, and so can lose files from a damaged list without a word."""
    end_record = tail.rfind(_END_RECORD)
    count = int.from_bytes(tail[end_record + 10 : end_record + 12], "little")
    return 0 if count == 0xFFFF else count  # Zip64 keeps the count elsewhere.


def _unmarked_name(info: zipfile.ZipInfo) -> bytes | None:
    """The bytes of a name whose encoding the zip does not state. zipfile reads them as CP437."""
    is_known = info.flag_bits & _UTF8_NAME_FLAG or info.orig_filename.isascii()
    return None if is_known else info.orig_filename.encode("cp437")


def _check_readable(info: zipfile.ZipInfo, label: str) -> None:
    if info.flag_bits & _ENCRYPTED_FLAG:
        cause = say("the file is encrypted. Zip it again without a password.")
        raise InvalidFileError("zip-encrypted", cause, file=label)
    # zipfile cannot unpack bzip2 or LZMA a bounded piece at a time.
    if (method := info.compress_type) not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InvalidFileError(
            "zip-method",
            "its compression method ({method}) is not supported. "
            "Zip it again with the standard method, Deflate.",
            file=label,
            method=_METHOD_NAMES.get(method) or say("number {method}", method=method),
        )


def _damaged(file: str) -> InvalidFileError:
    cause = say("the zip is damaged or incomplete. Zip the files again and upload the new zip.")
    return InvalidFileError("zip-damaged", cause, file=file)
