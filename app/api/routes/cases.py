"""Test cases."""

import json
from dataclasses import replace
from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import PlainTextResponse, StreamingResponse

from app.api.dependencies import AppContext, Caller, Paging, SendersDecoding, Slug
from app.domain.cases import Visibility
from app.domain.limits import KIB, UploadLimits
from app.domain.permissions import SOME_PROBLEM, Permission
from app.domain.wording import say
from app.files.magic import is_zip
from app.files.names import NAMELESS, printable_line
from app.http import bodies
from app.http.bodies import MAX_UPLOAD_BYTES
from app.http.limiters import importers, solvers
from app.http.parameters import Confirm, Id
from app.services.core.paging import Page
from app.services.grids import map_uploads
from app.services.grids.map_uploads import UploadView
from app.services.importing import case_restoring, case_uploads, corrections
from app.services.importing.case_uploads import Placement
from app.services.importing.corrections import Correction, CorrectionView
from app.services.problems import cases, kinds
from app.services.problems.cases import CaseChange, CaseView

router = APIRouter(tags=["cases"])

MAX_MAP_BYTES = UploadLimits().max_bytes


@router.get("/problems/{slug}/cases")
def list_cases(
    context: AppContext,
    caller: Caller,
    slug: Slug,
    page: Paging,
    retired: Annotated[bool, Query(description="For instructors: those that are.")] = False,
) -> Page[CaseView]:
    """Students get the sample and open cases."""
    return (cases.list_retired_cases if retired else cases.list_cases)(context, caller, slug, page)


@router.get("/problems/{slug}/groups")
def list_groups(context: AppContext, caller: Caller, slug: Slug, page: Paging) -> Page[str]:
    """For instructors. The groups that a new case can join."""
    return case_uploads.list_groups(context, caller, slug, page)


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
    case_name: Annotated[
        str | None, Query(max_length=100, description="For an upload of one case.")
    ] = None,
    group: Annotated[
        str | None, Query(description="Where a scoring package has groups: the one to add to.")
    ] = None,
) -> UploadView:
    """For instructors. Maps for a grid problem; for any other, a zip of inputs and answers."""
    caller.require(Permission.MANAGE_PROBLEMS, slug)  # before the body is read
    can = await to_thread.run_sync(kinds.capabilities_by_slug, context, slug)
    if can.case_upload == "maps":
        request = bodies.limited(request, MAX_MAP_BYTES)
    async with bodies.spooled_file(context, request, decoding) as sent:
        upload = replace(sent, name=name or sent.name or NAMELESS)
        is_zipped = is_zip(upload.file.read(KIB))
        upload.file.seek(0)
        placement = Placement(visibility, group, printable_line(case_name or "") or None)
        stored = await (solvers if can.case_upload == "maps" else importers).run(
            case_uploads.add_upload, context, caller, slug, upload, placement
        )
    if name and is_zipped and not case_name:
        note = say("`name` names only the zip. To name its one case, give `case_name`.")
        stored.notes.append(note.in_language(caller.language))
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
def retire_case(
    context: AppContext, caller: Caller, case_id: Id, response: Response, confirm: Confirm = None
) -> None:
    """For instructors. Old results still name the case. Each warning is a `Warning` header."""
    for warning in cases.retire_case(context, caller, case_id, confirm):
        # A header holds only ASCII, so this is in English, and quoted as in JSON.
        response.headers.append("Warning", f"299 - {json.dumps(warning.en)}")


@router.post("/cases/{case_id}/restore")
async def restore_case(context: AppContext, caller: Caller, case_id: Id) -> CaseView:
    """For instructors. Brings a retired case back, with the visibility that it last had."""
    caller.require(Permission.MANAGE_PROBLEMS, SOME_PROBLEM)  # before it waits for its turn
    return await importers.run(case_restoring.restore_case, context, caller, case_id)


@router.post("/problems/{slug}/corrections")
async def correct_cases(
    context: AppContext, caller: Caller, slug: Slug, correction: Correction
) -> CorrectionView:
    """For instructors. Converts stored inputs and answers that were read in a wrong encoding."""
    caller.require(Permission.MANAGE_PROBLEMS, slug)  # before it waits for its turn
    return await importers.run(corrections.correct_cases, context, caller, slug, correction)
