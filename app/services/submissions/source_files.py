"""Reads a stored submission's files as its compiler gets them."""

from collections.abc import Iterable, Mapping

from sqlalchemy.orm import Session

from app.db import blobs
from app.db.models import SubmissionFile
from app.domain.wording import Wording, say
from app.files.encoding import UNICODE, shown_encoding
from app.languages.sources import as_utf8


def read_program(session: Session, files: Iterable[SubmissionFile]) -> dict[str, bytes]:
    """By name, the main one first. Code is in UTF-8, and any other file is as it was sent."""
    return {file.name: as_utf8(blobs.get(session, file.sha256), file.encoding) for file in files}


def encoding_notes(codecs: Mapping[str, str | None]) -> list[Wording]:
    """One for each file that was not in Unicode, given the codecs by file name."""
    note = say("{name} was read as {encoding}. If its text looks wrong, save it as UTF-8.")
    return [
        note.format(name=name, encoding=shown_encoding(codec))
        for name, codec in codecs.items()
        if codec and codec not in UNICODE
    ]
