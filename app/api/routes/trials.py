"""Running a program on its author's own input."""

from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Query, Request, Response
from starlette.datastructures import FormData

from app.api.dependencies import AppContext, Caller, SendersDecoding, Slug
from app.api.programs import TEXT, SentProgram, draft_of_form, read_json
from app.domain.errors import InvalidInputError
from app.domain.submissions import MAX_SOURCE_FILES, Status
from app.domain.wording import say
from app.files.encoding import Decoding
from app.http import bodies, callers, pacing
from app.http.limiters import writers
from app.http.parameters import Id
from app.services.core.context import Context
from app.services.submissions import trials
from app.services.submissions.drafts import Draft
from app.services.submissions.trials import TrialView

router = APIRouter(tags=["trial runs"])


class NewTrial(SentProgram):
    """Either `source` with `language`, or `files`."""

    input: str = ""


TRIAL_BODY = bodies.documented_body(
    {
        "application/json": {
            "schema": NewTrial.model_json_schema(),
            "example": {"language": "python", "source": "print(input())\n", "input": "0 0\n"},
        },
        **bodies.multipart_schema(language=TEXT, input=TEXT, entry_point=TEXT),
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
    decoding: SendersDecoding,
    wait: Annotated[bool, Query(description="Wait a bounded time for the result.")] = False,
) -> TrialView:
    """Runs under the problem's limits. It is no submission, and the output is not checked."""
    if bodies.is_multipart(request):
        async with bodies.open_form(request, max_files=MAX_SOURCE_FILES + 2) as form:
            draft, stdin = await to_thread.run_sync(_from_form, context, form, decoding)
    else:
        draft, stdin = await to_thread.run_sync(_from_json, context, await request.body(), decoding)
    caller = await callers.after_body(context, request, caller)
    trial_id = await writers.run(trials.start_trial, context, caller, slug, draft, stdin)
    if wait:
        pacing.make_way(request)
        view = await trials.wait_for_trial(context, caller, trial_id)
    else:
        view = await to_thread.run_sync(trials.get_trial, context, caller, trial_id)
    response.status_code = 201 if wait and view.status is Status.DONE else 202
    response.headers["Location"] = request.app.url_path_for("get_trial", trial_id=trial_id)
    return view


@router.get("/trials/{trial_id}")
def get_trial(context: AppContext, caller: Caller, trial_id: Id) -> TrialView:
    return trials.get_trial(context, caller, trial_id)


def _from_form(context: Context, form: FormData, decoding: Decoding) -> tuple[Draft, str]:
    draft, stdin = draft_of_form(context, form, decoding, "input"), form.get("input", "")
    if isinstance(stdin, str):
        return draft, stdin
    return draft, decoding.naming(draft.named_encoding).decode(stdin.file.read()).text


def _from_json(context: Context, body: bytes, decoding: Decoding) -> tuple[Draft, str]:
    sent = read_json(NewTrial, body, decoding)
    if (sent.source is None) == (sent.files is None):
        cause = say("Send either `language` and `source`, or `files`.")
        raise InvalidInputError("program-missing", cause)
    return sent.draft(context), sent.input
