"""What routes ask FastAPI for."""

import re
from dataclasses import replace
from typing import Annotated

from fastapi import Depends, Header, Path, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from app.domain.errors import NotAuthenticatedError
from app.domain.permissions import MAIN_COURSE, Actor
from app.domain.text import shown
from app.domain.wording import say
from app.files.encoding import Decoding
from app.http import callers
from app.http.filters import unknown_filter_notes
from app.services.accounts import users
from app.services.core.context import Context
from app.services.core.paging import DEFAULT_LIMIT, MAX_LIMIT, PageRequest

bearer = HTTPBearer(auto_error=False, description="An API token.")


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


AppContext = Annotated[Context, Depends(_context)]


async def _reader_language(
    lang: Annotated[str | None, Query(description="`en` or `zh`. Else Accept-Language.")] = None,
    accept_language: Annotated[str, Header(include_in_schema=False)] = "en",
) -> str:
    return re.split(r"[-_,;]", lang or accept_language, maxsplit=1)[0].strip().lower()


def _caller(
    context: AppContext,
    request: Request,
    given: Annotated[HTTPAuthorizationCredentials | None, Depends(bearer)],
    language: Annotated[str, Depends(_reader_language)],
) -> Actor:
    if given is None:
        cause = say("Send your token in the header Authorization: Bearer TOKEN.")
        raise NotAuthenticatedError("token-missing", cause)
    actor = replace(users.authenticate(context.database, given.credentials), language=language)
    actor = callers.admitted(context, request, actor, given.credentials)
    return actor.in_course(request.path_params.get("course", MAIN_COURSE))


async def names_a_course(course: Annotated[str, Path(examples=[MAIN_COURSE])]) -> None:
    """Only documents the path parameter, which `Caller` reads."""


async def _decoding(
    context: AppContext,
    language: Annotated[str, Depends(_reader_language)],
    encoding: Annotated[str | None, Query(description="Of the text. Else it is detected.")] = None,
) -> Decoding:
    return context.settings.decoding(language, encoding)


async def _filter_notes(
    request: Request, language: Annotated[str, Depends(_reader_language)]
) -> list[str]:
    return shown(unknown_filter_notes(request), language)


FilterNotes = Annotated[list[str], Depends(_filter_notes)]


async def _paging(
    notes: FilterNotes,
    limit: Annotated[int, Query(ge=1, le=MAX_LIMIT)] = DEFAULT_LIMIT,
    cursor: Annotated[str | None, Query(description="`next` of the previous page.")] = None,
) -> PageRequest:
    return PageRequest(limit, cursor, notes)


Caller = Annotated[Actor, Depends(_caller)]
SendersDecoding = Annotated[Decoding, Depends(_decoding)]
Paging = Annotated[PageRequest, Depends(_paging)]
Slug = Annotated[str, Path(examples=["battle-city"])]
