"""Sends a page whose items are too large to be in memory together."""

from collections.abc import Iterator
from itertools import chain

from fastapi.responses import StreamingResponse
from pydantic import BaseModel
from pydantic_core import to_json

from app.services.core.paging import BatchedPage, Item, Page


def streamed(page: BatchedPage[Item]) -> StreamingResponse:
    """The same JSON as that of a `Page`."""
    parts = _json_parts(page)
    # Read now, while a failure can still be an error response.
    first = next(parts)
    return StreamingResponse(chain([first], parts), media_type="application/json")


def _json_parts(page: BatchedPage[Item]) -> Iterator[str]:
    empty = Page[BaseModel](items=[], next=page.next, notes=page.notes).model_dump_json()
    opening, closing = empty.split("[]", maxsplit=1)
    unsent, separator = opening + "[", ""
    for batch in filter(None, page.batches):
        yield unsent + separator + to_json(batch)[1:-1].decode()
        unsent, separator = "", ","
    yield unsent + "]" + closing
