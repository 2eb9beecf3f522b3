"""Test cases."""

from typing import Annotated

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Query, Request
from fastapi.responses import PlainTextResponse

from app.api import bodies
from app.api.dependencies import AppContext, Caller, Id, Paging, Slug
from app.domain.cases import Visibility
from app.domain.errors import InvalidInputError
from app.domain.limits import UploadLimits
from app.domain.text import quoted
from app.services import cases, uploads
from app.services.cases import CaseChange, CaseView
from app.services.paging import Page
from app.services.uploads import UploadView

router = APIRouter(tags=["cases"])

# Further uploads wait here without a thread, so they cannot take all of them from other requests.
solvers = CapacityLimiter(2)


@router.get("/problems/{slug}/cases")
def list_cases(context: AppContext, caller: Caller, slug: Slug, page: Paging) -> Page[CaseView]:
    """Students get the sample and open cases."""
    return cases.list_cases(context, caller, slug, page)


@router.post(
    "/problems/{slug}/cases",
    status_code=201,
    max_body_size=UploadLimits().max_bytes,
    openapi_extra=bodies.MAP_FILE_BODY,
)
async def upload_cases(
    context: AppContext,
    caller: Caller,
    slug: Slug,
    request: Request,
    visibility: Visibility = Visibility.HIDDEN,
    name: Annotated[
        str | None, Query(max_length=200, description="Stands in for the file's name.")
    ] = None,
) -> UploadView:
    """For instructors. A text file makes one case, a zip one for each file in it."""
    caller.require_instructor("upload cases")  # before the body is read
    file = await bodies.read_file(request)
    if file.fields:
        raise InvalidInputError(
            f"The form's field {quoted(min(file.fields))} would be ignored. "
            "Give `visibility` and `name` in the URL."
        )
    file_name = name or file.name or "upload"
    stored = await to_thread.run_sync(
        uploads.upload_cases,
        context,
        caller,
        slug,
        file.data,
        file_name,
        visibility,
        limiter=solvers,
    )
    return await uploads.with_warnings(context, stored)


@router.get("/cases/{case_id}/input", response_class=PlainTextResponse)
def read_input(context: AppContext, caller: Caller, case_id: Id) -> PlainTextResponse:
    return PlainTextResponse(cases.read_input(context, caller, case_id))


@router.get("/cases/{case_id}/expected", response_class=PlainTextResponse)
def read_expected(context: AppContext, caller: Caller, case_id: Id) -> PlainTextResponse:
    return PlainTextResponse(cases.read_expected(context, caller, case_id))


@router.patch("/cases/{case_id}")
def change_case(context: AppContext, caller: Caller, case_id: Id, change: CaseChange) -> CaseView:
    """For instructors."""
    return cases.change_case(context, caller, case_id, change)


@router.delete("/cases/{case_id}", status_code=204)
def retire_case(context: AppContext, caller: Caller, case_id: Id) -> None:
    """For instructors. Old results still name the case."""
    cases.retire_case(context, caller, case_id)
