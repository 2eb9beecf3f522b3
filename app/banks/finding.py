"""Finds the problems in an XML file, a zip or a folder, and tells their formats."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial
from pathlib import Path, PurePosixPath

from app.banks import fps, fps_items, hydro, polygon
from app.banks.foreign import ForeignProblem
from app.banks.writing import as_package
from app.domain.errors import InvalidInputError, SizeLimitError, TooLargeError
from app.domain.limits import KIB, MIB
from app.domain.wording import Wording, joined, say
from app.files.encoding import TYPED, Decoding
from app.files.magic import is_zip
from app.files.names import listing, natural_order, shown_name
from app.packages import bounds, tidying
from app.packages.files import File, Spool
from app.packages.links import without_links
from app.packages.metadata import PROBLEM_FILE
from app.packages.sources import Entry, folder_listing, too_many_entries, unreadable, zip_listing
from app.packages.unpacking import ROOT_FILES, by_path, extract, unpack_listing

MAX_PROBLEMS = 3000
MAX_ENTRIES = 100_000
MAX_UNPACKED_BYTES = 4096 * MIB
# An editor that saves in another encoding leaves the declaration, so it only names a candidate.
DECLARED_ENCODING = re.compile(r"""<\?xml[^>]*encoding=["'](?!utf)([\w-]+)""", re.IGNORECASE)
ROOT_TAG = re.compile(r"<(fps|problem)[\s>]")
# Polygon adds large builds of its programs. Those among Hydro's additional files are for students.
BUILT_PROGRAM = re.compile(r"(?!additional_file/).*\.(exe|jar)")


class Format(StrEnum):
    FPS = "FPS"
    HYDRO = "Hydro"
    POLYGON = "Polygon"
    KATTIS = "Kattis"


@dataclass
class Conversion:
    files: dict[str, File]
    notes: list[Wording]
    warnings: list[Wording] = field(default_factory=list)
    doubts: list[Wording] = field(default_factory=list)
    key: str = ""
    is_hidden: bool = False


@dataclass(frozen=True)
class Found:
    # None for a zip that cannot be read.
    format: Format | None
    # Where it lies, for messages.
    origin: str
    # Its folder's or file's name, which may serve as its slug. Empty in FPS.
    name: str
    convert: Callable[[], Conversion]
    # If it can be told before converting.
    title: str = ""


