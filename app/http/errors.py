"""Turns every failure into RFC 9457 problem details."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any, TypeVar

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, ValidationError
from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import MAX_BODY_SIZE_SCOPE_KEY
from starlette.requests import ClientDisconnect
from starlette.routing import compile_path
from starlette.types import Message, Receive, Scope, Send

from app.db.failures import describe_failure, is_out_of_room
from app.domain import errors
from app.domain.errors import GridjudgeError, InvalidInputError
from app.domain.text import printable
from app.domain.validation import finding
from app.domain.wording import joined, say
from app.http.languages import preferred_language

Model = TypeVar("Model", bound=BaseModel)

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
    code: str = Field(description="Names the cause, in every release.", examples=["no-problem"])
    detail: str = Field(examples=["maps.txt, line 3: the row has 3 cells, not 4."])


# For OpenAPI. It also replaces FastAPI's own description of 422, whose shape we do not use.
DOCUMENTED_ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {
        "description": "Refused. `detail` names the cause.",
        "content": {MEDIA_TYPE: {"schema": ProblemDetails.model_json_schema()}},
    }
}


class ProblemResponse(JSONResponse):
    """An error in the language that the request asks for. `members` are added to the body."""

    media_type = MEDIA_TYPE

    def __init__(
        self,
        request: Request,
        error: GridjudgeError,
        status: int | None = None,
        headers: Mapping[str, str] | None = None,
        **members: object,
    ) -> None:
        self.error, status = error, status or status_of(error)
        wanted = request.query_params.get("lang") or request.headers.get("accept-language", "")
        detail = printable(error.message.in_language(preferred_language(wanted)))
        title = HTTPStatus(status).phrase
        body = ProblemDetails(title=title, status=status, code=error.code, detail=detail)
        super().__init__(body.model_dump() | members, status, headers)


def status_of(error: GridjudgeError) -> int:
    return next((STATUS_OF[kind] for kind in type(error).mro() if kind in STATUS_OF), 503)


def invalid(error: ValidationError | RequestValidationError) -> InvalidInputError:
    """Pydantic's findings as sentences, without the input itself, which may be huge."""
    sentences = []
    for fault in error.errors()[:5]:
        place = ".".join(str(part)[:40] for part in fault["loc"] if part != "body")
        if fault["type"] == "json_invalid":
            cause = fault.get("ctx", {}).get("error", fault["msg"])
            sentences.append(say("The body is not valid JSON: {cause}.", cause=cause))
        elif not place and isinstance(fault.get("input"), bytes):
            sentences.append(say("Send the body as JSON, with Content-Type: application/json."))
        else:
            where = place or say("The body")
            sentences.append(say("{place}: {cause}.", place=where, cause=finding(fault)))
    return InvalidInputError("field-invalid", joined(sentences))


def validated(model: type[Model], /, **values: object) -> Model:
    """Builds a service's input from a form's values, with an error that the form can show."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise invalid(error) from error


def body_too_large(limit: int) -> errors.TooLargeError:
    cause = say("The request's body is larger than this route's limit of {limit}.")
    return errors.SizeLimitError("too-large", cause, limit)


def install_error_handling(app: FastAPI) -> None:
    @app.exception_handler(GridjudgeError)
    async def refused(request: Request, error: GridjudgeError) -> ProblemResponse:
        headers = {"WWW-Authenticate": "Bearer"} if status_of(error) == 401 else {}
        if isinstance(error, errors.RateLimitedError):
            headers["Retry-After"] = str(error.values["seconds"])
        return ProblemResponse(request, error, headers=headers)

    @app.exception_handler(RequestValidationError)
    async def not_valid(request: Request, error: RequestValidationError) -> ProblemResponse:
        return ProblemResponse(request, invalid(error))

    @app.exception_handler(HTTPException)
    async def unroutable(request: Request, error: HTTPException) -> ProblemResponse:
        headers = dict(error.headers or {})
        if error.status_code == 405 and (methods := _methods_of(app, request.scope["path"])):
            headers["Allow"] = ", ".join(methods)
        return ProblemResponse(request, _as_ours(request, error), error.status_code, headers)

    @app.exception_handler(ClientDisconnect)
    async def cut_off(request: Request, _: ClientDisconnect) -> ProblemResponse:
        error = GridjudgeError("cut-off", "The connection closed before the body was complete.")
        return ProblemResponse(request, error, 400)

    @app.exception_handler(OperationalError)
    async def database_failed(request: Request, error: OperationalError) -> ProblemResponse:
        log.error("The database failed: %s", error.orig)
        return ProblemResponse(request, describe_failure(error), headers={"Retry-After": "5"})

    @app.exception_handler(Exception)
    async def crashed(request: Request, error: Exception) -> ProblemResponse:
        if is_out_of_room(error):
            return ProblemResponse(request, describe_failure(error), headers={"Retry-After": "5"})
        failed = GridjudgeError("judge-failed", "The judge failed; its log has the cause.")
        return ProblemResponse(request, failed, 500)


def _as_ours(request: Request, error: HTTPException) -> GridjudgeError:
    path, method = request.scope["path"][:100], request.method
    if error.status_code == 404:
        message = say("There is no route {path}. /openapi.json lists them.")
        return GridjudgeError("no-route", message, path=path)
    if error.status_code == 405:
        return GridjudgeError("no-method", "{path} does not take {verb}.", path=path, verb=method)
    if error.status_code == 413:
        return body_too_large(request.scope.get(MAX_BODY_SIZE_SCOPE_KEY, 0))
    cause = error.detail.rstrip(".")
    return GridjudgeError("body-unreadable", "The request cannot be read: {cause}.", cause=cause)


def _methods_of(app: FastAPI, path: str) -> list[str]:
    """The router names only those of the first route with this path."""
    return sorted(
        method.upper()
        for template, methods in app.openapi()["paths"].items()
        if compile_path(template)[0].match(path)
        for method in methods
    )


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
