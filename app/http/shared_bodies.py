"""Answers many readers with one body, which is encoded, hashed and compressed only once."""

import hashlib
import zlib
from collections.abc import Callable
from functools import cached_property

from fastapi import Request, Response

GZIP_WINDOW = 16 + zlib.MAX_WBITS
LEVEL = 3


class SharedBody:
    def __init__(self, text: str, media_type: str) -> None:
        self.text, self._media_type = text, media_type
        self._bytes = text.encode()
        self._digest = hashlib.sha256(self._bytes).hexdigest()

    @cached_property
    def _compressed(self) -> tuple[bytes, "zlib._Compress"]:
        compressor = zlib.compressobj(LEVEL, wbits=GZIP_WINDOW)
        return compressor.compress(self._bytes) + compressor.flush(zlib.Z_SYNC_FLUSH), compressor

    def answer(
        self, request: Request, ending: Callable[[], str] = str, ending_key: object = None
    ) -> Response:
        """304 if the reader has it already. The tag is made from what is sent, and tells no more.

        `ending` gives this reader's own part, which changes only with the repr of `ending_key`.
        It must hold no secret, since the compressed length would tell of it.
        """
        tag = hashlib.sha256(f"{self._digest}{ending_key!r}".encode()).hexdigest()[:32]
        headers = {"ETag": f'W/"{tag}"', "Vary": "Accept-Encoding"}
        if f'"{tag}"' in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
        own = ending().encode()
        if "gzip" not in request.headers.get("accept-encoding", ""):
            return Response(self._bytes + own, headers=headers, media_type=self._media_type)
        start, compressor = self._compressed
        rest = compressor.copy()
        body, headers["Content-Encoding"] = start + rest.compress(own) + rest.flush(), "gzip"
        return Response(body, headers=headers, media_type=self._media_type)
