"""Takes the files out of a zip or a folder, within the bounds, and tidies the text among them."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO

from app.domain.errors import InvalidInputError, SizeLimitError, TooLargeError
from app.domain.text import printable
from app.domain.wording import Wording, joined, say
from app.files.encoding import DEFAULT, Decoding
from app.files.names import is_system_file, listing, shown_name
from app.packages import bounds, domjudge_scoring, figures, yaml_files
from app.packages.constants import with_constants
from app.packages.files import File, PackageFileError, Spool, is_portable
from app.packages.links import without_links
from app.packages.metadata import DOMJUDGE_FILE, PROBLEM_FILE, TIME_LIMIT_FILE
from app.packages.sources import Entry, folder_listing, unreadable, zip_listing
from app.packages.supplement import SUPPLEMENT_FILE, read_supplement
from app.packages.tidying import tidy_files

ROOT_FILES = (PROBLEM_FILE, DOMJUDGE_FILE)
# Students only read these, so any name does.
PUBLIC_FOLDERS = ("statement", "problem_statement", "attachments")
# Nothing is judged by these, and a contest's repository often links them to shared files.
DOCUMENT = re.compile(
    r"((problem_)?statement|solution|problem_slide)/.*|[^/]*\.(pdf|md|tex|txt|html)|(?i:licen[cs]e)"
)
# Attachments, pictures and the data that tests the validators must stay as they are.
TEST_DATA = re.compile(r"data/(sample|secret)/.*\.(in|ans|out|interaction|statement|download)")
OTHER_TEXT = re.compile(
    r"[^/]*\.(yaml|ini)|submissions/.*|(include|exercise)/.*|graders/.*|\w*validators?/.*"
    r"|(problem_)?statement/.*\.(md|tex)|data/.*\.yaml"
)


def unpack_path(
    path: Path, spool: Spool, notes: list[Wording], decoding: Decoding = DEFAULT
) -> dict[str, File]:
    if path.is_dir():
        return unpack_listing(folder_listing(path), spool, notes, decoding)
    try:
        file = path.open("rb")
    except OSError as error:
        raise unreadable(error) from error
    with file:
        return unpack_zip(file, shown_name(path.name), spool, notes, decoding)


def unpack_zip(
    file: IO[bytes], name: str, spool: Spool, notes: list[Wording], decoding: Decoding = DEFAULT
) -> dict[str, File]:
    return unpack_listing(zip_listing(file, name), spool, notes, decoding)


def unpack_listing(
    listed: Sequence[Entry], spool: Spool, notes: list[Wording], decoding: Decoding
) -> dict[str, File]:
    entries = by_path(listed)
    root = _root_of(entries)
    if outside := [path for path in entries if not path.startswith(root)]:
        note = say("Skipped, since they are outside the package's folder: {names}.")
        notes.append(note.format(names=listing(outside)))
    inside = {path[len(root) :]: entry for path, entry in entries.items() if path.startswith(root)}
    misnamed, unreachable = [], []

    def is_wanted(path: str) -> bool:
        if path.rpartition("/")[2].startswith("."):
            return path == TIME_LIMIT_FILE
        if not (allowed := _is_allowed(path)):
            misnamed.append(path)
        return allowed

    def can_do_without(path: str) -> bool:
        if is_document := bool(DOCUMENT.fullmatch(path)):
            unreachable.append(path)
        return is_document

    files = extract(without_links(inside, is_wanted, can_do_without), spool)
    if unreachable:
        note = say("Skipped, since they are links to nothing in the package: {names}.")
        notes.append(note.format(names=listing(unreachable)))
    if misnamed:
        note = say(
            "Skipped, since the format allows only letters, digits and _ . - in names: {names}."
        )
        notes.append(note.format(names=listing(misnamed)))
    files = _as_before_export(files, spool)
    for pattern, its_decoding in ((TEST_DATA, decoding), (OTHER_TEXT, decoding.for_other_files())):
        texts = {path: file for path, file in files.items() if pattern.fullmatch(path)}
        files |= tidy_files(texts, its_decoding, spool, notes)
    files = with_constants(files, spool)
    return (
        files | figures.drawings(files, spool, notes) | domjudge_scoring.marks(files, spool, notes)
    )


def _as_before_export(files: dict[str, File], spool: Spool) -> dict[str, File]:
    supplement = read_supplement(files)
    if not supplement.added and not supplement.moved:
        return files
    restored = {
        path: file
        for path, file in files.items()
        if path not in supplement.moved and supplement.added.get(path) != file.sha256
    }
    for path, origin in supplement.moved.items():
        if not _is_allowed(origin) or origin != _clean_path(origin):
            cause = say("{path} is no valid path.", path=shown_name(origin))
            raise PackageFileError("path-invalid", cause, SUPPLEMENT_FILE)
        if path in files:
            # A file that was edited since the export wins.
            restored.setdefault(origin, files[path])
    if raised := supplement.raised_code:
        values = yaml_files.load(yaml_files.text_of(restored, PROBLEM_FILE), PROBLEM_FILE)
        if (
            isinstance(limits := values.get("limits"), dict)
            and limits.get("code") == raised.written
        ):
            del limits["code"]
            limits |= {"code": raised.own} if raised.own else {}
            restored[PROBLEM_FILE] = spool.add_text(yaml_files.dump(values))
    return restored | supplement.but(added={}, moved={}, raised_code=None).as_files(spool)


def _is_allowed(path: str) -> bool:
    return is_portable(path) or path.partition("/")[0] in PUBLIC_FOLDERS


def _clean_path(path: str) -> str:
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if ".." in parts or re.match("/.|[A-Za-z]:/", path):
        raise PackageFileError("path-outside", "the path leads outside the zip.", path)
    if len(path) > bounds.MAX_PATH_LENGTH or len(parts) > bounds.MAX_DEPTH:
        cause = say("{name}: a path may have at most {most} characters and {depth} levels.")
        most, depth = bounds.MAX_PATH_LENGTH, bounds.MAX_DEPTH
        raise TooLargeError("path-length", cause, name=shown_name(path), most=most, depth=depth)
    return " ".join(printable(unicodedata.normalize("NFC", "/".join(parts))).splitlines())


def by_path(
    listed: Sequence[Entry], on_system_file: Callable[[str], None] = lambda _: None
) -> dict[str, Entry]:
    """Without folders and system files."""
    entries: dict[str, Entry] = {}
    for entry in listed:
        path = _clean_path(entry.path)
        if entry.path.endswith("/") or not path:
            continue
        if is_system_file(path):
            on_system_file(path)
        elif entries.setdefault(path, entry) is not entry:
            raise PackageFileError("path-clash", "the zip holds two files with this name.", path)
    return entries


def extract(entries: Mapping[str, Entry], spool: Spool) -> dict[str, File]:
    """A file that several links stand for is unpacked once."""
    distinct = dict.fromkeys(entries.values())
    for entry in distinct:
        if entry.size > bounds.MAX_FILE_BYTES:
            cause = say("{name} is past the limit of {limit} a file.")
            raise SizeLimitError(
                "file-size", cause, bounds.MAX_FILE_BYTES, name=shown_name(entry.path)
            )
    if sum(entry.size for entry in distinct) > bounds.MAX_UNPACKED_BYTES:
        cause = say("Unpacked, the files are past the limit of {limit}.")
        raise SizeLimitError("unpacked-size", cause, bounds.MAX_UNPACKED_BYTES)
    unpacked = {entry: spool.add(entry.chunks()) for entry in distinct}
    return {path: unpacked[entry] for path, entry in entries.items()}


def _root_of(entries: Mapping[str, Entry]) -> str:
    """The wrapping folders, with a final slash."""
    split = (path.rpartition("/") for path in entries)
    roots = sorted({folder + slash for folder, slash, name in split if name in ROOT_FILES}, key=len)
    if not roots:
        cause = say("This is not a problem package: it has no problem.yaml.")
        found = say("It holds {names}.") if entries else say("It is empty.")
        raise InvalidInputError(
            "not-a-package", joined([cause, found]), names=listing(list(entries))
        )
    if not all(root.startswith(roots[0]) for root in roots):
        cause = say("This holds several packages: {names}. Import them one at a time.")
        raise InvalidInputError("several-packages", cause, names=listing(sorted(roots)))
    return roots[0]
