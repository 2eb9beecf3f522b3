"""Importing a class."""

from functools import partial
from http import HTTPStatus
from typing import Annotated, Literal

from anyio import to_thread
from fastapi import APIRouter, Query, Request
from fastapi.responses import JSONResponse, Response

from app.api.dependencies import AppContext, Caller
from app.domain.errors import InvalidInputError
from app.domain.permissions import Permission
from app.domain.text import quoted
from app.http import bodies
from app.http.errors import MEDIA_TYPE, ProblemDetails
from app.http.limiters import roster_readers
from app.services.courses import roster
from app.services.courses.roster import RosterError, RosterView, RowFault
from app.services.grading.gradebook_files import CSV_TYPE, XLSX_TYPE

router = APIRouter(tags=["accounts"])

ROSTER_BODY = bodies.documented_body(
    {
        "text/csv": {"schema": {"type": "string"}, "example": "student id,name\n0042,Student 42\n"},
        XLSX_TYPE: {"schema": bodies.BINARY_SCHEMA},
        **bodies.multipart_schema(),
    }
)
PARAMETERS = {"dry_run", "section", "reissue", "format", "lang"}


class RosterProblem(ProblemDetails):
    errors: list[RowFault]


@router.post(
    "/users/import",
    response_model=RosterView,
    responses={200: {"content": {CSV_TYPE: {}}}},
    max_body_size=roster.MAX_BYTES,
    openapi_extra=ROSTER_BODY,
)
async def import_roster(
    context: AppContext,
    caller: Caller,
    request: Request,
    dry_run: Annotated[bool, Query(description="Only say what would happen.")] = False,
    section: Annotated[str, Query(description="For the rows that name none.")] = "",
    reissue: Annotated[
        bool, Query(description="New first passwords for the students who never logged in.")
    ] = False,
    format: Literal["json", "csv", "excel-csv"] = "json",
) -> RosterView | Response:
    """For instructors. If rows have faults, nothing is stored and `errors` lists them all."""
    caller.require(Permission.MANAGE_ACCOUNTS)  # before the body is read
    file = await bodies.read_file(request)
    # An overlooked dry run would create the accounts.
    if stray := file.fields.keys() | (request.query_params.keys() - PARAMETERS):
        raise InvalidInputError(
            f"{quoted(min(stray))} would be ignored. Give `dry_run` and `section` in the URL."
        )
    importing = partial(roster.import_roster, dry_run=dry_run, section=section, reissue=reissue)
    try:
        view = await to_thread.run_sync(
            importing, context.database, caller, file.data, file.name, limiter=roster_readers
        )
    except RosterError as error:
        body = RosterProblem(
            title=HTTPStatus(422).phrase, status=422, detail=str(error), errors=error.faults
        )
        return JSONResponse(body.model_dump(), 422, media_type=MEDIA_TYPE)
    if format == "json":
        return view
    content = roster.as_csv(view, for_excel=format == "excel-csv")
    headers = {"Content-Disposition": 'attachment; filename="passwords.csv"'}
    return Response(content, media_type=CSV_TYPE, headers=headers)
