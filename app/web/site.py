"""Adds the pages to the application. The guards are here, so that no page can forget one."""

from collections.abc import Callable

from fastapi import APIRouter, Depends, FastAPI

from app.http.responses import with_headers
from app.web import assets, teaching
from app.web.addresses import COURSE_PREFIX
from app.web.dependencies import (
    check_form,
    enter_course,
    enter_polled_course,
    require_login,
    require_staff,
    require_teaching_access,
)
from app.web.errors import install_error_pages
from app.web.lti import entry, linking
from app.web.pages import (
    account,
    answers,
    coursework,
    entrance,
    exam_clock,
    history,
    home,
    problem,
    scoreboard,
    statement,
    submission,
    trial,
)
from app.web.security import add_browser_headers
from app.web.teaching import course

MEMBER_PAGES = (home, exam_clock, problem, statement, trial, answers, history, submission, account)


def add_pages(application: FastAPI) -> None:
    guarded: list[tuple[APIRouter, list[Callable[..., object]]]] = [
        (assets.router, []),
        (entrance.router, [check_form]),
        *((module.router, [require_login, check_form]) for module in MEMBER_PAGES),
        (entry.router, [entry.read_post]),
        (linking.router, [require_login, check_form]),
        (teaching.router, [require_teaching_access, check_form]),
    ]
    of_a_course: list[tuple[APIRouter, list[Callable[..., object]]]] = [
        (coursework.router, [require_login, enter_course, check_form]),
        (course.router, [require_teaching_access, enter_course, require_staff, check_form]),
    ]
    for prefix, routers in (("", guarded + of_a_course), (COURSE_PREFIX, of_a_course)):
        for router, guards in routers:
            _include(application, prefix, router, guards)
    application.add_api_route(
        exam_clock.CHANGES_ADDRESS, exam_clock.has_changed, include_in_schema=False
    )
    _try_first(application)
    for prefix in (COURSE_PREFIX, ""):
        _include(
            application, prefix, scoreboard.router, [require_login, enter_polled_course, check_form]
        )
        _try_first(application)
    install_error_pages(application)
    application.add_middleware(with_headers, add_browser_headers)


def _include(
    application: FastAPI, prefix: str, router: APIRouter, guards: list[Callable[..., object]]
) -> None:
    dependencies = [Depends(guard) for guard in guards]
    application.include_router(
        router, prefix=prefix, dependencies=dependencies, include_in_schema=False
    )


def _try_first(application: FastAPI) -> None:
    """For what was added last, if pages poll it: trying all other routes costs more than a poll."""
    application.router.routes.insert(0, application.router.routes.pop())
