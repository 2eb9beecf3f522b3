"""A submission: its progress, its verdict, and why it failed."""

from collections.abc import AsyncIterable
from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent

from app.domain.errors import NotFoundError
from app.domain.permissions import Permission
from app.domain.submissions import Status, SubmissionKind
from app.domain.wording import say
from app.http.bodies import attachment
from app.http.parameters import Id
from app.services.core.paging import Page, PageRequest, every
from app.services.grading import comments, credited_history
from app.services.grids import inline_drawings, picture_files
from app.services.problems import catalog, input_figures
from app.services.submissions import explanations, history, progress, rejudging
from app.services.submissions.submission_views import JudgingView
from app.web.dependencies import CurrentVisit
from app.web.pages import sending
from app.web.pages.painting import WantedMap, picture
from app.web.pages.problem import fits_editor
from app.web.visit import Visit

router = APIRouter(prefix="/submissions/{submission_id}")


@router.get("")
def submission_page(visit: CurrentVisit, submission_id: Id) -> Response:
    return visit.page("submission.html", **_values(visit, submission_id))


@router.get("/result")
def result_part(visit: CurrentVisit, submission_id: Id) -> Response:
    return visit.fragment("parts/result.html", **_values(visit, submission_id))


def _visible_id(visit: CurrentVisit, submission_id: Id) -> int:
    # A dependency, because once the stream has begun it is too late for a 404.
    progress.read_progress(visit.context, visit.actor, submission_id)
    return submission_id


@router.get("/events", response_class=EventSourceResponse)
async def follow(
    visit: CurrentVisit, visible_id: Annotated[int, Depends(_visible_id)]
) -> AsyncIterable[ServerSentEvent]:
    """`progress` for each case, then `judged`, then `explained`."""
    context, actor = visit.context, visit.actor
    async for state in progress.follow(context, actor, visible_id):
        name = "judged" if state.status is Status.DONE else "progress"
        yield ServerSentEvent(event=name, data=state)
    # If the wait runs out, the stream ends and the browser opens it again.
    explanation = await explanations.wait_for_explanation(context, actor, visible_id)
    if explanation.state != "searching":
        yield ServerSentEvent(event="explained", data=explanation.state)


@router.get("/source")
def download_source(visit: CurrentVisit, submission_id: Id) -> Response:
    return attachment(*history.get_download(visit.context, visit.actor, submission_id))


@router.get("/picture")
async def counterexample_picture(
    visit: CurrentVisit, submission_id: Id, wanted: WantedMap = None
) -> Response:
    return await picture(picture_files.draw_counterexample, visit, submission_id, wanted)


@router.get("/counterexample")
def download_counterexample(visit: CurrentVisit, submission_id: Id) -> Response:
    example = explanations.get_explanation(visit.context, visit.actor, submission_id).counterexample
    if example is None:
        cause = say("Submission {id} has no counterexample.")
        raise NotFoundError("no-counterexample", cause, id=submission_id)
    return attachment(f"counterexample-{submission_id}.in", example.input.encode())


@router.post("/rejudge")
def rejudge(visit: CurrentVisit, submission_id: Id) -> Response:
    rejudging.rejudge_submission(visit.context, visit.actor, submission_id)
    return visit.redirect(
        f"/submissions/{submission_id}",
        visit.say("It will be judged again. The old result stands until then."),
    )


def _judgings(visit: Visit, submission_id: int, page: PageRequest) -> Page[JudgingView]:
    context, actor = visit.context, visit.actor
    return history.list_judgings(context, actor, submission_id, page, with_cases=False).whole()


def _values(visit: Visit, submission_id: int) -> dict[str, Any]:
    context, actor = visit.context, visit.actor
    submission = credited_history.get_submission(context, actor, submission_id)
    is_done = submission.status is Status.DONE
    is_program = submission.kind is SubmissionKind.SOURCE
    explanation = explanations.get_explanation(context, actor, submission_id) if is_done else None
    example = explanation and explanation.counterexample
    may_rejudge = actor.may(Permission.REJUDGE_ONE, submission.problem)
    problem = None
    # It may have been hidden since, for an assignment that has not opened.
    with suppress(NotFoundError):
        problem = catalog.get_problem(context, actor, submission.problem)
    return {
        "submission": submission,
        "problem": problem,
        "progress": None if is_done else progress.read_progress(context, actor, submission_id),
        "explanation": explanation,
        "is_settled": explanation is not None and explanation.state != "searching",
        "drawing": example
        and inline_drawings.of_counterexample(context, actor, submission.problem, example),
        "figure": example
        and input_figures.draw_input(context, submission.problem, example.input, actor.language),
        "fits_editor": example and fits_editor(example),
        "files": history.get_program(context, actor, submission_id) if is_program else {},
        "answers": {} if is_program else sending.sent_answers(visit, submission_id),
        "judgings": every(_judgings, visit, submission_id) if may_rejudge else [],
        "comments": every(comments.list_comments, context, actor, submission_id),
    }
