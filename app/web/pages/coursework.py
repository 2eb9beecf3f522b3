"""A student's pages of one course: an assignment, asking about it, and their total."""

from functools import partial

from fastapi import APIRouter, Response
from markupsafe import Markup

from app.domain.errors import GridjudgeError
from app.http.errors import validated
from app.services.core.paging import every
from app.services.grading import assignments, gradebook, news, questions, regrades, sittings
from app.services.grading.announcements import LONGEST_TEXT
from app.services.grading.questions import NewQuestion
from app.services.grading.regrades import NewRegrade
from app.statements.rendering import render_markdown
from app.web.dependencies import CurrentVisit
from app.web.visit import MENDABLE, Visit

router = APIRouter()


@router.get("/assignments/{slug}")
def assignment_page(visit: CurrentVisit, slug: str) -> Response:
    return _assignment(visit, slug)


@router.post("/assignments/{slug}/regrade")
def ask_for_regrade(visit: CurrentVisit, slug: str) -> Response:
    try:
        new = validated(
            NewRegrade, problem=visit.form.text("problem"), text=visit.form.text("text")
        )
        regrades.ask(visit.context, visit.actor, slug, new)
    except MENDABLE as error:
        return _assignment(visit, slug, error)
    return visit.redirect(
        f"{visit.base}/assignments/{slug}",
        visit.say("Your request is sent. The answer will appear on this page."),
    )


@router.post("/assignments/{slug}/questions")
def ask_question(visit: CurrentVisit, slug: str) -> Response:
    form = visit.form
    try:
        new = validated(NewQuestion, text=form.text("question"), problem=form.text("about"))
        questions.ask(visit.context, visit.actor, slug, new)
    except MENDABLE as error:
        return _assignment(visit, slug, error)
    return visit.redirect(
        f"{visit.base}/assignments/{slug}",
        visit.say("Your question is sent. The answer will appear here and beside the editor."),
    )


@router.post("/assignments/{slug}/start")
def start_exam(visit: CurrentVisit, slug: str) -> Response:
    sittings.start(visit.context, visit.actor, slug)
    return visit.redirect(f"{visit.base}/assignments/{slug}")


@router.post("/assignments/{slug}/hand-in")
def hand_in_exam(visit: CurrentVisit, slug: str) -> Response:
    sittings.hand_in(visit.context, visit.actor, slug)
    return visit.redirect(f"{visit.base}/assignments/{slug}", visit.say("You have handed it in."))


@router.get("/grades")
def grades_page(visit: CurrentVisit) -> Response:
    return visit.page("grades.html", row=gradebook.own_row(visit.context, visit.actor))


def _assignment(visit: Visit, slug: str, error: GridjudgeError | None = None) -> Response:
    context, actor = visit.context, visit.actor
    assignment = assignments.get_assignment(context, actor, slug)
    is_own = assignment.scores is not None
    return visit.form_page(
        "assignment.html",
        error,
        assignment=assignment,
        board=news.own_board(context, actor, slug) if is_own else None,
        longest_text=LONGEST_TEXT,
        text=Markup(render_markdown(assignment.text, lambda _: None)) if assignment.text else "",
        requests=every(partial(regrades.list_requests, context, actor, assignment=slug))
        if is_own
        else [],
    )
