"""Adds the pages to the application. The guards are here, so that no page can forget one."""

from collections.abc import Callable

from fastapi import APIRouter, Depends, FastAPI

from app.http.responses import with_headers
from app.web import assets, teaching
from app.web.dependencies import check_form, require_login, require_teaching_access
from app.web.errors import install_error_pages
from app.web.pages import (
    account,
    answers,
    entrance,
    history,
    home,
    problem,
    statement,
    submission,
    trial,
)
from app.web.security import add_browser_headers

MEMBER_PAGES = (home, problem, statement, trial, answers, history, submission, account)


def add_pages(application: FastAPI) -> None:
    guarded: list[tuple[APIRouter, list[Callable[..., object]]]] = [
        (assets.router, []),
        (entrance.router, [check_form]),
        *((module.router, [require_login, check_form]) for module in MEMBER_PAGES),
        (teaching.router, [require_teaching_access, check_form]),
    ]
    for router, guards in guarded:
        dependencies = [Depends(guard) for guard in guards]
        application.include_router(router, dependencies=dependencies, include_in_schema=False)
    install_error_pages(application)
    application.add_middleware(with_headers, add_browser_headers)
