"""Running a program on its author's own input."""

from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, ConfigDict, ValidationError

from app.api import bodies
from app.api.dependencies import AppContext, Caller, Id, Slug
from app.api.errors import describe_faults
from app.domain.encoding import decode_text
from app.domain.errors import InvalidInputError
from app.domain.submissions import Status
from app.domain.text import quoted
from app.services import submitting, trials
from app.services.context import Context
from app.services.submitting import Draft
from app.services.trials import TrialView

router = APIRouter(tags=["trial runs"])


class NewTrial(BaseModel):
    model_config = ConfigDict(extra="forbid")

    language: str
    source: str
    input: str = ""


TRIAL_BODY = bodies.documented_body(
    {
        "application/json": {
            "schema": NewTrial.model_json_schema(),
            "example": {"language": "python", "source": "print(input())\n", "input": "0 0\n"},
        },
        **bodies.multipart_schema(language={"type": "string"}, input={"type": "string"}),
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
    trial_id = await to_thread.run_sync(trials.start_trial, context, caller, slug, draft, stdin)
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
    try:
        form = await request.form(max_files=8, max_fields=8)
    except (ValueError, LookupError) as error:
        raise InvalidInputError("The body is not a valid multipart form.") from error
    sent = form.get("input", "")
    stdin = sent.encode(errors="replace") if isinstance(sent, str) else await sent.read()
    file = await bodies.read_form_file(request)
    if strays := form.keys() - {"file", "language", "input"}:
        raise InvalidInputError(
            f"The form's field {quoted(min(strays))} would be ignored. "
            "It takes `file`, `language` and `input`."
        )
    language = file.fields.get("language")
    draft = await to_thread.run_sync(
        submitting.source_draft, context, file.data, language, file.name
    )
    return draft, stdin


def _from_json(context: Context, body: bytes) -> tuple[Draft, bytes]:
    try:
        sent = NewTrial.model_validate_json(decode_text(body).text)
    except ValidationError as error:
        raise InvalidInputError(describe_faults(error.errors())) from error
    draft = submitting.source_draft(context, sent.source.encode(), sent.language)
    return draft, sent.input.encode()
