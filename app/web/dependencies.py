"""What page routes ask FastAPI for, and the guards that site.py puts before them."""

import re
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from typing import Annotated

from anyio import to_thread
from fastapi import Depends, Request, params

from app.domain.permissions import MAIN_COURSE, Permission
from app.http import callers
from app.services.accounts import sessions
from app.services.core.paging import PageRequest
from app.web import cookies, security, times
from app.web.forms import read_form
from app.web.parts import asks_for_part
from app.web.visit import Visit

PAGE_SIZE = 30
CLOCK_ADDRESS = "/exam-clock"
SCOREBOARD = re.compile(r"(/courses/[^/]+)?/assignments/[^/]+/scoreboard(/projector)?")


def _is_poll(visit: Visit) -> bool:
    """Pages ask these by themselves, so such a request does not show that a student is there."""
    is_board = bool(SCOREBOARD.fullmatch(visit.path)) and asks_for_part(visit.request)
    return is_board or visit.path == CLOCK_ADDRESS


def open_visit(request: Request) -> Visit:
    visit = request.state.visit = Visit(request)
    secret = visit.cookies.get(cookies.SESSION)
    if secret and (actor := sessions.actor_of(visit.context.database, secret)):
        is_recorded = not _is_poll(visit)
        actor = callers.admitted(visit.context, request, actor, secret, is_recorded=is_recorded)
        visit.user = replace(actor, language=visit.language)
        if actor.may(Permission.OPEN_TEACHING_PAGES):
            visit.enter(_last_course(visit))
        elif actor.posts:
            # A student reads times in the zone of their newest course.
            *_, newest = actor.posts.values()
            visit.zone = times.zone_named(
                visit.cookies.get(cookies.ZONE), newest.time_zone, visit.zone.key
            )
    return visit


def _last_course(visit: Visit) -> str:
    """The one that they taught in last, or else their newest that is not archived."""
    slugs = [each.slug for each in sorted(visit.taught, key=lambda each: not each.archived)]
    last = visit.cookies.get(cookies.COURSE)
    return last if last in slugs else slugs[-1]


CurrentVisit = Annotated[Visit, Depends(open_visit)]


async def require_login(visit: CurrentVisit) -> None:
    _ = visit.actor


async def require_teaching_access(visit: CurrentVisit) -> None:
    visit.actor.require(Permission.OPEN_TEACHING_PAGES)


def enter_course(visit: CurrentVisit) -> None:
    """For the pages that are there once for each course."""
    visit.enter(visit.request.path_params.get("course", MAIN_COURSE))


async def enter_polled_course(visit: CurrentVisit) -> None:
    """As `enter_course`. A poll shows no time of day, so it is spared reading the course's zone."""
    if _is_poll(visit):
        visit.user = visit.actor.in_course(visit.request.path_params.get("course", MAIN_COURSE))
    else:
        await to_thread.run_sync(enter_course, visit)


def require_staff(visit: CurrentVisit) -> None:
    """Comes after `enter_course`. The overview itself leads a stranger to a course of their own."""
    if visit.path != "/teach":
        visit.actor.require(Permission.VIEW_MEMBERS)
    if visit.has_several_courses and visit.actor.may(Permission.VIEW_MEMBERS):
        visit.cookies.set(cookies.COURSE, visit.course.slug, cookies.YEAR_SECONDS)


async def check_form(visit: CurrentVisit) -> AsyncIterator[None]:
    """Comes after the other guards, so that a stranger's upload is never read."""
    if visit.request.method in ("GET", "HEAD"):
        yield
        return
    async with read_form(visit.request) as form:
        security.check_csrf(visit.request, visit.csrf_token, form.text(security.CSRF_FIELD))
        visit.form = form
        if visit.user:
            visit.user = await callers.after_body(visit.context, visit.request, visit.user)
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
