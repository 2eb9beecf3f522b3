"""Test cases."""

from dataclasses import replace
from functools import partial
from typing import Annotated

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Query, Request
from fastapi.responses import PlainTextResponse, StreamingResponse

from app.api import bodies
from app.api.dependencies import AppContext, Caller, Id, Paging, Slug
from app.api.routes.packages import MAX_UPLOAD_BYTES, importers
from app.domain.cases import Visibility
from app.domain.limits import UploadLimits
from app.services import case_data, cases, more_cases, package_store, uploads
from app.services.cases import CaseChange, CaseView
from app.services.paging import Page
from app.services.uploads import UploadView

router = APIRouter(tags=["cases"])

# Further uploads wait here without a thread, so they cannot take all of them from other requests.
solvers = CapacityLimiter(2)
MAX_MAP_BYTES = UploadLimits().max_bytes


@router.get("/problems/{slug}/cases")
def list_cases(context: AppContext, caller: Caller, slug: Slug, page: Paging) -> Page[CaseView]:
    """Students get the sample and open cases."""
    return cases.list_cases(context, caller, slug, page)


@router.post(
    "/problems/{slug}/cases",
    status_code=201,
    max_body_size=MAX_UPLOAD_BYTES,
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
    group: Annotated[
        str | None, Query(description="Where a scoring package has groups: the one to add to.")
    ] = None,
) -> UploadView:
    """For instructors. Maps for a grid problem; for any other, a zip of inputs and answers."""
    caller.require_instructor("upload cases")  # before the body is read
    is_grid = slug in context.grid_problems
    if is_grid:
        request = bodies.limited(request, MAX_MAP_BYTES)
    async with bodies.spooled_file(request, package_store.incoming_folder(context)) as sent:
        upload = replace(sent, name=name or sent.name or "upload")
        add = partial(more_cases.add_upload, context, caller, slug, upload, visibility, group)
        stored = await to_thread.run_sync(add, limiter=solvers if is_grid else importers)
    return await uploads.with_warnings(context, stored)


@router.get("/cases/{case_id}/input", response_class=PlainTextResponse)
def read_input(context: AppContext, caller: Caller, case_id: Id) -> StreamingResponse:
    return bodies.streamed(case_data.download_input(context, caller, case_id), "text/plain")


@router.get("/cases/{case_id}/expected", response_class=PlainTextResponse)
def read_expected(context: AppContext, caller: Caller, case_id: Id) -> StreamingResponse:
    return bodies.streamed(case_data.download_expected(context, caller, case_id), "text/plain")


@router.patch("/cases/{case_id}")
def change_case(context: AppContext, caller: Caller, case_id: Id, change: CaseChange) -> CaseView:
    """For instructors."""
    return cases.change_case(context, caller, case_id, change)


@router.delete("/cases/{case_id}", status_code=204)
def retire_case(context: AppContext, caller: Caller, case_id: Id) -> None:
    """For instructors. Old results still name the case."""
    cases.retire_case(context, caller, case_id)
