"""Submitting and rejudging."""

from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Header, Query, Request, Response
from pydantic import BaseModel, ConfigDict, ValidationError
from starlette.datastructures import UploadFile

from app.api.dependencies import AppContext, Caller, Slug
from app.domain.errors import InvalidInputError
from app.domain.submissions import MAX_SOURCE_FILES, Status
from app.domain.text import quoted
from app.files.encoding import decode_text
from app.http import arrival, bodies, limiters
from app.http.errors import describe_faults
from app.http.parameters import Id
from app.services.core.context import Context
from app.services.submissions import history, progress, rejudging, submitting
from app.services.submissions.rejudging import RejudgeView
from app.services.submissions.submission_views import SubmissionView
from app.services.submissions.submitting import Draft

router = APIRouter(tags=["submissions"])


class NewSubmission(BaseModel):
    """One of `source` with `language`, `files`, and `answers`."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    language: str | None = None
    source: str | None = None
    files: dict[str, str] | None = None
    entry_point: str | None = None
    answers: dict[str, str] | None = None


SUBMISSION_BODY = bodies.documented_body(
    {
        "application/json": {
            "schema": NewSubmission.model_json_schema(),
            "examples": {
                "source": {"value": {"language": "python", "source": "print(-1)\n"}},
                "answers": {"value": {"answers": {"3": "8\n-1\n"}}},
            },
        },
        **bodies.multipart_schema(language={"type": "string"}, entry_point={"type": "string"}),
    }
)


@router.post(
    "/problems/{slug}/submissions",
    status_code=202,
    response_description="Stored, and queued or being judged.",
    responses={201: {"model": SubmissionView, "description": "Judged within the wait."}},
    openapi_extra=SUBMISSION_BODY,
)
async def submit(
    context: AppContext,
    caller: Caller,
    slug: Slug,
    request: Request,
    response: Response,
    wait: Annotated[bool, Query(description="Wait a bounded time for the verdict.")] = False,
    idempotency_key: Annotated[
        str | None, Header(max_length=255, description="A retry with it makes no second one.")
    ] = None,
) -> SubmissionView:
    """Without `language`, the files' names decide it. `file` may be repeated."""
    if bodies.is_multipart(request):
        draft = await _draft_from_form(context, request)
    else:
        draft = await limiters.in_turn(_draft_from_json, context, await request.body())
    received_at = arrival.received_at(request)
    submission_id = await limiters.in_turn(
        submitting.submit, context, caller, slug, draft, idempotency_key, received_at
    )
    if wait:
        await progress.wait_for_verdict(context, caller, submission_id)
    view = await to_thread.run_sync(history.get_submission, context, caller, submission_id)
    response.status_code = 201 if wait and view.status is Status.DONE else 202
    response.headers["Location"] = request.app.url_path_for(
        "get_submission", submission_id=submission_id
    )
    return view


@router.post("/submissions/{submission_id}/rejudge", status_code=202)
def rejudge_submission(context: AppContext, caller: Caller, submission_id: Id) -> RejudgeView:
    """For instructors. The old result stands until one that is not JE replaces it."""
    return rejudging.rejudge_submission(context, caller, submission_id)


@router.post("/problems/{slug}/rejudge", status_code=202)
def rejudge_problem(context: AppContext, caller: Caller, slug: Slug) -> RejudgeView:
    """For instructors. Runs behind live submissions."""
    return rejudging.rejudge_problem(context, caller, slug)


async def _draft_from_form(context: Context, request: Request) -> Draft:
    try:
        # One more than the limit, so that the refusal is the draft's own.
        form = await request.form(max_files=MAX_SOURCE_FILES + 1, max_fields=8)
    except (ValueError, LookupError) as error:
        raise InvalidInputError("The body is not a valid multipart form.") from error
    try:
        uploads = [each for each in form.getlist("file") if isinstance(each, UploadFile)]
        if not uploads or len(uploads) < len(form.getlist("file")):
            raise InvalidInputError(
                "The form has no file in a field named `file`. With curl: -F file=@PATH."
            )
        fields = {name: value for name, value in form.items() if isinstance(value, str)}
        if strays := form.keys() - {"file", *(fields.keys() & {"language", "entry_point"})}:
            raise InvalidInputError(
                f"The form's field {quoted(min(strays))} would be ignored. "
                "It takes `file`, `language` and `entry_point`."
            )
        sent = [(upload.filename or "", await upload.read()) for upload in uploads]
    finally:
        await form.close()
    return await limiters.in_turn(
        submitting.files_draft, context, sent, fields.get("language"), fields.get("entry_point")
    )


def _draft_from_json(context: Context, body: bytes) -> Draft:
    try:
        # A JSON file that was saved on Windows may have a BOM or a local encoding.
        sent = NewSubmission.model_validate_json(decode_text(body).text)
    except ValidationError as error:
        is_json = error.errors()[0]["type"] != "json_invalid"
        advice = "" if is_json else " To send a source file with curl, use -F file=@PATH."
        raise InvalidInputError(describe_faults(error.errors()) + advice) from error
    given = sent.model_dump(exclude_none=True).keys()
    if sent.answers is not None and given == {"answers"}:
        return submitting.answers_draft(sent.answers)
    if sent.source is not None and given <= {"source", "language"}:
        return submitting.source_draft(context, sent.source.encode(), sent.language)
    if sent.files is not None and given <= {"files", "language", "entry_point"}:
        files = [(name, text.encode()) for name, text in sent.files.items()]
        return submitting.files_draft(context, files, sent.language, sent.entry_point)
    raise InvalidInputError("Send either `language` and `source`, or `files`, or `answers`.")
