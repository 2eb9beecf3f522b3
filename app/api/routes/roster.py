"""Importing a class, and its sections."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request
from fastapi.responses import Response

from app.api.dependencies import AppContext, Caller, Paging, SendersDecoding
from app.domain.errors import InvalidInputError
from app.domain.permissions import Permission
from app.domain.text import quoted
from app.domain.wording import say
from app.http import bodies
from app.http.errors import ProblemResponse
from app.http.limiters import roster_readers
from app.services.core.paging import Page
from app.services.courses import roster, sections
from app.services.courses.roster import RosterError, RosterOptions, RosterView
from app.services.courses.sections import SectionRename, SectionView
from app.services.grading.gradebook_files import CSV_TYPE, XLSX_TYPE
from app.sheets.chosen_columns import ChosenColumns

router = APIRouter(tags=["accounts"])

ROSTER_BODY = bodies.documented_body(
    {
        "text/csv": {"schema": {"type": "string"}, "example": "student id,name\n0042,Student 42\n"},
        XLSX_TYPE: {"schema": bodies.BINARY_SCHEMA},
        **bodies.multipart_schema(),
    }
)
PARAMETERS = {"dry_run", "section", "reissue", "format", "encoding", "lang", "column", "first_row"}
PARAMETERS |= {"split_sections", "rename_sections"}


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
    decoding: SendersDecoding,
    dry_run: Annotated[bool, Query(description="Only say what would happen.")] = False,
    section: Annotated[str, Query(description="For the rows that name none.")] = "",
    reissue: Annotated[
        bool, Query(description="New first passwords for the students who never logged in.")
    ] = False,
    column: Annotated[
        list[str] | None,
        Query(description="Picks a column by heading or number: `id=Kennung`, `name=2`."),
    ] = None,
    first_row: Annotated[
        int | None, Query(ge=1, description="With `column`: where the students begin.")
    ] = None,
    split_sections: Annotated[
        bool | None,
        Query(description='Whether "A and B" is two. By default unless one has that name.'),
    ] = None,
    rename_sections: Annotated[
        bool, Query(description="Renames the `respelled` sections.")
    ] = False,
    format: Literal["json", "csv", "excel-csv"] = "json",
) -> RosterView | Response:
    """For instructors. If rows have faults, nothing is stored and `errors` lists them all."""
    caller.require(Permission.MANAGE_MEMBERS)  # before the body is read
    # An overlooked dry run would create the accounts.
    if stray := request.query_params.keys() - PARAMETERS:
        cause = say("{name} would be ignored. Give `dry_run` and `section` in the URL.")
        raise InvalidInputError("field-unknown", cause, name=quoted(min(stray)))
    chosen = ChosenColumns.parse(column or [], first_row)
    options = RosterOptions(
        dry_run,
        section,
        reissue,
        None,
        chosen,
        split_sections,
        rename_sections,
        student_passwords=context.settings.student_passwords,
    )
    async with bodies.spooled_file(context, request, decoding) as sent:
        try:
            view = await roster_readers.run(
                roster.import_roster, context.database, caller, sent, options
            )
        except RosterError as error:
            rows = [row.model_dump() for row in error.rows(caller.language)]
            return ProblemResponse(request, error, errors=rows)
    if format == "json":
        return view
    content = roster.as_csv(view, for_excel=format == "excel-csv")
    return bodies.attachment("passwords.csv", content, CSV_TYPE)


@router.get("/sections")
def list_sections(context: AppContext, caller: Caller, page: Paging) -> Page[SectionView]:
    """For staff."""
    return sections.list_sections(context.database, caller, page)


@router.post("/sections/rename", status_code=204)
def rename_section(context: AppContext, caller: Caller, change: SectionRename) -> None:
    """For instructors. No grade or access changes."""
    sections.rename_section(context.database, caller, change)
