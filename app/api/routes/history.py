"""Reading submissions."""

from collections.abc import AsyncIterable
from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Depends, Query, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent

from app.api.dependencies import AppContext, Caller, Paging
from app.api.streaming import streamed
from app.domain.submissions import Status
from app.domain.verdicts import Verdict
from app.http.bodies import attachment
from app.http.parameters import Id
from app.services.core.moments import Moment
from app.services.core.paging import Page
from app.services.grading import credited_history
from app.services.submissions import history, progress
from app.services.submissions.history_filters import HistoryFilter
from app.services.submissions.submission_views import FileView, JudgingView, SubmissionView

router = APIRouter(tags=["submissions"])

WithCases = Annotated[bool, Query(description="With `false`, each item's `cases` is empty.")]


class FileResponse(Response):
    media_type = "application/octet-stream"


@router.get("/submissions", response_model=Page[SubmissionView])
def list_submissions(
    context: AppContext,
    caller: Caller,
    page: Paging,
    user: Annotated[str | None, Query(description="A user name, or else a name.")] = None,
    problem: str | None = None,
    verdict: Verdict | None = None,
    language: str | None = None,
    since: Moment | None = None,
    until: Moment | None = None,
    cases: WithCases = True,
    course: Annotated[str | None, Query(description="Only its members'.")] = None,
    section: Annotated[str | None, Query(description="Of `course`, or else of `main`.")] = None,
    assignment: Annotated[str | None, Query(description="Sent to it while it was open.")] = None,
) -> Response:
    """Newest first. Students get their own. `since` and `until` need a zone, and are included."""
    wanted = HistoryFilter(
        user, problem, verdict, language, since, until, course, section, assignment
    )
    return streamed(
        credited_history.list_submissions(context, caller, wanted, page, with_cases=cases)
    )


@router.get("/submissions/{submission_id}")
def get_submission(context: AppContext, caller: Caller, submission_id: Id) -> SubmissionView:
    return credited_history.get_submission(context, caller, submission_id)


@router.get("/submissions/{submission_id}/source", response_class=FileResponse)
def get_source(context: AppContext, caller: Caller, submission_id: Id) -> Response:
    """The bytes as they were sent; of several files, a zip."""
    return attachment(*history.get_download(context, caller, submission_id))


@router.get("/submissions/{submission_id}/files")
def list_submitted_files(
    context: AppContext, caller: Caller, submission_id: Id, page: Paging
) -> Page[FileView]:
    """The main one first."""
    return history.list_files(context, caller, submission_id, page)


@router.get("/submissions/{submission_id}/files/{file_name:path}", response_class=FileResponse)
def get_submitted_file(
    context: AppContext, caller: Caller, submission_id: Id, file_name: str
) -> Response:
    """The bytes as they were sent."""
    content = history.get_file(context, caller, submission_id, file_name)
    return attachment(file_name.rpartition("/")[2], content)


@router.get("/submissions/{submission_id}/judgings", response_model=Page[JudgingView])
def list_judgings(
    context: AppContext, caller: Caller, submission_id: Id, page: Paging, cases: WithCases = True
) -> Response:
    """Oldest first."""
    return streamed(history.list_judgings(context, caller, submission_id, page, with_cases=cases))


def _visible_id(context: AppContext, caller: Caller, submission_id: Id) -> int:
    # A dependency, because once the stream has begun it is too late for a 404.
    progress.read_progress(context, caller, submission_id)
    return submission_id


@router.get("/submissions/{submission_id}/events", response_class=EventSourceResponse)
async def follow_submission(
    context: AppContext, caller: Caller, visible_id: Annotated[int, Depends(_visible_id)]
) -> AsyncIterable[ServerSentEvent]:
    """`progress` events (status, verdicts, cases_total), then `verdict` with the submission."""
    async for state in progress.follow(context, caller, visible_id):
        if state.status is Status.DONE:
            view = await to_thread.run_sync(
                credited_history.get_submission, context, caller, visible_id
            )
            yield ServerSentEvent(event="verdict", data=view)
        else:
            yield ServerSentEvent(event="progress", data=state)
