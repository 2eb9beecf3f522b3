"""What every reader of zips needs to know about their entries."""

import re
import stat
import struct
import zipfile
import zlib

from app.files.encoding import decode_text

_ENCRYPTED_FLAG = 0x1
_UTF8_NAME_FLAG = 0x800
_METHOD_NAMES = {9: "Deflate64", 12: "bzip2", 14: "LZMA", 93: "Zstandard", 95: "xz", 98: "PPMd"}
# zipfile reports damage in all of these ways.
ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    OSError,
    OverflowError,
    RuntimeError,
    ValueError,
)
DAMAGED = "the zip is damaged or incomplete. Zip the files again and upload the new zip."


def stated_entry_count(data: bytes) -> int:
    """zipfile ignores this count, and so can lose files from a damaged list without a word."""
    end_record = data.rfind(b"PK\x05\x06")
    count = int.from_bytes(data[end_record + 10 : end_record + 12], "little")
    return 0 if count == 0xFFFF else count  # Zip64 keeps the count elsewhere.


def path_of(entry: zipfile.ZipInfo) -> str:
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


def is_link(entry: zipfile.ZipInfo) -> bool:
    return stat.S_ISLNK(entry.external_attr >> 16)


def why_unreadable(entry: zipfile.ZipInfo) -> str | None:
    if entry.flag_bits & _ENCRYPTED_FLAG:
        return "the file is encrypted. Zip it again without a password."
    # zipfile cannot unpack bzip2 or LZMA a bounded piece at a time.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        method = _METHOD_NAMES.get(entry.compress_type, f"number {entry.compress_type}")
        return (
            f"its compression method ({method}) is not supported. "
            "Zip it again with the standard method, Deflate."
        )
    return None
