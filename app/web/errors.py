"""Shows a browser a page where the API would answer with problem details."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any, cast

from anyio import to_thread
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import iter_route_contexts
from sqlalchemy.exc import SQLAlchemyError
from starlette.routing import compile_path

from app.domain.errors import InvalidInputError, NotFoundError
from app.domain.text import quoted
from app.http.errors import ProblemResponse
from app.web.dependencies import open_visit
from app.web.parts import asks_for_part
from app.web.security import login_address
from app.web.visit import Visit

Handler = Callable[[Request, Any], Awaitable[ProblemResponse]]

NOT_PAGES = ("/api/", "/healthz", "/readyz", "/metrics", "/openapi.json")


def install_error_pages(application: FastAPI) -> None:
    """Wraps the API's handlers, so that statuses and causes are decided in one place."""
    for kind, handler in list(application.exception_handlers.items()):
        application.exception_handlers[kind] = _with_page(cast(Handler, handler))


def _with_page(handler: Handler) -> Callable[..., Awaitable[Response]]:
    async def handle(request: Request, error: Exception) -> Response:
        problem = await handler(request, error)
        if request.scope["type"] != "http" or not _wants_page(request):
            return problem
        if isinstance(error, RequestValidationError):
            problem = _faulty_address(request, error)
        return await to_thread.run_sync(_page, request, problem)

    return handle


def _wants_page(request: Request) -> bool:
    if asks_for_part(request):
        return False
    if hasattr(request.state, "visit"):
        return True
    is_browser = "text/html" in request.headers.get("accept", "")
    return is_browser and not request.scope["path"].startswith(NOT_PAGES)


def _faulty_address(request: Request, error: RequestValidationError) -> ProblemResponse:
    """Pages declare no body, so the fault is in the path or the query."""
    faults = error.errors()
    if any(fault["loc"][0] == "path" for fault in faults):
        missing = NotFoundError("no-page", "Check the address for a mistake.")
        return ProblemResponse(request, missing)
    name = str(faults[0]["loc"][1])
    faulty = InvalidInputError(
        "field-invalid",
        "This page cannot use {value} for {name} in its address.",
        value=quoted(request.query_params.get(name, "")),
        name=quoted(name),
    )
    return ProblemResponse(request, faulty)


def _page(request: Request, problem: ProblemResponse) -> Response:
    visit = Visit(request)
    # The database may be the very thing that failed.
    with suppress(SQLAlchemyError):
        visit = getattr(request.state, "visit", None) or open_visit(request)
    status = problem.status_code
    if status == 401:
        return _to_login(visit)
    if status == 405 and request.method == "GET":
        # A refused form leaves its action in the address bar, to be come back to.
        return visit.redirect(_nearest_page(visit))
    response = visit.page("error.html", status=status, code=status, error=problem.error)
    for name in ("Allow", "Retry-After"):
        if name in problem.headers:
            response.headers[name] = problem.headers[name]
    return response


def _nearest_page(visit: Visit) -> str:
    """The longest start of this path that has a page."""
    routes = iter_route_contexts(visit.request.app.routes)
    pages = [
        compile_path(route.path)[0]
        for route in routes
        if route.path and "GET" in (route.methods or ())
    ]
    parents = map(str, PurePosixPath(visit.path).parents)
    return next((path for path in parents if any(page.match(path) for page in pages)), "/")


def _to_login(visit: Visit) -> Response:
    address = login_address(visit.return_address)
    if visit.request.method == "GET":
        return visit.redirect(address)
    return visit.redirect(address, warning=visit.say("You were logged out, so nothing was sent."))
