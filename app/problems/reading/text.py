"""Turns a file's bytes into lines, numbered as an editor numbers them."""

from app.domain.errors import InvalidFileError, TooLargeError
from app.domain.wording import say
from app.files.encoding import Decoding
from app.files.magic import Family, FileKind, kind_of
from app.problems.reading.budget import MAX_LINE_LENGTH, Budget
from app.problems.reading.notes import FileNotes, Tidied

# Longest first. CR CR LF is a CRLF that went through a second conversion; VT is Word's line break.
_LINE_ENDS = ("\r\r\n", "\r\n", "\r", "\x85", "\u2028", "\u2029", "\v")
_SAVE_AS_TEXT = say("Save the maps as plain text (.txt) or CSV and upload that.")
_ADVICE = {
    Family.ARCHIVE: say("Unpack it, and upload the map files or a zip of them."),
    Family.PROGRAM: say("Upload a text file of maps."),
    Family.VISUAL: say("Type the maps into a plain text file and upload that."),
    Family.WORKBOOK: say("Save the sheet as CSV and upload that."),
}


def wrong_kind(kind: FileKind, file: str) -> InvalidFileError:
    cause = say("this is {kind}, not a text file or a zip. {fix}")
    fix = _ADVICE.get(kind.family, _SAVE_AS_TEXT)
    return InvalidFileError("file-kind", cause, file=file, kind=kind.name, fix=fix)


def read_lines(
    data: bytes, file: str, notes: FileNotes, budget: Budget, decoding: Decoding
) -> list[str]:
    if kind := kind_of(data):
        raise wrong_kind(kind, file)
    decoded = decoding.decode(data)
    notes.encoding = decoded.encoding
    text = decoded.text.rstrip("\0")
    if len(text) < len(decoded.text):
        notes.tidied.add(Tidied.INVISIBLE)
    for line_end in _LINE_ENDS:
        if line_end in text:
            text = text.replace(line_end, "\n")
            notes.tidied.add(Tidied.LINE_ENDS)
    if (zero := text.find("\0")) >= 0:
        cause = say(
            "has a zero byte, so the file is not plain text or mixes two encodings. Save the maps "
            "as UTF-8 text."
        )
        raise InvalidFileError("zero-byte", cause, file=file, line=text.count("\n", 0, zero) + 1)

    text = text.removesuffix("\n")
    budget.lines.spend(text.count("\n") + 1, file)
    lines = text.split("\n")
    if len(longest := max(lines, key=len)) > MAX_LINE_LENGTH:
        raise TooLargeError(
            "line-too-long",
            "{file}, line {line}: the line is past the limit of {limit:,} characters.",
            file=file,
            line=lines.index(longest) + 1,
            limit=MAX_LINE_LENGTH,
        )
    return lines
