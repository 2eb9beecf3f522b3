"""Shows a browser a page where the API would answer with problem details."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, cast
from urllib.parse import urlencode

from anyio import to_thread
from fastapi import FastAPI, Request, Response
from sqlalchemy.exc import SQLAlchemyError

from app.http.errors import ProblemResponse
from app.web.dependencies import open_visit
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
        return await to_thread.run_sync(_page, request, problem)

    return handle


def _wants_page(request: Request) -> bool:
    if hasattr(request.state, "visit"):
        return True
    is_browser = "text/html" in request.headers.get("accept", "")
    return is_browser and not request.scope["path"].startswith(NOT_PAGES)


def _page(request: Request, problem: ProblemResponse) -> Response:
    visit = Visit(request)
    # The database may be the very thing that failed.
    with suppress(SQLAlchemyError):
        visit = getattr(request.state, "visit", None) or open_visit(request)
    status = problem.status_code
    if status == 401:
        return _to_login(visit)
    response = visit.page("error.html", status=status, code=status, error=problem.error)
    for name in ("Allow", "Retry-After"):
        if name in problem.headers:
            response.headers[name] = problem.headers[name]
    return response


def _to_login(visit: Visit) -> Response:
    back = visit.return_address
    address = "/login" if back == "/" else "/login?" + urlencode({"next": back})
    if visit.request.method == "GET":
        return visit.redirect(address)
    return visit.redirect(address, visit.say("You were logged out, so nothing was sent."))
