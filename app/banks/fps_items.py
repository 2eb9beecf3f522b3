"""Cuts an FPS file into its items, and parses each alone, so that a damaged one spares the rest.

The file is read in pieces, and a test's text goes straight to disk.
"""

import codecs
import html
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

from app.banks import safe_xml
from app.domain.errors import InvalidFileError, SizeLimitError
from app.domain.limits import KIB, MIB
from app.domain.wording import say
from app.packages import bounds
from app.packages.cases import check_case_count
from app.packages.files import PAST_LIMIT, File, Spool

# What opens a stretch in which `<item>` is only text, and what closes it.
OPAQUE = {b"<![CDATA[": b"]]>", b"<!--": b"-->", b"<?": b"?>"}
MARK = re.compile(rb"<!\[CDATA\[|<!--|<\?|<item[\s>]|</item>|<fps[\s>]|</fps>")
LONGEST_MARK = len(b"<![CDATA[")
MOST_PROLOG_BYTES = 64 * KIB
MOST_TEXT_BYTES = 32 * MIB
MOST_FIELDS = 3 * bounds.MAX_CASES
TITLE = re.compile(rb"<title>(?:<!\[CDATA\[)?([^\n]{0,400}?)(?:\]\]>)?</title>")
PROSE = re.compile(rb"<(?:title|description)>(?:<!\[CDATA\[)?([^]\n]*+)")
MOST_PROSE_WEIGHED = 200


@dataclass(frozen=True)
class Field:
    tag: str
    attributes: dict[str, str]
    file: File | None = None
    short: str = ""

    @property
    def text(self) -> str:
        if self.file is None:
            return self.short
        if self.file.size > MOST_TEXT_BYTES:
            raise SizeLimitError("file-size", PAST_LIMIT, MOST_TEXT_BYTES, name=f"<{self.tag}>")
        return self.file.read().decode()

    def as_file(self, spool: Spool) -> File:
        return self.file or spool.add_text(self.short)


@dataclass(frozen=True)
class Item:
    path: Path
    # The file's name in messages.
    label: str
    start: int
    # None if the file ends first.
    end: int | None
    line: int

    @property
    def title(self) -> str:
        """As far as it can be told without parsing."""
        found = TITLE.search(next(self._chunks(), b"")[: 16 * KIB])
        return found[1].decode(errors="replace") if found else ""

    def fields(self, spool: Spool) -> list[Field]:
        if self.end is None:
            cause = say("the file ends in the middle of this problem.")
            raise InvalidFileError("xml-invalid", cause, file=self.label, line=self.line)
        found: list[Field] = safe_xml.parse(
            self._utf8_chunks(), self.label, _Collector(spool), first_line=self.line
        )
        return found

    def _utf8_chunks(self) -> Iterator[bytes]:
        decoder, line = codecs.getincrementaldecoder("utf-8")(), self.line
        for chunk in self._chunks():
            try:
                decoder.decode(chunk)
            except UnicodeDecodeError as error:
                line += error.object.count(b"\n", 0, error.start)
                cause = say("this is not UTF-8, unlike the rest of the file.")
                raise InvalidFileError("xml-invalid", cause, file=self.label, line=line) from error
            line += chunk.count(b"\n")
            yield chunk

    def _chunks(self) -> Iterator[bytes]:
        left = MIB if self.end is None else self.end - self.start
        with self.path.open("rb") as stream:
            stream.seek(self.start)
            while chunk := stream.read(min(left, MIB)):
                left -= len(chunk)
                yield chunk


def has_prose_in_utf8(path: Path) -> bool:
    """Whether its titles and statements are UTF-8 beyond ASCII.

    HUSTOJ copies tests and programs in byte for byte, so those cannot tell the file's encoding.
    """
    with path.open("rb") as stream:
        chunks = iter(partial(stream.read, MIB), b"")
        texts = (text for chunk in chunks for text in PROSE.findall(chunk) if not text.isascii())
        weighed = [
            "\ufffd" not in text.decode(errors="replace")
            for text in islice(texts, MOST_PROSE_WEIGHED)
        ]
    return 2 * sum(weighed) > len(weighed)


