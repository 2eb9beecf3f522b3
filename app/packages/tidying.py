"""Makes text saved on Windows plain UTF-8 with LF, a piece at a time. Other data stays as it is."""

import codecs
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from app.domain.limits import KIB, MIB
from app.files.encoding import decode_text
from app.files.names import listing
from app.packages.files import File, Files, Spool

# No text file holds these.
CONTROLS = bytes([*range(0x09), *range(0x0E, 0x20)])
HEAD_BYTES = 8 * KIB
KEPT = "Kept byte for byte, since it is not text"


@dataclass(frozen=True)
class _Reading:
    codec: str
    # None if the characters' bytes stay as they are.
    name: str | None = None


class _NotTextError(Exception):
    pass


def tidy_files(
    files: Files, is_text: Callable[[str], bool], spool: Spool, notes: list[str]
) -> dict[str, File]:
    tidied = dict(files)
    known: dict[str, tuple[File, list[str]]] = {}
    changed: defaultdict[str, list[str]] = defaultdict(list)
    for path in filter(is_text, files):
        sha256 = files[path].sha256
        tidied[path], changes = known[sha256] = known.get(sha256) or tidy(files[path], spool)
        for change in changes:
            changed[change].append(path)
    notes += [f"{change}: {listing(paths)}." for change, paths in changed.items()]
    return tidied


def tidy(file: File, spool: Spool) -> tuple[File, list[str]]:
    """The file as it should be, and what was done to it."""
    for reading in _readings(file):
        changes: dict[str, None] = {}
        with suppress(UnicodeError, _NotTextError):
            for _ in _tidied(file, reading, changes):
                pass
            return spool.add(_tidied(file, reading, {})) if changes else file, list(changes)
    return file, [KEPT]


def _readings(file: File) -> Iterator[_Reading]:
    with file.locate().open("rb") as stream:
        head = stream.read(HEAD_BYTES)
    is_wide = b"\0" in head or head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if is_wide and (guess := decode_text(head)).encoding in ("UTF-16", "UTF-32"):
        for codec in (f"{guess.encoding}-le", f"{guess.encoding}-be"):
            text = head.decode(codec, "replace")
            # Without a mark or a line end, it may as well be binary numbers.
            if text == f"\ufeff{guess.text}" or (text == guess.text and "\n" in text):
                yield _Reading(codec, guess.encoding)
    yield _Reading("utf-8")
    # Only its everyday characters, which other data hardly ever forms by chance.
    yield _Reading("gb2312", "GBK")
    # Some other code page. Which one is not known, so only the line ends change.
    if head.count(b"\r\n") == head.count(b"\n") > 0:
        yield _Reading("latin-1")


def _tidied(file: File, reading: _Reading, changes: dict[str, None]) -> Iterator[bytes]:
    if reading.name:
        changes[f"Converted from {reading.name} to UTF-8"] = None
    held, last = b"", b"\n"
    for number, chunk in enumerate(_decoded(file, reading)):
        if number == 0 and chunk.startswith(codecs.BOM_UTF8):
            chunk = chunk.removeprefix(codecs.BOM_UTF8)
            changes["Removed the byte order mark"] = None
        if len(chunk.translate(None, CONTROLS)) != len(chunk):
            raise _NotTextError
        if b"\r" in (chunk := held + chunk):
            changes["Converted the line ends to LF"] = None
            # The LF that belongs to a last CR may be in the next chunk.
            whole = chunk.removesuffix(b"\r").removesuffix(b"\r")
            held = chunk[len(whole) :]
            chunk = whole.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        last = chunk[-1:] or last
        yield chunk
    if not held and last != b"\n":
        changes["Added the missing final newline"] = None
    if held or last != b"\n":
        yield b"\n"


def _decoded(file: File, reading: _Reading) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(reading.codec)()
    with file.locate().open("rb") as stream:
        while chunk := stream.read(MIB):
            text = decoder.decode(chunk)
            yield text.encode() if reading.name else chunk
    decoder.decode(b"", final=True)
