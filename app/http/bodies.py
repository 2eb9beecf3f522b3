"""Reads bodies that are the content itself or a form that holds it, and sends large ones."""

import tempfile
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from anyio import to_thread
from fastapi import Request
from fastapi.responses import StreamingResponse
from starlette.datastructures import FormData, UploadFile
from starlette.types import Message

from app.domain.errors import InvalidInputError, TooLargeError
from app.domain.limits import MIB, describe_size
from app.domain.text import quoted
from app.packages import bounds
from app.services.core.stored_bytes import Download
from app.services.importing.package_import import Upload

# Holds the largest source even when JSON escapes every byte of it.
MAX_BODY_BYTES = 2 * MIB
# Anybody can send a login, and many may be waiting in memory.
MAX_LOGIN_BYTES = 16 * 1024
# With room for the form around the zip.
MAX_UPLOAD_BYTES = bounds.MAX_ZIP_BYTES + 2 * MIB
BINARY_SCHEMA = {"type": "string", "format": "binary"}


@dataclass(frozen=True)
class SentFile:
    name: str
    data: bytes
    # The form's other fields.
    fields: Mapping[str, str]


def limited(request: Request, max_bytes: int) -> Request:
    """For a route whose own limit is higher, because it depends on what is asked for."""
    too_large = TooLargeError(
        f"The request's body is larger than this route's limit of {describe_size(max_bytes)}."
    )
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
    request: Request, *, max_files: int = 8, max_fields: int = 8
) -> AsyncIterator[FormData]:
    """Its large files are on disk."""
    try:
        form = await request.form(max_files=max_files, max_fields=max_fields)
    except (ValueError, LookupError) as error:
        raise InvalidInputError("The body is not a valid multipart form.") from error
    try:
        yield form
    finally:
        await form.close()


def only_file(form: FormData, field: str = "file") -> UploadFile:
    sent = form.getlist(field)
    if len(sent) > 1:
        raise InvalidInputError(f"The form has {len(sent)} fields named `{field}`. Send one.")
    if not sent or not isinstance(sent[0], UploadFile):
        raise InvalidInputError(
            f"The form has no file in a field named `{field}`. With curl: -F {field}=@PATH."
        )
    return sent[0]


def as_upload(file: UploadFile) -> Upload:
    return Upload(file.filename or "", file.file)


async def read_form_file(request: Request) -> SentFile:
    async with open_form(request) as form:
        file = only_file(form)
        fields = {name: value for name, value in form.items() if isinstance(value, str)}
        return SentFile(file.filename or "", await file.read(), fields)


@asynccontextmanager
async def spooled_file(request: Request, folder: Path) -> AsyncIterator[Upload]:
    """The body, or the form's one file, without holding it in memory."""
    if is_multipart(request):
        async with open_form(request) as form:
            file = only_file(form)
            if others := sorted(form.keys() - {"file"}):
                raise InvalidInputError(
                    f"The form's field {quoted(others[0])} would be ignored. Give it in the URL."
                )
            yield as_upload(file)
        return
    with tempfile.TemporaryFile(dir=folder) as spool:
        async for chunk in request.stream():
            await to_thread.run_sync(spool.write, chunk)
        spool.seek(0)
        yield Upload("", spool)


def streamed(
    content: Download, media_type: str, headers: Mapping[str, str] | None = None
) -> StreamingResponse:
    with_length = {**(headers or {}), "Content-Length": str(content.size)}
    return StreamingResponse(content.chunks, headers=with_length, media_type=media_type)


async def read_file(request: Request) -> SentFile:
    if is_multipart(request):
        return await read_form_file(request)
    return SentFile("", await request.body(), {})


def multipart_schema(**fields: dict[str, Any]) -> dict[str, Any]:
    properties = {"file": BINARY_SCHEMA, **fields}
    schema = {"type": "object", "properties": properties, "required": ["file"]}
    return {"multipart/form-data": {"schema": schema}}


def documented_body(content: Mapping[str, Any]) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": content}}


MAP_FILE_BODY = documented_body(
    {
        "text/plain": {"schema": {"type": "string"}, "example": "2 3\nYBE\nEET\n0 0\n"},
        "application/zip": {"schema": BINARY_SCHEMA},
        **multipart_schema(),
    }
)
