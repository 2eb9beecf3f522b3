"""Turns a user's bytes into text: chardet chooses among a few encodings, unless one is named."""

import codecs
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import chardet
from chardet.registry import lookup_encoding

from app.domain.errors import InvalidValueError
from app.domain.limits import KIB
from app.domain.text import quoted
from app.domain.wording import say

# Always candidates. Each encoding here is under chardet's name, which is also Python's.
UNICODE = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    *(f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-le", "-be")),
)
LEGACY = ("gb18030", "cp1252", "big5hkscs", "cp932", "cp949", "cp1251")
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_WORD_BEYOND_ASCII = re.compile(rb"(?<![!-\xff])[!-~]*+[\x80-\xff][!-\xff]*")
MOST_BYTES_WEIGHED = 32 * KIB
_NAMES = {
    "ascii": "UTF-8",
    "utf-8-sig": "UTF-8 with BOM",
    "big5hkscs": "Big5",
    "cp932": "Shift-JIS",
    "cp949": "EUC-KR",
}

# Python's own Shift-JIS would read the backslash as a yen sign.
_AS_WINDOWS_WRITES = {"shift_jis_2004": "cp932", "euc_kr": "cp949"}


class DecodedText(NamedTuple):
    text: str
    # A name for people.
    encoding: str


@dataclass(frozen=True)
class Decoding:
    """How one sender's files are read."""

    # Besides Unicode. The first is taken if nothing fits.
    candidates: Sequence[str] = LEGACY
    # What the sender says that the encoding is.
    named: str | None = None

    def for_language(self, language: str) -> "Decoding":
        """A few Chinese characters can pass for Windows-1252."""
        left_out = "cp1252" if language == "zh" else None
        return replace(self, candidates=[each for each in self.candidates if each != left_out])

    def naming(self, encoding: str | None) -> "Decoding":
        """With the `encoding` of a request or a command, if it gives one."""
        return replace(self, named=codec_named(encoding)) if encoding else self

    def for_other_files(self) -> "Decoding":
        """For the files that come with test data: they are in its encoding, or in Unicode."""
        return Decoding([self.named]) if self.named else self

    def codec_of(self, data: bytes) -> str:
        """A byte order mark counts for more than a name, which may be meant for other files."""
        if self.named and not data.startswith(_BYTE_ORDER_MARKS):
            return self.named
        # ASCII is alike in all candidates but UTF-16 and UTF-32, which have zero bytes. Left in,
        # it makes chardet take any program for English, and so for Windows-1252.
        evidence = data if b"\0" in data else b"\n".join([*_WORD_BEYOND_ASCII.findall(data), b""])
        detected = chardet.detect(
            evidence,
            max_bytes=MOST_BYTES_WEIGHED,
            compat_names=False,
            include_encodings=[*UNICODE, *self.candidates],
            no_match_encoding=next(iter(self.candidates), "utf-8"),
        )
        # It names none for binary data.
        return detected["encoding"] or "utf-8"

    def decode(self, data: bytes) -> DecodedText:
        codec = self.codec_of(data)
        return DecodedText(decode(data, codec), shown_encoding(codec))


DEFAULT = Decoding()
# For text that was typed, and so is already decoded.
TYPED = Decoding(named="utf-8")


def decode(data: bytes, codec: str) -> str:
    """The text without its byte order mark. Broken bytes become U+FFFD."""
    return data.removeprefix(codecs.BOM_UTF8).decode(codec, "replace").removeprefix("\ufeff")


def codec_named(name: str) -> str:
    if codec := lookup_encoding(name.strip()):
        return _AS_WINDOWS_WRITES.get(codec, codec)
    cause = say("There is no encoding {name}. Give one such as utf-8, gbk, big5 or windows-1252.")
    raise InvalidValueError("no-encoding", cause, name=quoted(name))


def shown_encoding(codec: str) -> str:
    name = codec.removesuffix("-le").removesuffix("-be").upper().replace("CP125", "Windows-125")
    return _NAMES.get(codec, name)
