"""The user's files."""

import os
from pathlib import Path
from typing import BinaryIO

from app.domain.errors import InvalidInputError
from app.domain.text import printable
from app.domain.wording import say

# More than the judge takes anywhere that the client sends a file.
MOST_BYTES = 256 * 2**20


def as_upload(path: Path) -> tuple[str, tuple[str, bytes]]:
    """The multipart field `file`, with the bytes as they are saved."""
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        cause = say("Cannot read {path}: {why}.")
        raise InvalidInputError("file-unreadable", cause, path=path, why=error.strerror) from error
    if len(data) > MOST_BYTES:
        raise InvalidInputError("too-large", "{path} is far too large to send.", path=path)
    return "file", (printable(path.name), data)


def create_private(path: Path, *, replace: bool) -> BinaryIO:
    def opener(name: str, flags: int) -> int:
        return os.open(name, flags, 0o600)

    try:
        return open(path, "wb" if replace else "xb", opener=opener)
    except OSError as error:
        cause = say("Cannot write {path}: {why}.")
        raise InvalidInputError("file-unwritable", cause, path=path, why=error.strerror) from error


def sheet_format(path: Path) -> str:
    if (ending := path.suffix.lower()) not in (".csv", ".xlsx"):
        cause = say("The name {name} must end in .csv or .xlsx.")
        raise InvalidInputError("bad-option", cause, name=path.name)
    return ending[1:]
