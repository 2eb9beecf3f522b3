"""Names a file by its first bytes, whatever its extension says."""

import re
from collections.abc import Collection

_REPACK = "Unpack it, and upload the map files or a zip of them."
_SAVE_AS_CSV = "Save the sheet as CSV and upload that."
_SAVE_AS_TEXT = "Save the maps as plain text (.txt) or CSV and upload that."
_TYPE_IT = "Type the maps into a plain text file and upload that."

_SIGNATURES = (
    (rb"Rar!\x1a\x07", "a RAR archive", _REPACK),
    (rb"7z\xbc\xaf\x27\x1c", "a 7z archive", _REPACK),
    (rb"\x1f\x8b", "a gzip archive (.gz or .tar.gz)", _REPACK),
    (rb"BZh[1-9]1AY&SY", "a bzip2 archive", _REPACK),
    (rb"\xfd7zXZ\0", "an xz archive", _REPACK),
    (rb"\x28\xb5\x2f\xfd", "a Zstandard archive", _REPACK),
    (rb".{257}ustar(?:\0|  \0)", "a tar archive", _REPACK),
    (rb"\xd0\xcf\x11\xe0", "an Excel or Word file (.xls or .doc)", _SAVE_AS_TEXT),
    (rb"%PDF-", "a PDF document", _TYPE_IT),
    (rb"\{\\rtf", "an RTF document", _SAVE_AS_TEXT),
    (rb"(?i)(?:\xef\xbb\xbf)?\s{0,99}<(?:!doctype|html|\?xml)", "HTML or XML", _SAVE_AS_TEXT),
    (rb"\x89PNG", "a PNG image", _TYPE_IT),
    (rb"\xff\xd8\xff", "a JPEG image", _TYPE_IT),
    (rb"GIF8[79]a", "a GIF image", _TYPE_IT),
    (rb"BM.{4}\0{4}", "a BMP image", _TYPE_IT),
    (rb"RIFF.{4}WEBP", "a WebP image", _TYPE_IT),
    (rb"II\*\0|MM\0\*", "a TIFF image", _TYPE_IT),
    (rb"\0{3}.ftyp", "a HEIC image or a video", _TYPE_IT),
    (rb"\x7fELF|MZ.\0", "a compiled program", "Upload a text file of maps."),
)

# Office documents are zips, known by the entries inside.
_DOCUMENT_ENTRIES = (
    ("xl/workbook.xml", "an Excel workbook (.xlsx)", _SAVE_AS_CSV),
    ("xl/workbook.bin", "an Excel workbook (.xlsb)", _SAVE_AS_CSV),
    ("word/document.xml", "a Word document (.docx)", _SAVE_AS_TEXT),
    ("ppt/presentation.xml", "a PowerPoint file (.pptx)", _TYPE_IT),
    ("content.xml", "an OpenDocument file (.ods or .odt)", _SAVE_AS_TEXT),
    ("Index/Document.iwa", "a Numbers or Pages file", _SAVE_AS_TEXT),
)


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08", b"PK00PK"))


def foreign_file_cause(data: bytes) -> str | None:
    """Why the file is refused, if it is of a known kind other than text and zip."""
    for signature, kind, fix in _SIGNATURES:
        if re.match(signature, data, re.DOTALL):
            return _cause(kind, fix)
    return None


def foreign_kind(data: bytes) -> str | None:
    """Such as "a RAR archive"."""
    kinds = (kind for signature, kind, _ in _SIGNATURES if re.match(signature, data, re.DOTALL))
    return next(kinds, None)


def document_cause(entry_names: Collection[str]) -> str | None:
    """Why a zip with these entries is refused, if it is really a document."""
    for entry, kind, fix in _DOCUMENT_ENTRIES:
        if entry in entry_names:
            return _cause(kind, fix)
    return None


def _cause(kind: str, fix: str) -> str:
    return f"this is {kind}, not a text file or a zip. {fix}"
