"""Grading one student's problem: comments on its source, manual points, and overrides."""

from collections.abc import Callable
from functools import partial

from fastapi import APIRouter, Response

from app.domain.errors import GridjudgeError, NotFoundError
from app.domain.submissions import SubmissionKind
from app.domain.text import quoted
from app.domain.wording import say
from app.http.errors import validated
from app.http.parameters import Id
from app.services.core.paging import every
from app.services.grading import assignments, comments, grading_queue, marks, regrades
from app.services.grading.comments import NewComment
from app.services.grading.marks import ManualPoints, NewExcusal, Override
from app.services.submissions import history
from app.web.dependencies import CurrentVisit
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/teach/assignments/{slug}")

CELL = "/grades/{username}/{problem}"


@router.get("/next")
def next_ungraded(visit: CurrentVisit, slug: str, after: int = 0) -> Response:
    """Goes on after the submission `after`, so that one can be skipped."""
    waiting = grading_queue.ungraded(visit.context, visit.actor, slug)
    if not waiting:
        return visit.redirect(
            f"{visit.base}/teach/assignments/{slug}",
            visit.say("Every submission that counts is graded."),
        )
    chosen = next((each for each in waiting if each.submission_id > after), waiting[0])
    return visit.redirect(_address(visit, slug, chosen.user, chosen.problem))


@router.get(CELL)
def grading_page(visit: CurrentVisit, slug: str, username: str, problem: str) -> Response:
    return _page(visit, slug, username, problem)


@router.post(CELL + "/manual")
def give_points(visit: CurrentVisit, slug: str, username: str, problem: str) -> Response:
    form = visit.form
    try:
        read = form.integer("submission_id")
        given = validated(
            ManualPoints,
            points=form.text("manual").strip() or None,
            submission_id=read,
            version=form.text("version"),
        )
        marks.put_manual_points(visit.context, visit.actor, slug, username, problem, given)
    except MENDABLE as error:
        return _page(visit, slug, username, problem, error)
    onwards = f"{visit.base}/teach/assignments/{slug}/next?after={read or 0}"
    return visit.redirect(
        onwards if "next" in form else _address(visit, slug, username, problem),
        visit.say("The grade is saved."),
    )


@router.post(CELL + "/override")
def override(visit: CurrentVisit, slug: str, username: str, problem: str) -> Response:
    context, actor, form = visit.context, visit.actor, visit.form

    def save() -> None:
        reason, decision = form.text("reason"), form.text("decision")
        if decision == "excuse-all":
            marks.excuse(context, actor, slug, username, validated(NewExcusal, reason=reason))
            return
        excused = decision == "excuse"
        points = None if excused else form.text("points").strip() or None
        given = validated(
            Override, points=points, excused=excused, reason=reason, version=form.text("version")
        )
        marks.put_override(context, actor, slug, username, problem, given)

    return _saving(visit, slug, username, problem, save)


@router.post(CELL + "/restore")
def restore(visit: CurrentVisit, slug: str, username: str, problem: str) -> Response:
    named = (visit.context, visit.actor, slug, username)
    if "all" in visit.form:
        return _saving(visit, slug, username, problem, partial(marks.excuse, *named, None))
    return _saving(
        visit,
        slug,
        username,
        problem,
        partial(marks.remove_override, *named, problem, visit.form.text("version")),
    )


@router.post(CELL + "/comments")
def add_comment(visit: CurrentVisit, slug: str, username: str, problem: str) -> Response:
    form = visit.form

    def save() -> None:
        place = {"line": form.integer("line"), "file": form.text("file") or None}
        new = validated(
            NewComment, submission_id=form.integer("submission_id"), text=form.text("text"), **place
        )
        comments.add_comment(visit.context, visit.actor, slug, new)

    return _saving(visit, slug, username, problem, save)


@router.post(CELL + "/comments/{comment_id}/delete")
def delete_comment(
    visit: CurrentVisit, slug: str, username: str, problem: str, comment_id: Id
) -> Response:
    return _saving(
        visit,
        slug,
        username,
        problem,
        partial(comments.delete_comment, visit.context, visit.actor, slug, comment_id),
    )


def _saving(
    visit: Visit, slug: str, username: str, problem: str, save: Callable[[], object]
) -> Response:
    try:
        save()
    except MENDABLE as error:
        return _page(visit, slug, username, problem, error)
    return visit.redirect(_address(visit, slug, username, problem), visit.say("It is saved."))


def _address(visit: Visit, slug: str, username: str, problem: str) -> str:
    return f"{visit.base}/teach/assignments/{slug}/grades/{username}/{problem}"


def _page(
    visit: Visit, slug: str, username: str, problem: str, error: GridjudgeError | None = None
) -> Response:
    context, actor = visit.context, visit.actor
    row = marks.get_row(context, actor, slug, username)
    if (cell := next((each for each in row.scores if each.problem == problem), None)) is None:
        cause = say("The assignment {slug} does not have {problem}.")
        raise NotFoundError("no-problem", cause, slug=slug, problem=quoted(problem))
    submission = (
        history.get_submission(context, actor, cell.submission_id) if cell.submission_id else None
    )
    has_source = submission and submission.kind is SubmissionKind.SOURCE
    requests = every(partial(regrades.list_requests, context, actor, assignment=slug))
    return visit.form_page(
        "teaching/course/grading.html",
        error,
        assignment=assignments.get_assignment(context, actor, slug),
        row=row,
        cell=cell,
        submission=submission,
        files=history.get_program(context, actor, submission.id)
        if submission and has_source
        else {},
        comments=every(comments.list_comments, context, actor, submission.id) if submission else [],
        requests=[each for each in requests if (each.user, each.problem) == (row.user, problem)],
    )
