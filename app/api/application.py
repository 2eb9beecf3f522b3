"""Assembles the routes into an ASGI application."""

from collections.abc import Callable

from fastapi import Depends, FastAPI
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp

from app import __version__
from app.api.dependencies import names_a_course
from app.api.routes import (
    accounts,
    activity,
    announcements,
    assignments,
    audit,
    banks,
    cases,
    courses,
    exams,
    exercises,
    explanations,
    gradebook,
    health,
    history,
    input_models,
    lms_course,
    lti,
    marking,
    members,
    mistake_groups,
    operations,
    packages,
    problems,
    rejudges,
    roster,
    scoreboards,
    similarity,
    strengthening,
    submitting,
    trials,
    validators,
)
from app.http.arrival import noting_arrival
from app.http.bodies import MAX_BODY_BYTES
from app.http.errors import DOCUMENTED_ERRORS, NameTheBodyLimit, install_error_handling
from app.http.responses import with_headers
from app.services.core.context import Context

PREFIX = "/api/v1"
# A fixed path, such as /problems/import, comes before the patterns that would match it.
ROUTE_MODULES = (
    banks,
    packages,
    validators,
    problems,
    cases,
    submitting,
    history,
    exercises,
    input_models,
    mistake_groups,
    trials,
    explanations,
    strengthening,
    accounts,
    activity,
    courses,
    rejudges,
    similarity,
    lti,
    operations,
)
# Each of their routes is there twice: under /courses/{course}, and without it for `main`.
COURSE_MODULES = (
    announcements,
    roster,
    assignments,
    exams,
    scoreboards,
    gradebook,
    marking,
    audit,
    lms_course,
)


def create_application(
    context: Context, add_pages: Callable[[FastAPI], None] = lambda _: None
) -> ASGIApp:
    api = FastAPI(
        title="gridjudge",
        version=__version__,
        summary="An online judge for algorithm courses.",
        max_body_size=MAX_BODY_BYTES,
        # The interactive pages would load their scripts from another site.
        docs_url=None,
        redoc_url=None,
    )
    api.state.context = context
    install_error_handling(api)
    api.include_router(health.router)
    for module in COURSE_MODULES + ROUTE_MODULES:
        api.include_router(module.router, prefix=PREFIX, responses=DOCUMENTED_ERRORS)
    for module in (*COURSE_MODULES, members):
        api.include_router(
            module.router,
            prefix=PREFIX + "/courses/{course}",
            responses=DOCUMENTED_ERRORS,
            dependencies=[Depends(names_a_course)],
        )
    add_pages(api)
    return noting_arrival(with_headers(NameTheBodyLimit(api), _add_safe_headers))


def _add_safe_headers(headers: MutableHeaders) -> None:
    """Answers hold students' text and hidden tests, so none may be sniffed or cached."""
    headers["X-Content-Type-Options"] = "nosniff"
    headers.setdefault("Cache-Control", "no-store")
