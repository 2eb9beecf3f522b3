"""Submitting and rejudging."""

from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Header, Query, Request, Response

from app.api.dependencies import AppContext, Caller, SendersDecoding, Slug
from app.api.programs import TEXT, SentProgram, draft_of_form, read_json
from app.domain.errors import InvalidInputError
from app.domain.submissions import MAX_SOURCE_FILES, Status
from app.domain.wording import say
from app.files.encoding import Decoding
from app.http import arrival, bodies, callers, pacing
from app.http.limiters import writers
from app.http.parameters import Id
from app.services.core.context import Context
from app.services.grading import credited_history
from app.services.submissions import drafts, progress, rejudging, submitting
from app.services.submissions.drafts import Draft
from app.services.submissions.rejudging import RejudgeView
from app.services.submissions.submission_views import SubmissionView

router = APIRouter(tags=["submissions"])


class NewSubmission(SentProgram, coerce_numbers_to_str=True):
    """One of `source` with `language`, `files`, and `answers`."""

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
        **bodies.multipart_schema(language=TEXT, entry_point=TEXT),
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
    decoding: SendersDecoding,
    wait: Annotated[bool, Query(description="Wait a bounded time for the verdict.")] = False,
    idempotency_key: Annotated[
        str | None, Header(max_length=255, description="A retry with it makes no second one.")
    ] = None,
) -> SubmissionView:
    """Without `language`, the files' names decide it. `file` may be repeated."""
    if bodies.is_multipart(request):
        # One more than the limit, so that the refusal is the draft's own.
        async with bodies.open_form(request, max_files=MAX_SOURCE_FILES + 1) as form:
            draft = await writers.run(draft_of_form, context, form, decoding)
    else:
        draft = await writers.run(_draft_from_json, context, await request.body(), decoding)
    received_at = arrival.received_at(request)
    caller = await callers.after_body(context, request, caller)
    submission_id = await writers.run(
        submitting.submit, context, caller, slug, draft, idempotency_key, received_at
    )
    if wait:
        pacing.make_way(request)
        await progress.wait_for_verdict(context, caller, submission_id)
    view = await to_thread.run_sync(credited_history.get_submission, context, caller, submission_id)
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


def _draft_from_json(context: Context, body: bytes, decoding: Decoding) -> Draft:
    sent = read_json(NewSubmission, body, decoding)
    given = sent.model_dump(exclude_none=True).keys()
    if sent.answers is not None and given == {"answers"}:
        return drafts.answers_draft(sent.answers)
    if given - {"language"} in ({"source"}, {"files"}, {"files", "entry_point"}):
        return sent.draft(context)
    cause = say("Send either `language` and `source`, or `files`, or `answers`.")
    raise InvalidInputError("program-missing", cause)
