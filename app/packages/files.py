"""A package's files by their path in it. A path is only a key, and never names a file on disk."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from app.domain.errors import InvalidFileError, SizeLimitError
from app.domain.wording import Wording, say
from app.files.names import shown_name

PORTABLE_NAME = re.compile(r"[a-zA-Z0-9_][a-zA-Z0-9_.-]{0,254}")
PAST_LIMIT = say("{name} is past the limit of {limit}.")


class PackageFileError(InvalidFileError):
    """A fault in the file or folder at `path` in a package."""

    def __init__(
        self, code: str, cause: str | Wording, path: str, line: int | None = None, **values: object
    ) -> None:
        super().__init__(code, say(cause, **values), file=shown_name(path), line=line)


@dataclass(frozen=True)
class File:
    sha256: str
    size: int
    # Stored files are fetched only when they are needed.
    locate: Callable[[], Path]
    is_stored: bool = False

    def read(self) -> bytes:
        return self.locate().read_bytes()


Files = Mapping[str, File]


class Spool:
    """Writes files under numbers into a folder, which its owner removes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._numbers = count()

    def add(self, chunks: Iterable[bytes]) -> File:
        path = self.folder / str(next(self._numbers))
        digest = hashlib.sha256()
        with path.open("xb") as file:
            for chunk in chunks:
                digest.update(chunk)
                file.write(chunk)
            return File(digest.hexdigest(), file.tell(), partial(Path, path))

    def add_text(self, text: str) -> File:
        return self.add([text.encode()])


def under(files: Files, folder: str) -> dict[str, File]:
    """The files in a folder, at any depth, by their path from there."""
    prefix = f"{folder}/"
    return {path[len(prefix) :]: file for path, file in files.items() if path.startswith(prefix)}


def read_small(files: Files, path: str, max_bytes: int) -> bytes:
    if files[path].size > max_bytes:
        raise SizeLimitError("file-size", PAST_LIMIT, max_bytes, name=shown_name(path))
    return files[path].read()


def is_portable(path: str) -> bool:
    return all(PORTABLE_NAME.fullmatch(part) for part in path.split("/"))
