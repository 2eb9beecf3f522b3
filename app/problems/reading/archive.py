"""Takes the map files out of a zip, in memory and within the budget."""

import io
from dataclasses import dataclass

from app.domain.errors import InvalidFileError, InvalidInputError
from app.domain.wording import Wording, say
from app.files.magic import document_kind, is_zip
from app.files.names import NAMELESS, is_system_file, listing, natural_order, shown_name
from app.files.zips import ZipBounds, ZipEntry, list_zip
from app.problems.reading.budget import Budget
from app.problems.reading.skipping import reason_to_skip
from app.problems.reading.text import wrong_kind

_MAX_PATH_LENGTH = 1000
_SYSTEM_FILES_NAMED = 10


@dataclass(frozen=True)
class Member:
    path: str
    # The name for messages: the zip's, then the path inside it.
    label: str
    data: bytes


def unpack(
    data: bytes, file: str, budget: Budget, skipped: dict[str, Wording]
) -> tuple[list[Member], list[Wording]]:
    """The map files in natural order, and notes on the others. Adds those to `skipped`."""
    bounds = ZipBounds(budget.zip_entries, budget.unpacked_size, _MAX_PATH_LENGTH)
    entries = list_zip(io.BytesIO(data), file, bounds)
    names = [entry.stored_name for entry in entries]
    if kind := document_kind(names):
        raise wrong_kind(kind, file)
    budget.path_characters.spend(sum(map(len, names)), file)
    wanted, notes = _choose(entries, file, skipped)
    budget.files.spend(len(wanted), file)
    return [_extract(entry, path, _label(file, path)) for path, entry in wanted], notes


def _label(file: str, path: str) -> str:
    return shown_name(path) if file == NAMELESS else f"{file}/{shown_name(path)}"


def _choose(
    entries: list[ZipEntry], file: str, skipped: dict[str, Wording]
) -> tuple[list[tuple[str, ZipEntry]], list[Wording]]:
    wanted, system_files, notes = [], [], []
    named = [(entry.path(), entry) for entry in entries]
    for path, entry in sorted(named, key=lambda pair: natural_order(pair[0])):
        if path.endswith("/") and not entry.size:
            continue
        if is_system_file(path):
            system_files.append(path)
            skipped[shown_name(path)] = say("they are system files")
        elif why := reason_to_skip(path):
            skipped[shown_name(path)] = why
            notes.append(say("{file}: skipped, since {why}.", file=_label(file, path), why=why))
        else:
            wanted.append((path, entry))
    if system_files:
        names = listing(system_files, _SYSTEM_FILES_NAMED)
        note = say("{file}: skipped as system files: {names}.")
        if file == NAMELESS:
            note = say("Skipped as system files: {names}.")
        notes.append(note.format(file=file, names=names))
    if wanted:
        return wanted, notes
    if not notes:
        raise InvalidFileError("zip-empty", "the zip is empty.", file=file)
    if file == NAMELESS:
        raise InvalidInputError("no-maps", "None of the files holds maps. {note}", note=notes[0])
    cause = say("the zip holds no map files. {note}")
    raise InvalidFileError("no-maps", cause, file=file, note=notes[0])


def _extract(entry: ZipEntry, path: str, label: str) -> Member:
    if entry.is_link:
        cause = say("this is a link, not a file. Zip the file that it points to.")
        raise InvalidFileError("zip-link", cause, file=label)
    if is_zip(data := b"".join(entry.chunks(label))):
        cause = say(
            "this is a zip or an Office document inside the zip. Put only plain text or CSV files "
            "in the zip."
        )
        raise InvalidFileError("zip-nested", cause, file=label)
    return Member(path, label, data)
