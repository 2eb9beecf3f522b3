"""Reads an upload: one text file, or a zip of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from app.domain.errors import GridjudgeError, InvalidFileError
from app.domain.grid import GridMap, MapFormat
from app.domain.limits import UploadLimits
from app.domain.wording import Wording, say
from app.files.encoding import DEFAULT, Decoding
from app.files.magic import is_zip
from app.files.names import case_names, shown_name
from app.problems.reading.archive import Member, unpack
from app.problems.reading.budget import Budget
from app.problems.reading.notes import FileNotes
from app.problems.reading.parser import MapParser
from app.problems.reading.text import read_lines

_DEFAULT_LIMITS = UploadLimits()


@dataclass(frozen=True)
class MapFile:
    # Printable, at most 100 characters, and unique within the upload.
    name: str
    maps: tuple[GridMap, ...]
    # As it was sent, or its path in the zip.
    source: str = field(default="", compare=False)


@dataclass(frozen=True)
class Upload:
    files: tuple[MapFile, ...]
    # Sentences on what was tidied or skipped, each naming its file.
    notes: tuple[Wording, ...]
    # Why each other file of a zip is not used.
    skipped: Mapping[str, Wording] = field(default_factory=dict)


def read_upload(
    data: bytes,
    file_name: str,
    slug: str,
    formats: Mapping[str, MapFormat],
    limits: UploadLimits = _DEFAULT_LIMITS,
    decoding: Decoding = DEFAULT,
) -> Upload:
    """The maps for the problem `slug`, or InvalidFileError, or TooLargeError.

    `formats` holds every known problem, so that a file for another one is told which.
    """
    file = shown_name(file_name)
    budget = Budget(limits)
    budget.size.spend(len(data), file)
    skipped: dict[str, Wording] = {}
    if is_zip(data):
        members, remarks = unpack(data, file, budget, skipped)
    else:
        members, remarks = [Member(file_name, file, data)], []

    files, notes = [], []
    for name, member in zip(case_names([each.path for each in members]), members, strict=True):
        file_notes = FileNotes()
        lines = read_lines(member.data, member.label, file_notes, budget, decoding)
        try:
            maps = _read_maps(lines, member.label, slug, formats, file_notes, budget)
        except InvalidFileError as error:
            if file_notes.encoding.startswith("UTF"):
                raise
            cause = say("{cause} It was read as {name}. If that is wrong, name its `encoding`.")
            cause = cause.format(cause=error.cause, name=file_notes.encoding)
            raise InvalidFileError(error.code, cause, file=error.file, line=error.line) from error
        files.append(MapFile(name, maps, shown_name(member.path)))
        notes += file_notes.sentences(member.label)
    return Upload(tuple(files), (*notes, *remarks), skipped)


def _read_maps(
    lines: list[str],
    label: str,
    slug: str,
    formats: Mapping[str, MapFormat],
    notes: FileNotes,
    budget: Budget,
) -> tuple[GridMap, ...]:
    maps = MapParser(lines, label, formats[slug], formats.values(), notes, budget).maps()
    try:
        first_map = next(maps)
    except InvalidFileError as error:
        other = next(
            (name for name in formats if name != slug and _starts_as(lines, name, formats)), None
        )
        if other is None:
            raise
        raise InvalidFileError(
            "map-of-other-problem",
            "it reads as a {other} map, not a {slug} map. Use the file with {other}.",
            file=error.file,
            line=error.line,
            other=other,
            slug=slug,
        ) from error
    return (first_map, *maps)


def _starts_as(lines: Sequence[str], slug: str, formats: Mapping[str, MapFormat]) -> bool:
    budget = Budget(_DEFAULT_LIMITS)
    try:
        next(MapParser(lines, "", formats[slug], formats.values(), FileNotes(), budget).maps())
    except GridjudgeError:
        return False
    return True
