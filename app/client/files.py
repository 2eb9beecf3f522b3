"""The user's files."""

import os
from pathlib import Path
from typing import BinaryIO

from app.domain.errors import InvalidInputError
from app.domain.text import printable

# More than the judge takes anywhere that the client sends a file.
MOST_BYTES = 256 * 2**20


def as_upload(path: Path) -> tuple[str, tuple[str, bytes]]:
    """The multipart field `file`, with the bytes as they are saved."""
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InvalidInputError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > MOST_BYTES:
        raise InvalidInputError(f"{path} is far too large to send.")
    return "file", (printable(path.name), data)


def create_private(path: Path, *, replace: bool) -> BinaryIO:
    def opener(name: str, flags: int) -> int:
        return os.open(name, flags, 0o600)

    try:
        return open(path, "wb" if replace else "xb", opener=opener)
    except OSError as error:
        raise InvalidInputError(f"Cannot write {path}: {error.strerror}.") from error


def sheet_format(path: Path) -> str:
    if (ending := path.suffix.lower()) not in (".csv", ".xlsx"):
        raise InvalidInputError(f"The name {path.name} must end in .csv or .xlsx.")
    return ending[1:]
