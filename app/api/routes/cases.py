"""Test cases."""

from dataclasses import replace
from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Query, Request
from fastapi.responses import PlainTextResponse, StreamingResponse

from app.api.dependencies import AppContext, Caller, Paging, SendersDecoding, Slug
from app.domain.cases import Visibility
from app.domain.limits import UploadLimits
from app.domain.permissions import Permission
from app.http import bodies
from app.http.bodies import MAX_UPLOAD_BYTES
from app.http.limiters import importers, solvers
from app.http.parameters import Id
from app.services.core.paging import Page
from app.services.grids import map_uploads
from app.services.grids.map_uploads import UploadView
from app.services.importing import case_uploads
from app.services.problems import cases, kinds
from app.services.problems.cases import CaseChange, CaseView

router = APIRouter(tags=["cases"])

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
    decoding: SendersDecoding,
    visibility: Visibility = Visibility.HIDDEN,
    name: Annotated[
        str | None, Query(max_length=200, description="Stands in for the file's name.")
    ] = None,
    group: Annotated[
        str | None, Query(description="Where a scoring package has groups: the one to add to.")
    ] = None,
) -> UploadView:
    """For instructors. Maps for a grid problem; for any other, a zip of inputs and answers."""
    caller.require(Permission.MANAGE_PROBLEMS)  # before the body is read
    can = await to_thread.run_sync(kinds.capabilities_by_slug, context, slug)
    if can.case_upload == "maps":
        request = bodies.limited(request, MAX_MAP_BYTES)
    async with bodies.spooled_file(context, request, decoding) as sent:
        upload = replace(sent, name=name or sent.name or "upload")
        stored = await (solvers if can.case_upload == "maps" else importers).run(
            case_uploads.add_upload, context, caller, slug, upload, visibility, group
        )
    return await map_uploads.with_warnings(context, caller, stored)


@router.get("/cases/{case_id}/input", response_class=PlainTextResponse)
def read_input(context: AppContext, caller: Caller, case_id: Id) -> StreamingResponse:
    return bodies.streamed(cases.download_input(context, caller, case_id), "text/plain")


@router.get("/cases/{case_id}/expected", response_class=PlainTextResponse)
def read_expected(context: AppContext, caller: Caller, case_id: Id) -> StreamingResponse:
    return bodies.streamed(cases.download_expected(context, caller, case_id), "text/plain")


@router.patch("/cases/{case_id}")
def change_case(context: AppContext, caller: Caller, case_id: Id, change: CaseChange) -> CaseView:
    """For instructors."""
    return cases.change_case(context, caller, case_id, change)


@router.delete("/cases/{case_id}", status_code=204)
def retire_case(context: AppContext, caller: Caller, case_id: Id) -> None:
    """For instructors. Old results still name the case."""
    cases.retire_case(context, caller, case_id)
