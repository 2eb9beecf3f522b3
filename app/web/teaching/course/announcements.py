"""Announcing, and answering students' questions."""

from functools import partial

from fastapi import APIRouter, Response

from app.domain.errors import GridjudgeError
from app.http.errors import validated
from app.http.parameters import Id
from app.services.core.paging import PageRequest, every
from app.services.grading import announcements, assignments, questions
from app.services.grading.announcements import Correction, NewAnnouncement
from app.services.grading.questions import QuestionAnswer
from app.web.dependencies import CurrentVisit, Paging
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/teach/assignments/{slug}/announcements")


@router.get("")
def announcements_page(visit: CurrentVisit, slug: str, page: Paging) -> Response:
    return _page(visit, slug, page)


@router.post("")
def announce(visit: CurrentVisit, slug: str, page: Paging) -> Response:
    form = visit.form
    try:
        new = validated(NewAnnouncement, text=form.text("text"), problem=form.text("about"))
        announcements.announce(visit.context, visit.actor, slug, new)
    except MENDABLE as error:
        return _page(visit, slug, page, error)
    return _back(visit, slug, visit.say("It is announced."))


@router.post("/{announcement_id}")
def correct(visit: CurrentVisit, slug: str, announcement_id: Id, page: Paging) -> Response:
    form = visit.form
    try:
        change = validated(
            Correction,
            text=form.text(f"text-{announcement_id}"),
            question=form.text(f"question-{announcement_id}"),
            problem=form.text(f"about-{announcement_id}"),
            version=form.text("version"),
        )
        announcements.correct(visit.context, visit.actor, slug, announcement_id, change)
    except MENDABLE as error:
        return _page(visit, slug, page, error)
    return _back(visit, slug, visit.say("The announcement is corrected."))


@router.post("/{announcement_id}/withdraw")
def withdraw(visit: CurrentVisit, slug: str, announcement_id: Id) -> Response:
    announcements.withdraw(visit.context, visit.actor, slug, announcement_id)
    return _back(visit, slug, visit.say("This announcement has been withdrawn."))


@router.post("/answers/{question_id}")
def answer(visit: CurrentVisit, slug: str, question_id: Id, page: Paging) -> Response:
    form = visit.form
    is_public = "public" in form
    try:
        given = validated(
            QuestionAnswer,
            text=form.text(f"answer-{question_id}"),
            public=is_public,
            question=form.text(f"reworded-{question_id}") if is_public else None,
            version=form.text("version"),
        )
        questions.answer(visit.context, visit.actor, slug, question_id, given)
    except MENDABLE as error:
        return _page(visit, slug, page, error)
    if is_public:
        return _back(visit, slug, visit.say("It is announced."))
    return _back(visit, slug, visit.say("The student can read the answer now."))


def _back(visit: Visit, slug: str, flash: str) -> Response:
    return visit.redirect(f"{visit.base}/teach/assignments/{slug}/announcements", flash)


def _page(
    visit: Visit, slug: str, page: PageRequest, error: GridjudgeError | None = None
) -> Response:
    context, actor = visit.context, visit.actor
    assignment = assignments.get_assignment(context, actor, slug)
    asked = partial(questions.list_questions, context, actor, slug)
    return visit.form_page(
        "teaching/course/announcements.html",
        error,
        assignment=assignment,
        announced=every(announcements.list_announcements, context, actor, slug),
        waiting=every(partial(asked, answered=False))[::-1],
        answered=asked(page, answered=True),
        tells_all=announcements.reaches_everybody(actor, assignment.sections),
        longest_text=announcements.LONGEST_TEXT,
    )