def items_in(path: Path, label: str) -> Iterator[Item]:
    """The file is UTF-8. Several exports may have been joined into it."""
    opened: tuple[int, int] | None = None
    has_root = False
    with path.open("rb") as stream:
        for mark, offset, line in _marks(stream):
            if mark.startswith(b"<fps") and not has_root:
                _check_prolog(path, offset, label)
                has_root = True
            elif mark.startswith(b"<item") and has_root:
                if opened:  # it lacks its end tag, which parsing it will say
                    yield Item(path, label, opened[0], offset, opened[1])
                opened = offset, line
            elif mark in (b"</item>", b"</fps>") and opened:
                yield Item(path, label, opened[0], offset + len(mark), opened[1])
                opened = None
    if opened:
        yield Item(path, label, opened[0], None, opened[1])


def _check_prolog(path: Path, end: int, label: str) -> None:
    """Refuses entities. Editors leave blank lines before the declaration, so those are allowed."""
    with path.open("rb") as stream:
        prolog = stream.read(min(end, MOST_PROLOG_BYTES))
    safe_xml.parse([prolog.removeprefix(b"\xef\xbb\xbf").lstrip(), b"<fps/>"], label)


def _marks(stream: IO[bytes]) -> Iterator[tuple[bytes, int, int]]:
    """The tags of items and of the root, each with its offset and line."""
    buffer, base, line = b"", 0, 1
    closer: bytes | None = None
    for chunk in iter(partial(stream.read, MIB), b""):
        buffer += chunk
        place = counted = 0
        while True:
            if closer:
                if (end := buffer.find(closer, place)) < 0:
                    break
                place, closer = end + len(closer), None
            if (found := MARK.search(buffer, place)) is None:
                break
            place, closer = found.end(), OPAQUE.get(found[0])
            if not closer:
                line += buffer.count(b"\n", counted, found.start())
                counted = found.start()
                yield found[0], base + counted, line
        # The end of the buffer may hold the first half of a mark.
        place = max(place, len(buffer) - LONGEST_MARK)
        line += buffer.count(b"\n", counted, place)
        buffer, base = buffer[place:], base + place


@dataclass
class _Collector:
    """A parser target. Markup inside a field stays markup, as in a statement without CDATA."""

    spool: Spool
    fields: list[Field] = field(default_factory=list)
    open_tags: list[str] = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)
    # Set while a field is open, which is at this depth.
    content: IO[bytes] | None = None
    depth: int = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.open_tags.append(tag)
        if self.content:
            written = "".join(f' {key}="{html.escape(value)}"' for key, value in attributes.items())
            self.data(f"<{tag}{written}>")
        elif len(self.open_tags) > 1 and tag != "img":
            self.content = tempfile.SpooledTemporaryFile(MIB, dir=str(self.spool.folder))  # noqa: SIM115
            self.attributes, self.depth = attributes, len(self.open_tags)

    def data(self, text: str) -> None:
        if self.content:
            self.content.write(text.encode())
            if self.content.tell() > bounds.MAX_FILE_BYTES:
                name = f"<{self.open_tags[self.depth - 1]}>"
                raise SizeLimitError("file-size", PAST_LIMIT, bounds.MAX_FILE_BYTES, name=name)

    def end(self, tag: str) -> None:
        if self.content and len(self.open_tags) == self.depth:
            self._close_field(tag, self.content)
        elif tag != "br":
            self.data(f"</{tag}>")
        self.open_tags.pop()

    def _close_field(self, tag: str, content: IO[bytes]) -> None:
        if len(self.fields) >= MOST_FIELDS:
            check_case_count(MOST_FIELDS)
        with content:
            is_short = content.tell() <= 4 * KIB
            content.seek(0)
            if is_short:
                self.fields.append(Field(tag, self.attributes, short=content.read().decode()))
            else:
                file = self.spool.add(iter(partial(content.read, MIB), b""))
                self.fields.append(Field(tag, self.attributes, file))
        self.content = None

    def close(self) -> list[Field]:
        return self.fields
