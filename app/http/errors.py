"""Turns every failure into RFC 9457 problem details."""

import logging
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import MAX_BODY_SIZE_SCOPE_KEY
from starlette.requests import ClientDisconnect
from starlette.routing import compile_path
from starlette.types import Message, Receive, Scope, Send

from app.db.failures import describe_failure, is_out_of_room
from app.domain import errors
from app.domain.limits import describe_size
from app.domain.text import printable

MEDIA_TYPE = "application/problem+json"
STATUS_OF: Mapping[type[errors.GridjudgeError], int] = {
    errors.NotAuthenticatedError: 401,
    errors.ForbiddenError: 403,
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.TooLargeError: 413,
    errors.InvalidInputError: 422,
    errors.RateLimitedError: 429,
}

log = logging.getLogger(__name__)


class ProblemDetails(BaseModel):
    type: str = "about:blank"
    title: str = Field(examples=["Unprocessable Entity"])
    status: int = Field(examples=[422])
    detail: str = Field(examples=["maps.txt, line 3: the row has 3 cells, not 4."])


# For OpenAPI. It also replaces FastAPI's own description of 422, whose shape we do not use.
DOCUMENTED_ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {
        "description": "Refused. `detail` names the cause.",
        "content": {MEDIA_TYPE: {"schema": ProblemDetails.model_json_schema()}},
    }
}


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    body = ProblemDetails(title=HTTPStatus(status).phrase, status=status, detail=printable(detail))
    return JSONResponse(body.model_dump(), status, headers, MEDIA_TYPE)


def describe_faults(faults: Sequence[Mapping[str, Any]]) -> str:
    """Pydantic's findings as sentences, without the input itself, which may be huge."""
    sentences = []
    for fault in faults[:5]:
        message = fault["msg"].removeprefix("Value error, ").rstrip(".")
        place = ".".join(str(part)[:40] for part in fault["loc"] if part != "body")
        if fault["type"] == "json_invalid":
            cause = fault.get("ctx", {}).get("error", message)
            sentences.append(f"The body is not valid JSON: {cause}.")
        elif not place and isinstance(fault.get("input"), bytes):
            sentences.append("Send the body as JSON, with Content-Type: application/json.")
        else:
            sentences.append(f"{place or 'The body'}: {message}.")
    return " ".join(sentences)


def install_error_handling(app: FastAPI) -> None:
    @app.exception_handler(errors.GridjudgeError)
    async def refused(_: Request, error: errors.GridjudgeError) -> JSONResponse:
        status = next((STATUS_OF[kind] for kind in type(error).mro() if kind in STATUS_OF), 503)
        headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
        if isinstance(error, errors.RateLimitedError):
            headers["Retry-After"] = str(error.retry_after_seconds)
        return problem(status, str(error), headers)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        return problem(422, describe_faults(error.errors()))

    @app.exception_handler(HTTPException)
    async def unroutable(request: Request, error: HTTPException) -> JSONResponse:
        path = request.scope["path"][:100]
        detail = {
            404: f"There is no route {path}. /openapi.json lists them.",
            405: f"{path} does not take {request.method}.",
            413: _too_large(request.scope),
        }.get(error.status_code, f"{error.detail.rstrip('.')}.")
        headers = dict(error.headers or {})
        if error.status_code == 405 and (methods := _methods_of(app, request.scope["path"])):
            headers["Allow"] = ", ".join(methods)
        return problem(error.status_code, detail, headers)

    @app.exception_handler(ClientDisconnect)
    async def cut_off(_: Request, __: ClientDisconnect) -> JSONResponse:
        return problem(400, "The connection closed before the body was complete.")

    @app.exception_handler(OperationalError)
    async def database_failed(_: Request, error: OperationalError) -> JSONResponse:
        log.error("The database failed: %s", error.orig)
        return problem(503, describe_failure(error), {"Retry-After": "5"})

    @app.exception_handler(Exception)
    async def crashed(_: Request, error: Exception) -> JSONResponse:
        if is_out_of_room(error):
            return problem(503, describe_failure(error), {"Retry-After": "5"})
        return problem(500, "The judge failed; its log has the cause.")


def _methods_of(app: FastAPI, path: str) -> list[str]:
    """The router names only those of the first route with this path."""
    return sorted(
        method.upper()
        for template, methods in app.openapi()["paths"].items()
        if compile_path(template)[0].match(path)
        for method in methods
    )


def _too_large(scope: Scope) -> str:
    limit = describe_size(scope.get(MAX_BODY_SIZE_SCOPE_KEY, 0))
    return f"The request's body is larger than this route's limit of {limit}."


class NameTheBodyLimit:
    """Starlette's body limit answers in plain text, and without the number. This wraps it."""

    def __init__(self, app: FastAPI) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        replaced = False

        async def send_or_replace(message: Message) -> None:
            nonlocal replaced
            if message.get("status") == 413 and self._is_plain_text(message):
                replaced = True
                # The pages put their own handler in the place of ours.
                handler: Any = self._app.exception_handlers[HTTPException]
                response = await handler(Request(scope), HTTPException(413))
                await response(scope, receive, send)
            elif not replaced:
                await send(message)

        await self._app(scope, receive, send_or_replace)

    @staticmethod
    def _is_plain_text(message: Message) -> bool:
        return bool(dict(message["headers"]).get(b"content-type", b"").startswith(b"text/plain"))
