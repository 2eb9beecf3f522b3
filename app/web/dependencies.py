"""What page routes ask FastAPI for, and the guards that site.py puts before them."""

from collections.abc import AsyncIterator, Callable, Iterator
from typing import Annotated, TypeVar

from fastapi import Depends, Request

from app.domain.permissions import Permission
from app.services.accounts import sessions
from app.services.core.paging import MAX_LIMIT, Page, PageRequest
from app.web import cookies, security
from app.web.forms import read_form
from app.web.visit import Visit

Item = TypeVar("Item")

PAGE_SIZE = 30


def open_visit(request: Request) -> Visit:
    visit = request.state.visit = Visit(request)
    secret = visit.cookies.get(cookies.SESSION)
    if secret and (actor := sessions.actor_of(visit.context.database, secret)):
        visit.identify(actor)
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


async def _paging(cursor: str | None = None) -> PageRequest:
    return PageRequest(PAGE_SIZE, cursor)


Paging = Annotated[PageRequest, Depends(_paging)]


def every(list_page: Callable[[PageRequest], Page[Item]]) -> Iterator[Item]:
    """All the items of a service's list, for one that is known to be short."""
    request = PageRequest(MAX_LIMIT)
    while True:
        page = list_page(request)
        yield from page.items
        if page.next is None:
            return
        request = PageRequest(MAX_LIMIT, page.next)
