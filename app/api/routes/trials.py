"""Running a program on its author's own input."""

from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, ConfigDict, ValidationError
from starlette.datastructures import UploadFile

from app.api.dependencies import AppContext, Caller, Slug
from app.domain.errors import InvalidInputError
from app.domain.submissions import MAX_SOURCE_FILES, Status
from app.domain.text import quoted
from app.files.encoding import decode_text
from app.http import bodies, limiters
from app.http.errors import describe_faults
from app.http.parameters import Id
from app.services.core.context import Context
from app.services.submissions import trials
from app.services.submissions.drafts import Draft, files_draft
from app.services.submissions.trials import TrialView

router = APIRouter(tags=["trial runs"])

FORM_FIELDS = "It takes `file` (with curl: -F file=@PATH), `input`, `language` and `entry_point`."


class NewTrial(BaseModel):
    """Either `source` with `language`, or `files`."""

    model_config = ConfigDict(extra="forbid")

    language: str | None = None
    source: str | None = None
    files: dict[str, str] | None = None
    entry_point: str | None = None
    input: str = ""


TRIAL_BODY = bodies.documented_body(
    {
        "application/json": {
            "schema": NewTrial.model_json_schema(),
            "example": {"language": "python", "source": "print(input())\n", "input": "0 0\n"},
        },
        **bodies.multipart_schema(
            language={"type": "string"}, input={"type": "string"}, entry_point={"type": "string"}
        ),
    }
)


@router.post(
    "/problems/{slug}/trials",
    status_code=202,
    response_description="Stored, and queued or running.",
    responses={201: {"model": TrialView, "description": "Done within the wait."}},
    openapi_extra=TRIAL_BODY,
)
async def start_trial(
    context: AppContext,
    caller: Caller,
    slug: Slug,
    request: Request,
    response: Response,
    wait: Annotated[bool, Query(description="Wait a bounded time for the result.")] = False,
) -> TrialView:
    """Runs under the problem's limits. It is no submission, and the output is not checked."""
    if bodies.is_multipart(request):
        draft, stdin = await _from_form(context, request)
    else:
        draft, stdin = await to_thread.run_sync(_from_json, context, await request.body())
    trial_id = await limiters.in_turn(trials.start_trial, context, caller, slug, draft, stdin)
    if wait:
        view = await trials.wait_for_trial(context, caller, trial_id)
    else:
        view = await to_thread.run_sync(trials.get_trial, context, caller, trial_id)
    response.status_code = 201 if wait and view.status is Status.DONE else 202
    response.headers["Location"] = request.app.url_path_for("get_trial", trial_id=trial_id)
    return view


@router.get("/trials/{trial_id}")
def get_trial(context: AppContext, caller: Caller, trial_id: Id) -> TrialView:
    return trials.get_trial(context, caller, trial_id)


async def _from_form(context: Context, request: Request) -> tuple[Draft, bytes]:
    texts: dict[str, str] = {}
    files: list[tuple[str, bytes]] = []
    stdin = b""
    try:
        async with request.form(max_files=MAX_SOURCE_FILES + 2, max_fields=8) as form:
            for name, value in form.multi_items():
                match name, value:
                    case "file", UploadFile() as upload:
                        files.append((upload.filename or "", await upload.read()))
                    case "input", UploadFile() as upload:
                        stdin = await upload.read()
                    case "input", str(text):
                        stdin = text.encode(errors="replace")
                    case "language" | "entry_point", str(text):
                        texts[name] = text
                    case _:
                        raise InvalidInputError(
                            f"The form's field {quoted(name)} would be ignored. {FORM_FIELDS}"
                        )
    except (ValueError, LookupError) as error:
        raise InvalidInputError("The body is not a valid multipart form.") from error
    if not files:
        raise InvalidInputError(f"The form has no program. {FORM_FIELDS}")
    draft = await to_thread.run_sync(
        files_draft, context, files, texts.get("language"), texts.get("entry_point")
    )
    return draft, stdin


def _from_json(context: Context, body: bytes) -> tuple[Draft, bytes]:
    try:
        sent = NewTrial.model_validate_json(decode_text(body).text)
    except ValidationError as error:
        raise InvalidInputError(describe_faults(error.errors())) from error
    if (sent.source is None) == (sent.files is None):
        raise InvalidInputError("Send either `language` and `source`, or `files`.")
    texts = {"": sent.source} if sent.source is not None else sent.files or {}
    files = [(name, text.encode()) for name, text in texts.items()]
    return files_draft(context, files, sent.language, sent.entry_point), sent.input.encode()
