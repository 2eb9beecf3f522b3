"""Serves styles and scripts from memory, under an address that changes with their content.

One digest covers all of them, so that a script can import another by a relative address.
"""

import gzip
import hashlib
from functools import cache
from pathlib import Path

from fastapi import APIRouter, Request, Response

from app.domain.errors import NotFoundError
from app.domain.text import quoted

HERE = Path(__file__).parent
FOLDERS = {"": HERE / "static", "teaching/": HERE / "teaching" / "static"}
# Not from the host's table of types, which may be missing or wrong.
MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
}

router = APIRouter()


@cache
def _files() -> dict[str, bytes]:
    return {
        prefix + path.relative_to(folder).as_posix(): path.read_bytes()
        for prefix, folder in FOLDERS.items()
        for path in sorted(folder.rglob("*"))
        if path.suffix in MEDIA_TYPES
    }


@cache
def _digest() -> str:
    hashes = [(name, hashlib.sha256(data).hexdigest()) for name, data in _files().items()]
    return hashlib.sha256(repr(hashes).encode()).hexdigest()[:12]


@cache
def _compressed(name: str) -> bytes:
    return gzip.compress(_files()[name], mtime=0)


def static_url(name: str) -> str:
    if name not in _files():
        raise LookupError(f"There is no static file {name}.")
    return f"/static/{_digest()}/{name}"


@router.get("/static/{digest}/{name:path}")
def static_file(request: Request, digest: str, name: str) -> Response:
    if name not in _files():
        raise NotFoundError("no-file", "There is no file {name}.", name=quoted(name))
    # A page from before an upgrade still gets a file, but must not keep it.
    keep = "public, max-age=31536000, immutable" if digest == _digest() else "no-store"
    headers = {"Cache-Control": keep, "Vary": "Accept-Encoding"}
    body = _files()[name]
    if "gzip" in request.headers.get("accept-encoding", ""):
        body, headers["Content-Encoding"] = _compressed(name), "gzip"
    return Response(body, headers=headers, media_type=MEDIA_TYPES[Path(name).suffix])
