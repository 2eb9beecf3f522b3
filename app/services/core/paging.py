"""Lists in pages. A cursor is the key of the last item, so new rows never shift a page."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Generic, TypeVar, TypeVarTuple

from pydantic import BaseModel, Field
from sqlalchemy import Select
from sqlalchemy.orm import InstrumentedAttribute, Session

from app.domain.errors import InvalidInputError
from app.domain.wording import say

Item = TypeVar("Item")
Row = TypeVar("Row")
Given = TypeVarTuple("Given")

DEFAULT_LIMIT = 50
MAX_LIMIT = 200

Notes = Annotated[
    list[str],
    Field(
        description="Names unknown filters. Absent if empty.", exclude_if=lambda notes: not notes
    ),
]


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next: str | None = Field(description="Pass it as `cursor` for the next page; null on the last.")
    notes: Notes = []


@dataclass(frozen=True)
class BatchedPage(Generic[Item]):
    """A page whose items are read only when their batch is asked for."""

    batches: Iterator[list[Item]]
    next: str | None
    notes: list[str]

    def whole(self) -> Page[Item]:
        items = [item for batch in self.batches for item in batch]
        return Page(items=items, next=self.next, notes=self.notes)


@dataclass(frozen=True)
class PageRequest:
    limit: int = DEFAULT_LIMIT
    cursor: str | None = None
    # What was wrong with the request, short of an error. The page repeats it.
    notes: list[str] = field(default_factory=list)

    @property
    def last_key(self) -> int | None:
        if not self.cursor:
            return None
        if not re.fullmatch(r"[0-9]{1,18}", self.cursor):
            cause = say("The cursor is not one that a list of this judge gave out.")
            raise InvalidInputError("bad-cursor", cause)
        return int(self.cursor)

    def cut(
        self, rest: Sequence[Row], key: Callable[[Row], int]
    ) -> tuple[Sequence[Row], str | None]:
        """Of the rows after the cursor: those of this page, and the next page's cursor."""
        shown = rest[: self.limit]
        return shown, str(key(shown[-1])) if len(rest) > len(shown) else None


def page_of_query(
    session: Session,
    query: Select[Row],
    key: InstrumentedAttribute[int],
    request: PageRequest,
    present: Callable[[Row], Item],
    *,
    newest_first: bool = False,
) -> Page[Item]:
    if (last := request.last_key) is not None:
        query = query.where(key < last if newest_first else key > last)
    query = query.order_by(key.desc() if newest_first else key).limit(request.limit + 1)
    shown, cursor = request.cut(session.scalars(query).all(), lambda row: getattr(row, key.key))
    return Page(items=[present(row) for row in shown], next=cursor, notes=request.notes)


def page_of_list(items: Sequence[Item], request: PageRequest) -> Page[Item]:
    """For short lists that do not change while the server runs."""
    start = request.last_key or 0
    end = start + request.limit
    cursor = str(end) if end < len(items) else None
    return Page(items=list(items[start:end]), next=cursor, notes=request.notes)


def every(list_page: Callable[[*Given, PageRequest], Page[Item]], *given: *Given) -> list[Item]:
    """All the items of a service's list, for one that is known to be short."""
    page = list_page(*given, PageRequest(MAX_LIMIT))
    items = page.items
    while page.next is not None:
        page = list_page(*given, PageRequest(MAX_LIMIT, page.next))
        items += page.items
    return items
