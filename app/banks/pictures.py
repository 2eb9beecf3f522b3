"""Gives a statement's pictures names and places in the package."""

import base64
import binascii
import html
from collections.abc import Mapping
from urllib.parse import unquote

from app.banks.foreign import ForeignProblem
from app.packages.files import File

# By what the file begins with, since addresses such as pic.php?id=7 do not tell.
ENDINGS = {
    b"\x89PNG": "png",
    b"\xff\xd8\xff": "jpg",
    b"GIF8": "gif",
    b"RIFF": "webp",
    b"BM": "bmp",
}


class Pictures:
    """Called with a `src`, it stores that picture and returns its name, or None if it lacks it."""

    def __init__(self, problem: ForeignProblem, by_address: Mapping[str, File]) -> None:
        self._problem = problem
        self._known = {_plain(address): file for address, file in by_address.items()}
        self._names: dict[str, str] = {}

    def __call__(self, source: str) -> str | None:
        if (file := self._find(source)) is None or (ending := _ending(file)) is None:
            return None
        name = self._names.setdefault(file.sha256, f"picture-{len(self._names) + 1}.{ending}")
        self._problem.untouched[f"statement/{name}"] = file
        return name

    def has_stored(self, file: File) -> bool:
        return file.sha256 in self._names

    def _find(self, source: str) -> File | None:
        if source.startswith("data:"):
            data = from_base64(unquote(source.partition(";base64,")[2]))
            return self._problem.spool.add([data]) if data else None
        if (address := _plain(source)) in self._known:
            return self._known[address]
        # An export lists the whole address, where the statement may have a relative one.
        tail = "/" + address.lstrip("./")
        fitting = [file for known, file in self._known.items() if known.endswith(tail)]
        return fitting[0] if len(fitting) == 1 else None


def from_base64(text: str) -> bytes:
    """Empty if it is damaged."""
    try:
        return base64.b64decode(text + "==")
    except (binascii.Error, ValueError):
        return b""


def _plain(address: str) -> str:
    return unquote(html.unescape(address.strip()))


def _ending(file: File) -> str | None:
    with file.locate().open("rb") as stream:
        head = stream.read(1024)
    found = (ending for start, ending in ENDINGS.items() if head.startswith(start))
    return next(found, "svg" if b"<svg" in head else None)
