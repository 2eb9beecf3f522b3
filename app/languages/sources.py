"""Turns a source file as it was sent into what a compiler is given."""

import re
from dataclasses import dataclass

from app.domain.errors import InvalidInputError
from app.files.encoding import decode_text
from app.languages import java
from app.languages.catalog import Language

# PEP 263: in a comment on one of the first two lines.
CODING_DECLARATION = re.compile(r"\A((?:[^\n]*\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*)[-\w.]+")
NOT_SOURCE = {
    rb"\x7fELF|MZ.{0,60}\x00|\xca\xfe\xba\xbe|\xcf\xfa\xed\xfe": "a compiled program",
    rb"PK\x03\x04|Rar!\x1a|7z\xbc\xaf|\x1f\x8b": "an archive or an Office document",
    rb"%PDF-|\{\\rtf|\xd0\xcf\x11\xe0": "a formatted document",
    rb"\x89PNG|\xff\xd8\xff": "a picture",
}


@dataclass(frozen=True)
class SourceFile:
    name: str
    text: str


def check_is_source(data: bytes, name: str) -> None:
    for signature, kind in NOT_SOURCE.items():
        if re.match(signature, data, re.DOTALL):
            raise InvalidInputError(f"{name} is {kind}. Send the source code as plain text.")
    if not source_text(data).strip():
        raise InvalidInputError(f"{name} is empty.")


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
