"""Importing many problems at once."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from app.api.dependencies import AppContext, Caller, Paging, SendersDecoding
from app.db.models.banks import ImportState
from app.domain.errors import InvalidInputError
from app.domain.permissions import Actor, Permission
from app.domain.text import quoted
from app.http import bodies
from app.http.bodies import BINARY_SCHEMA, MAX_UPLOAD_BYTES
from app.http.errors import validated
from app.http.limiters import import_watchers, importers
from app.http.parameters import Id
from app.services.core.context import Context
from app.services.core.paging import Page
from app.services.importing import bank_import, bank_views
from app.services.importing.bank_options import ONLY, PREFIX, REPLACE, BankOptions, numbers_in
from app.services.importing.bank_views import BankImportLine, BankImportView

router = APIRouter(tags=["packages"])
PARAMETERS = {"dry_run", "wait", "hidden", "replace", "prefix", "only", "encoding", "lang"}
BODY = {
    "application/zip": {"schema": BINARY_SCHEMA},
    "application/xml": {"schema": BINARY_SCHEMA},
    **bodies.FORM_WITH_TESTLIB,
}
UNFINISHED: dict[int | str, dict[str, Any]] = {
    202: {"model": BankImportView, "description": "It goes on in the background."}
}
Wait = Annotated[bool, Query(description="`false` answers 202 at once, with a status to follow.")]


class BankChoice(BaseModel, extra="forbid"):
    only: list[Annotated[int, Field(ge=1)]] | None = Field(
        default=None, description="The problems' numbers. Default: all that are not doubtful."
    )


@router.post(
    "/problems/import-many",
    status_code=201,
    max_body_size=MAX_UPLOAD_BYTES,
    responses={200: {"model": BankImportView, "description": "The preview."}, **UNFINISHED},
    openapi_extra=bodies.documented_body(BODY),
)
async def import_many(
    context: AppContext,
    caller: Caller,
    request: Request,
    response: Response,
    decoding: SendersDecoding,
    dry_run: Annotated[bool, Query(description="Only make a preview to choose from.")] = False,
    wait: Wait = True,
    hidden: Annotated[
        bool, Query(description="Keep them unseen until an assignment opens.")
    ] = False,
    replace: Annotated[bool, Query(description=REPLACE)] = False,
    prefix: Annotated[str, Query(description=PREFIX)] = "",
    only: Annotated[str | None, Query(description=ONLY)] = None,
) -> BankImportView:
    """For instructors. FPS XML, or a zip of FPS, Hydro, Polygon or Kattis problems."""
    caller.require(Permission.ADD_PROBLEMS)  # before the body is read
    # A misspelt `dry_run` or `hidden` would publish the whole bank.
    if stray := request.query_params.keys() - PARAMETERS:
        raise InvalidInputError(
            "field-unknown", "{name} would be ignored.", name=quoted(min(stray))
        )
    options = validated(
        BankOptions,
        dry_run=dry_run,
        hidden=hidden,
        replace=replace,
        prefix=prefix,
        only=numbers_in(only),
    )
    async with bodies.file_with_testlib(context, request, decoding) as (upload, testlib):
        import_id = await importers.run(
            bank_import.begin_import, context, caller, upload, options, testlib
        )
    return await _answer(context, caller, import_id, response, wait)


async def _answer(
    context: Context, caller: Actor, import_id: int, response: Response, wait: bool
) -> BankImportView:
    follow = bank_import.wait_for if wait else bank_views.get_import
    view = await import_watchers.run(follow, context, caller, import_id)
    response.headers["Location"] = f"/api/v1/problem-imports/{import_id}"
    if not wait or view.state in bank_import.UNDER_WAY:
        response.status_code = 202
    elif view.state is ImportState.PREVIEW:
        response.status_code = 200
    return view


@router.get("/problem-imports")
def list_imports(context: AppContext, caller: Caller, page: Paging) -> Page[BankImportLine]:
    """For instructors. Their own, the newest first."""
    return bank_views.list_imports(context, caller, page)


@router.get("/problem-imports/{import_id}")
def get_import(context: AppContext, caller: Caller, import_id: Id) -> BankImportView:
    """For instructors. The progress, and what became of each problem."""
    return bank_views.get_import(context, caller, import_id)


@router.post("/problem-imports/{import_id}/start", status_code=201, responses=UNFINISHED)
async def start_import(
    context: AppContext,
    caller: Caller,
    import_id: Id,
    response: Response,
    choice: BankChoice | None = None,
    wait: Wait = True,
) -> BankImportView:
    """For instructors. Imports the problems of a preview."""
    only = None if choice is None or choice.only is None else frozenset(choice.only)
    await import_watchers.run(bank_import.start_chosen, context, caller, import_id, only)
    return await _answer(context, caller, import_id, response, wait)


@router.post("/problem-imports/{import_id}/stop")
def stop_import(context: AppContext, caller: Caller, import_id: Id) -> BankImportView:
    """For instructors. Leaves out all that is not imported yet."""
    bank_import.stop_import(context, caller, import_id)
    return bank_views.get_import(context, caller, import_id)


@router.post("/problem-imports/{import_id}/undo")
@importers.limit
def undo_import(context: AppContext, caller: Caller, import_id: Id) -> BankImportView:
    """For instructors. Deletes the problems that it created, unless they are in use or changed."""
    bank_import.undo_import(context, caller, import_id)
    return bank_views.get_import(context, caller, import_id)
