"""Importing, creating and exporting problems."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse
from starlette.datastructures import FormData, UploadFile

from app.api.dependencies import AppContext, Caller, Paging, SendersDecoding, Slug
from app.api.routes import validators
from app.domain.errors import InvalidInputError
from app.domain.permissions import Permission
from app.domain.text import shown
from app.domain.wording import say
from app.files.encoding import Decoding
from app.files.magic import is_zip
from app.http import bodies
from app.http.bodies import BINARY_SCHEMA, MAX_UPLOAD_BYTES
from app.http.errors import validated
from app.http.limiters import importers
from app.http.parameters import Confirm, Id
from app.packages import bounds
from app.services.core.paging import Page
from app.services.importing import (
    attachments,
    package_export,
    package_import,
    plain_problems,
    validator_uploads,
)
from app.services.importing.package_import import ImportView
from app.services.importing.plain_problems import NewProblem
from app.services.problems import catalog, earlier_versions
from app.services.problems.catalog import HIDDEN, ProblemView
from app.services.problems.earlier_versions import EarlierVersion

router = APIRouter(tags=["packages"])

MAX_ATTACHMENTS = 50
OTHER_FIELDS = ("file", "reference", "attachments", "encoding", *validator_uploads.FIELDS)
ZIP_CONTENT = {"application/zip": {"schema": BINARY_SCHEMA}}


@router.post(
    "/problems/import",
    status_code=201,
    max_body_size=MAX_UPLOAD_BYTES,
    openapi_extra=bodies.documented_body({**ZIP_CONTENT, **bodies.FORM_WITH_TESTLIB}),
)
async def import_problem(
    context: AppContext,
    caller: Caller,
    request: Request,
    decoding: SendersDecoding,
    slug: Annotated[
        str | None, Query(description="Default: the file's name.", examples=["two-sums"])
    ] = None,
    rejudge: Annotated[bool, Query(description="For a new version of a problem.")] = False,
    hidden: Annotated[bool, Query(description=HIDDEN)] = False,
    confirm: Confirm = None,
) -> ImportView:
    """For instructors. Answers once the problem can be submitted to, which may take minutes."""
    caller.require(Permission.ADD_PROBLEMS)  # before the body is read
    async with bodies.file_with_testlib(context, request, decoding) as (upload, testlib):
        return await importers.run(
            package_import.import_package,
            context,
            caller,
            slug,
            upload,
            testlib=testlib,
            rejudge=rejudge,
            hidden=hidden,
            confirm=confirm,
        )


def _form_schema() -> dict[str, object]:
    schema = NewProblem.model_json_schema()
    schema["properties"] |= {
        "file": {**BINARY_SCHEMA, "description": "A zip of inputs, with or without answers."},
        "reference": {**BINARY_SCHEMA, "description": "A program that makes the missing answers."},
        "encoding": {"type": "string", "description": "Of the tests. Else it is detected."},
        "attachments": {"type": "array", "items": BINARY_SCHEMA},
        **validators.PROPERTIES,
    }
    schema["required"].append("file")
    return {"multipart/form-data": {"schema": schema}}


@router.post(
    "/problems",
    status_code=201,
    max_body_size=MAX_UPLOAD_BYTES,
    openapi_extra=bodies.documented_body(_form_schema()),
)
async def create_problem(
    context: AppContext, caller: Caller, request: Request, decoding: SendersDecoding
) -> ImportView:
    """For instructors. A problem from a statement and a zip of tests, without a package."""
    caller.require(Permission.ADD_PROBLEMS)  # before the body is read
    if not bodies.is_multipart(request):
        cause = say("Send a multipart form. With curl: -F slug=SLUG -F file=@TESTS.zip.")
        raise InvalidInputError("form-invalid", cause)
    max_files = MAX_ATTACHMENTS + validators.MAX_FILES + 3
    async with bodies.open_form(request, max_files=max_files, max_fields=50) as form:
        decoding = decoding.naming(bodies.text_in(form, "encoding"))
        new, tests = await _described(form, decoding), bodies.only_file(form, decoding)
        reference = bodies.only_file(form, decoding, "reference") if form.get("reference") else None
        public = bodies.uploads_in(form, decoding, "attachments") if form.get("attachments") else []
        sent = validators.sent_in(form, decoding)
        return await importers.run(
            plain_problems.create_problem, context, caller, new, tests, reference, public, sent
        )


async def _described(form: FormData, decoding: Decoding) -> NewProblem:
    values: dict[str, object] = {name: form[name] for name in form.keys() - OTHER_FIELDS}
    values["samples"] = ",".join(each for each in form.getlist("samples") if isinstance(each, str))
    if isinstance(statement := values.get("statement"), UploadFile):
        data = await statement.read(4 * bounds.MAX_STATEMENT_BYTES)
        if is_zip(data) or data.startswith((b"%PDF", b"\xd0\xcf\x11\xe0")):
            cause = say("The statement must be Markdown. Send a document in `attachments`.")
            raise InvalidInputError("statement-format", cause)
        values["statement"] = decoding.for_other_files().decode(data).text
    return validated(NewProblem, **values)


@router.get(
    "/problems/{slug}/export",
    response_class=StreamingResponse,
    responses={200: {"content": ZIP_CONTENT}},
)
async def export_problem(context: AppContext, caller: Caller, slug: Slug) -> Response:
    """For instructors. The problem as it stands now, as a package."""
    caller.require(Permission.VIEW_TEST_DATA, slug)  # before it waits for its turn
    name, content = await importers.run(package_export.export_problem, context, caller, slug)
    return bodies.attachment(name, content, "application/zip")


@router.post(
    "/problems/{slug}/files",
    status_code=201,
    max_body_size=MAX_UPLOAD_BYTES,
    openapi_extra=bodies.documented_body(bodies.multipart_schema()),
)
async def add_files(
    context: AppContext, caller: Caller, slug: Slug, request: Request, decoding: SendersDecoding
) -> ProblemView:
    """For instructors. Each `file` is a picture or an attachment, and replaces one of its name."""
    caller.require(Permission.MANAGE_PROBLEMS, slug)  # before the body is read
    async with bodies.open_form(request, max_files=MAX_ATTACHMENTS) as form:
        uploads = bodies.uploads_in(form, decoding)
        bodies.check_fields(form, ["file"])
        return await importers.run(attachments.add_files, context, caller, slug, uploads)


@router.delete("/problems/{slug}/files/{name:path}", status_code=204)
def remove_file(context: AppContext, caller: Caller, slug: Slug, name: str) -> None:
    """For instructors. The earlier version keeps it."""
    attachments.remove_file(context, caller, slug, name)


@router.get("/problems/{slug}/versions")
def list_versions(
    context: AppContext, caller: Caller, slug: Slug, page: Paging
) -> Page[EarlierVersion]:
    """For instructors. The earlier versions that can be restored, the newest first."""
    return earlier_versions.list_versions(context, caller, slug, page)


@router.post("/problems/{slug}/versions/{number}/restore")
def restore_version(
    context: AppContext, caller: Caller, slug: Slug, number: Id, confirm: Confirm = None
) -> ProblemView:
    """For instructors. The problem becomes what it was when that version was replaced."""
    warnings = earlier_versions.restore_version(context, caller, slug, number, confirm)
    view = catalog.get_problem(context, caller, slug)
    view.warnings = shown(warnings, caller.language)
    return view
