"""What page routes ask FastAPI for, and the guards that site.py puts before them."""

from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import replace
from typing import Annotated, TypeVar, TypeVarTuple

from fastapi import Depends, Request, params

from app.domain.permissions import Permission
from app.services.accounts import sessions
from app.services.core.paging import MAX_LIMIT, Page, PageRequest
from app.web import cookies, security
from app.web.forms import read_form
from app.web.visit import Visit

Item = TypeVar("Item")
Given = TypeVarTuple("Given")

PAGE_SIZE = 30


def open_visit(request: Request) -> Visit:
    visit = request.state.visit = Visit(request)
    secret = visit.cookies.get(cookies.SESSION)
    if secret and (actor := sessions.actor_of(visit.context.database, secret)):
        visit.user = replace(actor, language=visit.language)
    return visit


CurrentVisit = Annotated[Visit, Depends(open_visit)]


async def require_login(visit: CurrentVisit) -> None:
    _ = visit.actor


async def require_teaching_access(visit: CurrentVisit) -> None:
    visit.actor.require(Permission.OPEN_TEACHING_PAGES)


async def check_form(visit: CurrentVisit) -> AsyncIterator[None]:
    """Comes after the other guards, so that a stranger's upload is never read."""
    if visit.request.method in ("GET", "HEAD"):
        yield
        return
    async with read_form(visit.request) as form:
        security.check_csrf(visit.request, visit.csrf_token, form.text(security.CSRF_FIELD))
        visit.form = form
        yield


def filtered_by(*names: str) -> Sequence[params.Depends]:
    """The `dependencies` of a list that reads these filters itself. Others get a note."""

    async def declare(visit: CurrentVisit) -> None:
        visit.filters = names

    return [Depends(declare)]


async def _paging(visit: CurrentVisit, cursor: str | None = None) -> PageRequest:
    visit.filters = visit.filters or ()
    return PageRequest(PAGE_SIZE, cursor)


Paging = Annotated[PageRequest, Depends(_paging)]


def every(list_page: Callable[[*Given, PageRequest], Page[Item]], *given: *Given) -> list[Item]:
    """All the items of a service's list, for one that is known to be short."""
    page = list_page(*given, PageRequest(MAX_LIMIT))
    items = page.items
    while page.next is not None:
        page = list_page(*given, PageRequest(MAX_LIMIT, page.next))
        items += page.items
    return items