class Finder:
    """What it finds can be converted for as long as `open_files` is open."""

    def __init__(self, spool: Spool, decoding: Decoding, open_files: ExitStack) -> None:
        self._spool, self._decoding, self._open_files = spool, decoding, open_files
        self._room, self._entries_left = MAX_UNPACKED_BYTES, MAX_ENTRIES
        # What lay outside every problem.
        self.skipped: list[str] = []

    def problems_in(self, path: Path, name: str) -> list[Found]:
        """At least one."""
        found = []
        for each in self._in_path(path, name):
            found.append(each)
            if len(found) > MAX_PROBLEMS:
                cause = say("A bank may have at most {most:,} problems. Split it.")
                raise TooLargeError("problem-count", cause, most=MAX_PROBLEMS)
        if not found:
            cause = say("This holds no problem in the format of FPS, Hydro, Polygon or Kattis.")
            content = [say("It holds {names}.", names=listing(self.skipped))] * bool(self.skipped)
            raise InvalidInputError("not-a-bank", joined([cause, *content]))
        return found

    def _in_path(self, path: Path, name: str) -> Iterator[Found]:
        if path.is_dir():
            return self._in_listing(folder_listing(path, MAX_ENTRIES), name, "", may_nest=True)
        try:
            with path.open("rb") as stream:
                head = stream.read(64 * KIB)
        except OSError as error:
            raise unreadable(error) from error
        if not is_zip(head) and _root_tag(head) == "fps":
            return self._in_fps(File("", path.stat().st_size, lambda: path), shown_name(name))
        if not is_zip(head) and _text(head).lstrip().startswith("<"):
            return iter(())
        return self._in_listing(self._zip(path, name), name, "", may_nest=True)

    def _zip(self, path: Path, name: str) -> list[Entry]:
        stream = self._open_files.enter_context(path.open("rb"))
        listed = zip_listing(stream, shown_name(name), MAX_ENTRIES)
        self._entries_left -= len(listed)
        if self._entries_left < 0:
            raise too_many_entries(say("The bank"), MAX_ENTRIES)
        return listed

    def _in_listing(
        self, listed: Sequence[Entry], name: str, above: str, *, may_nest: bool
    ) -> Iterator[Found]:
        entries = by_path(listed)
        self._room -= sum(entry.size for entry in entries.values())
        if self._room < 0:
            cause = say("Unpacked, the files are past the limit of {limit}.")
            raise SizeLimitError("unpacked-size", cause, MAX_UNPACKED_BYTES)
        roots, loose = _by_root(entries)
        for path in sorted([*roots, *loose], key=natural_order):
            origin = shown_name((above + path).rstrip("/") or name)
            if path in roots:
                own_name = PurePosixPath(path).name or PurePosixPath(name).stem
                yield self._in_folder(roots[path], origin, own_name)
            elif path.lower().endswith(".xml") and _root_tag(_head(loose[path])) == "fps":
                yield from self._sparing_others(
                    origin, partial(self._in_fps_entry, loose[path], origin)
                )
            elif may_nest and path.lower().endswith((".zip", ".kpp")):
                yield from self._sparing_others(
                    origin, partial(self._in_zip_entry, loose[path], path)
                )
            else:
                self.skipped.append(above + path)

    def _sparing_others(self, origin: str, find: Callable[[], Iterator[Found]]) -> Iterator[Found]:
        try:
            yield from find()
        except (InvalidInputError, TooLargeError) as error:
            if min(self._room, self._entries_left) < 0:
                raise
            yield Found(None, origin, "", partial(_fail, error))

    def _in_fps_entry(self, entry: Entry, origin: str) -> Iterator[Found]:
        return self._in_fps(self._spool.add(entry.chunks()), origin)

    def _in_zip_entry(self, entry: Entry, path: str) -> Iterator[Found]:
        listed = self._zip(self._spool.add(entry.chunks()).locate(), path)
        return self._in_listing(listed, path, f"{path}/", may_nest=False)

    def _in_fps(self, file: File, label: str) -> Iterator[Found]:
        decoding = self._decoding
        with file.locate().open("rb") as stream:
            declared = DECLARED_ENCODING.search(_text(stream.read(KIB)))
        if declared and not decoding.named:
            decoding = decoding.naming(declared[1]).for_other_files()
        if self._decoding.named or not fps_items.has_prose_in_utf8(file.locate()):
            file = tidying.in_utf8(file, decoding, self._spool)
        for item in fps_items.items_in(file.locate(), label):
            origin = f"{label}:{item.line}"
            yield Found(Format.FPS, origin, "", partial(self._convert_item, item), item.title)

    def _convert_item(self, item: fps_items.Item) -> Conversion:
        return _written(fps.convert(item.fields(self._spool), self._spool), TYPED)

    def _in_folder(self, entries: Mapping[str, Entry], origin: str, name: str) -> Found:
        kind = _format_of(entries)

        def convert() -> Conversion:
            if len(entries) > bounds.MAX_ENTRIES:
                raise too_many_entries(origin)
            if kind is Format.KATTIS:
                notes: list[Wording] = []
                listed = [replace(entry, path=path) for path, entry in entries.items()]
                return Conversion(unpack_listing(listed, self._spool, notes, self._decoding), notes)
            wanted = without_links(entries, lambda path: not BUILT_PROGRAM.fullmatch(path))
            converter = hydro if kind is Format.HYDRO else polygon
            problem = converter.convert(extract(wanted, self._spool), self._spool, self._decoding)
            return _written(problem, self._decoding)

        return Found(kind, origin, name, convert)


def _fail(error: Exception) -> Conversion:
    raise error


def _written(problem: ForeignProblem, decoding: Decoding) -> Conversion:
    files = as_package(problem, decoding)
    return Conversion(
        files, problem.notes, problem.warnings, problem.doubts, problem.key, problem.is_hidden
    )


def _by_root(entries: Mapping[str, Entry]) -> tuple[dict[str, dict[str, Entry]], dict[str, Entry]]:
    """The files of each problem's folder, which has a final slash; and the files outside all."""
    roots: dict[str, dict[str, Entry]] = {}
    for path, entry in entries.items():
        folder, slash, name = path.rpartition("/")
        if name in ROOT_FILES or (
            name == polygon.DESCRIPTOR and _root_tag(_head(entry)) == "problem"
        ):
            roots[folder + slash] = {}
    loose = {}
    for path, entry in entries.items():
        above = ("", *(path[: found.end()] for found in re.finditer("/", path)))
        if (root := next((each for each in above if each in roots), None)) is None:
            loose[path] = entry
        else:
            roots[root][path[len(root) :]] = entry
    return {root: own for root, own in roots.items() if own}, loose


def _format_of(entries: Mapping[str, Entry]) -> Format:
    folders = {path.partition("/")[0] for path in entries if "/" in path}
    if "data" in folders and entries.keys() & ROOT_FILES:
        return Format.KATTIS
    if PROBLEM_FILE not in entries:
        return Format.POLYGON if polygon.DESCRIPTOR in entries else Format.KATTIS
    has_own_keys = re.search(r"(?m)^(title|pid):", _text(_head(entries[PROBLEM_FILE])))
    return Format.HYDRO if "testdata" in folders or has_own_keys else Format.KATTIS


def _head(entry: Entry) -> bytes:
    """Empty if it cannot be read. Converting its problem then says why."""
    try:
        return b"" if entry.link_target else next(entry.chunks(), b"")[: 64 * KIB]
    except InvalidInputError:
        return b""


def _text(head: bytes) -> str:
    """Enough to find ASCII markup, in UTF-16 too."""
    return head.replace(b"\0", b"").decode("ascii", "ignore")


def _root_tag(head: bytes) -> str | None:
    found = ROOT_TAG.search(_text(head))
    return found[1] if found else None
