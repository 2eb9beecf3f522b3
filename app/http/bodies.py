"""Reads bodies that are the content itself or a form that holds it, and sends large ones."""

import re
import tempfile
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import quote

from anyio import to_thread
from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.types import Message

from app.domain.errors import InvalidInputError, TooLargeError
from app.domain.limits import MIB
from app.domain.text import quoted
from app.domain.wording import Wording, joined, say
from app.files.encoding import Decoding
from app.files.uploads import Upload
from app.http.errors import body_too_large
from app.packages import bounds
from app.services.core.context import Context
from app.services.core.stored_bytes import Download
from app.services.problems.package_store import incoming_folder

# Holds the largest source even when JSON escapes every byte of it.
MAX_BODY_BYTES = 2 * MIB
# Anybody can send a login, and many may be waiting in memory.
MAX_LOGIN_BYTES = 16 * 1024
# With room for the form around the zip.
MAX_UPLOAD_BYTES = bounds.MAX_ZIP_BYTES + 2 * MIB
BINARY_SCHEMA = {"type": "string", "format": "binary"}


def limited(request: Request, max_bytes: int) -> Request:
    """For a route whose own limit is higher, because it depends on what is asked for."""
    too_large = body_too_large(max_bytes)
    if int(request.headers.get("content-length", 0)) > max_bytes:
        raise too_large
    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        if received > max_bytes:
            raise too_large
        return message

    return Request(request.scope, receive)


def is_multipart(request: Request) -> bool:
    return request.headers.get("content-type", "").lower().startswith("multipart/form-data")


@asynccontextmanager
async def open_form(
    request: Request,
    max_files: int = 8,
    max_fields: int = 8,
    max_part_size: int = MIB,
    advice: Wording | None = None,
) -> AsyncIterator[FormData]:
    """Its large files are on disk. `advice` is for one who sends too many."""
    try:
        form = await request.form(
            max_files=max_files, max_fields=max_fields, max_part_size=max_part_size
        )
    except (ValueError, LookupError) as error:
        cause = say("The body is not a valid multipart form.")
        raise InvalidInputError("form-invalid", cause) from error
    except HTTPException as error:
        if not error.detail.startswith("Too many files"):
            raise
        cause = say("The form has more than {limit:,} files, which is the most that it takes.")
        if advice:
            cause = joined([cause, advice])
        raise TooLargeError("too-many-files", cause, limit=max_files) from error
    try:
        yield form
    finally:
        await form.close()


def check_fields(form: FormData, taken: Collection[str]) -> None:
    if strays := form.keys() - {*taken, "encoding"}:
        raise InvalidInputError(
            "field-unknown",
            "The form's field {name} would be ignored. It takes {names}; give the rest in the URL.",
            name=quoted(min(strays)),
            names=", ".join(f"`{name}`" for name in (*taken, "encoding")),
        )


def text_in(form: FormData, field: str) -> str | None:
    if isinstance(value := form.get(field), UploadFile):
        raise InvalidInputError("field-invalid", "`{field}` must be text, not a file.", field=field)
    return value


def uploads_in(form: FormData, decoding: Decoding, field: str = "file") -> list[Upload]:
    """At least one. The form's `encoding` applies to them."""
    sent = form.getlist(field)
    files = [each for each in sent if isinstance(each, UploadFile)]
    if not files or len(files) < len(sent):
        cause = say("The form has no file in a field named `{field}`. With curl: -F {field}=@PATH.")
        raise InvalidInputError("file-missing", cause, field=field)
    decoding = decoding.naming(text_in(form, "encoding"))
    return [Upload(each.filename or "", each.file, decoding) for each in files]


def only_file(form: FormData, decoding: Decoding, field: str = "file") -> Upload:
    if (count := len(form.getlist(field))) > 1:
        cause = say("The form has {count} fields named `{field}`. Send one.")
        raise InvalidInputError("field-repeated", cause, count=count, field=field)
    return uploads_in(form, decoding, field)[0]


@asynccontextmanager
async def spooled_file(
    context: Context, request: Request, decoding: Decoding
) -> AsyncIterator[Upload]:
    """The body, or the form's one file, without holding a large one in memory."""
    if is_multipart(request):
        async with open_form(request) as form:
            upload = only_file(form, decoding)
            check_fields(form, ["file"])
            yield upload
        return
    with tempfile.SpooledTemporaryFile(MAX_BODY_BYTES, dir=str(incoming_folder(context))) as spool:
        async for chunk in request.stream():
            await to_thread.run_sync(spool.write, chunk)
        spool.seek(0)
        yield Upload("", spool, decoding)


@asynccontextmanager
async def file_with_testlib(
    context: Context, request: Request, decoding: Decoding
) -> AsyncIterator[tuple[Upload, Upload | None]]:
    """Like `spooled_file`, for problems: a form may also hold the header that checkers include."""
    if not is_multipart(request):
        async with spooled_file(context, request, decoding) as upload:
            yield upload, None
        return
    async with open_form(request) as form:
        upload = only_file(form, decoding)
        check_fields(form, ["file", "testlib"])
        yield upload, only_file(form, decoding, "testlib") if form.get("testlib") else None


def streamed(
    content: Download, media_type: str, headers: Mapping[str, str] | None = None
) -> StreamingResponse:
    with_length = {**(headers or {}), "Content-Length": str(content.size)}
    return StreamingResponse(content.chunks, headers=with_length, media_type=media_type)


def attachment(
    name: str, content: bytes | Download, media_type: str = "application/octet-stream"
) -> Response:
    """A download under this name, which may be a user's own."""
    plain = re.sub(r"[^A-Za-z0-9_.+-]", "_", name)
    exact = "" if plain == name else f"; filename*=UTF-8''{quote(name, safe='', errors='replace')}"
    headers = {"Content-Disposition": f'attachment; filename="{plain}"{exact}'}
    if isinstance(content, Download):
        return streamed(content, media_type, headers)
    return Response(content, 200, headers, media_type)


def multipart_schema(**fields: dict[str, Any]) -> dict[str, Any]:
    properties = {"file": BINARY_SCHEMA, "encoding": {"type": "string"}, **fields}
    schema = {"type": "object", "properties": properties, "required": ["file"]}
    return {"multipart/form-data": {"schema": schema}}


def documented_body(content: Mapping[str, Any]) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": content}}


FORM_WITH_TESTLIB = multipart_schema(testlib={**BINARY_SCHEMA, "description": "testlib.h"})
MAP_FILE_BODY = documented_body(
    {
        "text/plain": {"schema": {"type": "string"}, "example": "2 3\nYBE\nEET\n0 0\n"},
        "application/zip": {"schema": BINARY_SCHEMA},
        **multipart_schema(),
    }
)
