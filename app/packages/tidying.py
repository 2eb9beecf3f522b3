"""Makes text files plain UTF-8 with LF, a piece at a time. Other data stays as it is."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from app.domain.limits import MIB
from app.domain.text import quoted
from app.domain.wording import Wording, say
from app.files.encoding import MOST_BYTES_WEIGHED, UNICODE, Decoding, shown_encoding
from app.files.names import listing, shown_name
from app.packages.files import File, Files, Spool

# No text file holds these.
CONTROLS = bytes([*range(0x09), *range(0x0E, 0x20)])
SAMPLE_BYTES = 2 * MOST_BYTES_WEIGHED
# Some editors fill a file's last block with Ctrl-Z, or put a line end after it.
MOST_PADDING = 1024
KEPT = say("Kept byte for byte, since it is not text")


def tidy_files(
    files: Files, decoding: Decoding, spool: Spool, notes: list[Wording]
) -> dict[str, File]:
    """Those that are not in Unicode are all read alike, since a short answer tells little."""
    distinct = {file.sha256: file for file in files.values()}
    own = {key: decoding.codec_of(_sample(file)) for key, file in distinct.items()}
    legacy = [key for key in own if own[key] not in UNICODE]
    shared = decoding.codec_of(b"\n".join(_sample(distinct[key]) for key in legacy[:100]))
    own |= dict.fromkeys(legacy, shared)
    tidied = {key: tidy(file, own[key], spool) for key, file in distinct.items()}

    changed: defaultdict[Wording, list[str]] = defaultdict(list)
    for path, file in files.items():
        for change in tidied[file.sha256][1]:
            changed[change].append(path)
    note = say("{change}: {names}.")
    notes += [note.format(change=each, names=listing(paths)) for each, paths in changed.items()]
    if legacy and not decoding.named:
        path = next(path for path, file in files.items() if file.sha256 == legacy[0])
        notes += _reading_of(path, *tidied[legacy[0]])
    return {path: tidied[file.sha256][0] for path, file in files.items()}


def _reading_of(path: str, converted: File, changes: list[Wording]) -> list[Wording]:
    """Shows what a detected encoding made of a file, since a few words can pass for several."""
    words = _sample(converted).decode(errors="ignore").split()
    if KEPT in changes or not (odd := [word for word in words if not word.isascii()]):
        return []
    note = say("{name} now reads {text}. If that is garbled, send it again and name its encoding.")
    return [note.format(name=shown_name(path), text=quoted(" ".join(odd[:10])))]


def tidy(file: File, codec: str, spool: Spool) -> tuple[File, list[Wording]]:
    """The file as it should be, and what was done to it."""
    changes: dict[Wording, None] = {}
    try:
        for _ in _tidied(file, codec, changes):
            pass
    except UnicodeError:
        return file, [KEPT]
    return spool.add(_tidied(file, codec, {})) if changes else file, list(changes)


def in_utf8(file: File, decoding: Decoding, spool: Spool) -> File:
    """The same text, with nothing else changed. Broken UTF-8 is left for its reader to report."""
    codec = decoding.codec_of(_sample(file))
    if codec in ("ascii", "utf-8", "utf-8-sig"):
        return file
    with file.locate().open(encoding=codec, errors="replace", newline="") as stream:
        return spool.add(text.encode() for text in iter(partial(stream.read, MIB), ""))


def _sample(file: File) -> bytes:
    """Its first piece that is more than ASCII, or else its beginning. No word is cut in two."""
    with file.locate().open("rb") as stream:
        head = piece = stream.read(SAMPLE_BYTES)
        while piece and piece.isascii():
            piece = stream.read(SAMPLE_BYTES)
        # A word longer than this is cut where chardet no longer looks.
        rest = re.split(rb"[\0- ]", stream.read(SAMPLE_BYTES), maxsplit=1)[0]
        return piece + rest or head


def _tidied(file: File, codec: str, changes: dict[Wording, None]) -> Iterator[bytes]:
    held, last = b"", b"\n"
    for chunk in _as_utf8(file, codec, changes):
        # What ends a chunk may be half of a CRLF, or the Ctrl-Z with which DOS ends a file.
        chunk = held + chunk
        end = chunk.find(b"\x1a", max(len(chunk.rstrip(b"\x1a\r\n ")), len(chunk) - MOST_PADDING))
        whole = (chunk if end < 0 else chunk[:end]).removesuffix(b"\r").removesuffix(b"\r")
        held = chunk[len(whole) :]
        if len(whole.translate(None, CONTROLS)) != len(whole):
            raise UnicodeError
        if b"\r" in chunk:
            changes[say("Converted the line ends to LF")] = None
            whole = whole.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        last = whole[-1:] or last
        yield whole
    if b"\x1a" in held:
        changes[say("Removed the final Ctrl-Z")] = None
    if held.startswith(b"\r"):
        yield b"\n"
    elif last != b"\n":
        changes[say("Added the missing final newline")] = None
        yield b"\n"


def _as_utf8(file: File, codec: str, changes: dict[Wording, None]) -> Iterator[bytes]:
    is_utf8 = codec in ("ascii", "utf-8", "utf-8-sig")
    decoder = codecs.getincrementaldecoder("utf-8" if is_utf8 else codec)()
    with file.locate().open("rb") as stream:
        for number, chunk in enumerate(iter(partial(stream.read, MIB), b"")):
            text = decoder.decode(chunk)
            if number == 0 and text.startswith("\ufeff"):
                text, changes[say("Removed the byte order mark")] = text[1:], None
            converted = text.encode()
            if not is_utf8 and converted != chunk:
                changes[say("Converted from {name} to UTF-8", name=shown_encoding(codec))] = None
            yield converted
    decoder.decode(b"", final=True)
