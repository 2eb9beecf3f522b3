"""Reads bodies that may be either the content itself or a multipart form that holds it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fastapi import Request
from starlette.datastructures import UploadFile

from app.domain.errors import InvalidInputError
from app.domain.limits import MIB

# Holds the largest source even when JSON escapes every byte of it.
MAX_BODY_BYTES = 2 * MIB
BINARY_SCHEMA = {"type": "string", "format": "binary"}


@dataclass(frozen=True)
class SentFile:
    name: str
    data: bytes
    # The form's other fields.
    fields: Mapping[str, str]


def is_multipart(request: Request) -> bool:
    return request.headers.get("content-type", "").lower().startswith("multipart/form-data")


async def read_form_file(request: Request) -> SentFile:
    try:
        form = await request.form(max_files=8, max_fields=8)
    except (ValueError, LookupError) as error:
        raise InvalidInputError("The body is not a valid multipart form.") from error
    try:
        sent = form.getlist("file")
        if len(sent) > 1:
            raise InvalidInputError(f"The form has {len(sent)} fields named `file`. Send one.")
        if not sent or not isinstance(sent[0], UploadFile):
            raise InvalidInputError(
                "The form has no file in a field named `file`. With curl: -F file=@PATH."
            )
        fields = {name: value for name, value in form.items() if isinstance(value, str)}
        return SentFile(sent[0].filename or "", await sent[0].read(), fields)
    finally:
        await form.close()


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
