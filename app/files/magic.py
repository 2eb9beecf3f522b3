"""Says what a file is by its first bytes, whatever its extension says."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum

from app.domain.wording import Wording, say

# VISUAL is for looking at, and cannot be saved as text: pictures, PDFs and slides.
Family = Enum("Family", "ARCHIVE DOCUMENT MARKUP PROGRAM VISUAL WORKBOOK")


@dataclass(frozen=True)
class FileKind:
    family: Family
    name: Wording


ZIP = FileKind(Family.ARCHIVE, say("an archive or an Office document"))
XLSX = FileKind(Family.WORKBOOK, say("an Excel workbook (.xlsx)"))
OLD_OFFICE = FileKind(Family.DOCUMENT, say("an Excel or Word file (.xls or .doc)"))

_EXECUTABLE = rb"\x7fELF|MZ.[\0\1]|\xca\xfe\xba\xbe[\0\xff]|\xcf\xfa\xed\xfe.\0"
_MARKUP = rb"(?i)(?:\xef\xbb\xbf)?\s{0,99}<(?:!doctype|html|\?xml)"
_COMMON = {
    rb"PK\x03\x04": ZIP,
    rb"Rar!\x1a\x07": FileKind(Family.ARCHIVE, say("a RAR archive")),
    rb"7z\xbc\xaf\x27\x1c": FileKind(Family.ARCHIVE, say("a 7z archive")),
    rb"\x1f\x8b": FileKind(Family.ARCHIVE, say("a gzip archive (.gz or .tar.gz)")),
    rb"\xd0\xcf\x11\xe0": OLD_OFFICE,
    rb"\{\\rtf": FileKind(Family.DOCUMENT, say("an RTF document")),
    rb"%PDF-": FileKind(Family.VISUAL, say("a PDF document")),
    rb"\x89PNG": FileKind(Family.VISUAL, say("a PNG image")),
    rb"\xff\xd8\xff": FileKind(Family.VISUAL, say("a JPEG image")),
    _EXECUTABLE: FileKind(Family.PROGRAM, say("a compiled program")),
}
_SIGNATURES = _COMMON | {
    rb"BZh[1-9]1AY&SY": FileKind(Family.ARCHIVE, say("a bzip2 archive")),
    rb"\xfd7zXZ\0": FileKind(Family.ARCHIVE, say("an xz archive")),
    rb"\x28\xb5\x2f\xfd": FileKind(Family.ARCHIVE, say("a Zstandard archive")),
    rb".{257}ustar(?:\0|  \0)": FileKind(Family.ARCHIVE, say("a tar archive")),
    _MARKUP: FileKind(Family.MARKUP, say("HTML or XML")),
    rb"GIF8[79]a": FileKind(Family.VISUAL, say("a GIF image")),
    rb"BM.{4}\0{4}": FileKind(Family.VISUAL, say("a BMP image")),
    rb"RIFF.{4}WEBP": FileKind(Family.VISUAL, say("a WebP image")),
    rb"II\*\0|MM\0\*": FileKind(Family.VISUAL, say("a TIFF image")),
    rb"\0{3}.ftyp": FileKind(Family.VISUAL, say("a HEIC image or a video")),
}
# Office documents are zips, known by the entries inside.
_DOCUMENT_ENTRIES = {
    "xl/workbook.xml": XLSX,
    "xl/workbook.bin": FileKind(Family.WORKBOOK, say("an Excel workbook (.xlsb)")),
    "word/document.xml": FileKind(Family.DOCUMENT, say("a Word document (.docx)")),
    "ppt/presentation.xml": FileKind(Family.VISUAL, say("a PowerPoint file (.pptx)")),
    "content.xml": FileKind(Family.DOCUMENT, say("an OpenDocument file (.ods or .odt)")),
    "Index/Document.iwa": FileKind(Family.DOCUMENT, say("a Numbers or Pages file")),
}


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08", b"PK00PK\x03\x04"))


def kind_of(data: bytes, *, common_only: bool = False) -> FileKind | None:
    """The kind of a file that is not plain text.

    `common_only` is for free text, which may well start like one of the rest: "<?xml", "GIF89a".
    """
    signatures = _COMMON if common_only else _SIGNATURES
    return next((signatures[each] for each in signatures if re.match(each, data, re.DOTALL)), None)


def document_kind(entry_names: Collection[str]) -> FileKind | None:
    """The kind of a zip that is really a document."""
    return next((kind for entry, kind in _DOCUMENT_ENTRIES.items() if entry in entry_names), None)
