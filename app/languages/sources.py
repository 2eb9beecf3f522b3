"""Turns a source file as it was sent into what a compiler is given."""

import re
from dataclasses import dataclass

from app.domain.errors import InvalidInputError
from app.domain.wording import Wording, say
from app.files.encoding import decode
from app.files.magic import kind_of
from app.languages import java
from app.languages.catalog import Language

# PEP 263: in a comment on one of the first two lines.
CODING_DECLARATION = re.compile(r"\A((?:[^\n]*\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*)[-\w.]+")

# In Big5, GBK and Shift-JIS, a character's second byte can be that of the backslash. If such a
# comment is misread a byte at a time, C would swallow the next line, and Java see a faulty escape.
HALF_A_CHARACTER = re.compile(r"(?<=[^\0-\x7f])\\(?=[ \t]*\r?$|u(?![0-9a-fA-Fu]{4}))")
COMMENT = re.compile(r"(?://|/\*|^[ \t]*\*).*", re.MULTILINE)


@dataclass(frozen=True)
class SourceFile:
    name: str
    text: str


def check_is_source(data: bytes, name: str | Wording, codec: str = "utf-8") -> None:
    if kind := kind_of(data, common_only=True):
        cause = say("{name} is {kind}. Send the source code as plain text.")
        raise InvalidInputError("file-kind", cause, name=name, kind=kind.name)
    if not source_text(as_utf8(data, codec)).strip():
        raise InvalidInputError("file-empty", "{name} is empty.", name=name)


def as_utf8(data: bytes, codec: str | None) -> bytes:
    """Converts a file of code as it was sent. Without a codec, it stays as it is."""
    if codec is None:
        return data
    text = decode(data, codec)
    if codec.startswith("cp125"):
        text = COMMENT.sub(lambda comment: HALF_A_CHARACTER.sub("\ufffd", comment[0]), text)
    return text.encode(errors="replace")


def source_text(data: bytes) -> str:
    """Reads UTF-8, with LF line ends, and without the end-of-file mark of DOS editors."""
    return re.sub(r"\r\r?\n|\r", "\n", decode(data, "utf-8")).rstrip("\x1a")


def prepare_source(language: Language, data: bytes) -> SourceFile:
    """Line numbers stay as the student's editor shows them. The text is to be saved as UTF-8."""
    text = source_text(data)
    if not text.endswith("\n"):
        text += "\n"
    # In Ruby, a source of plain ASCII may declare "binary" for the sake of its strings.
    is_recoded_ruby = language.source_rules == "ruby" and not text.isascii()
    if language.source_rules == "python" or is_recoded_ruby:
        text = CODING_DECLARATION.sub(r"\1utf-8", text)
    if language.source_rules == "java" and (public_type := java.public_type(text)):
        return SourceFile(f"{public_type}.java", text)
    return SourceFile(language.source_name, text)
