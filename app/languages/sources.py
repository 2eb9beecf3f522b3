"""Turns a source file as it was sent into what a compiler is given."""

import re
from dataclasses import dataclass

from app.domain.errors import InvalidInputError
from app.domain.wording import Wording
from app.files.encoding import decode_text
from app.files.magic import kind_of
from app.languages import java
from app.languages.catalog import Language

# PEP 263: in a comment on one of the first two lines.
CODING_DECLARATION = re.compile(r"\A((?:[^\n]*\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*)[-\w.]+")


@dataclass(frozen=True)
class SourceFile:
    name: str
    text: str


def check_is_source(data: bytes, name: str | Wording) -> None:
    if kind := kind_of(data, common_only=True):
        raise InvalidInputError(
            "file-kind",
            "{name} is {kind}. Send the source code as plain text.",
            name=name,
            kind=kind.name,
        )
    if not source_text(data).strip():
        raise InvalidInputError("file-empty", "{name} is empty.", name=name)


def source_text(data: bytes) -> str:
    """With LF line ends, and without the end-of-file mark of DOS editors."""
    return re.sub(r"\r\r?\n|\r", "\n", decode_text(data).text).rstrip("\x1a")


def prepare_source(language: Language, data: bytes) -> SourceFile:
    """Line numbers stay as the student's editor shows them. The text is to be saved as UTF-8."""
    text = source_text(data)
    if not text.endswith("\n"):
        text += "\n"
    if language.source_rules == "python":
        text = CODING_DECLARATION.sub(r"\1utf-8", text)
    if language.source_rules == "java" and (public_type := java.public_type(text)):
        return SourceFile(f"{public_type}.java", text)
    return SourceFile(language.source_name, text)
