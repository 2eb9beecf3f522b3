"""An assignment's announcements, and its students' questions."""

from fastapi import APIRouter

from app.api.dependencies import AppContext, Caller, Paging
from app.api.routes.assignments import AssignmentSlug
from app.http.parameters import Id
from app.services.core.paging import Page
from app.services.grading import announcements, questions
from app.services.grading.announcements import AnnouncementView, Correction, NewAnnouncement
from app.services.grading.questions import NewQuestion, QuestionAnswer, QuestionView

router = APIRouter(prefix="/assignments/{slug}", tags=["assignments"])


@router.get("/announcements")
def list_announcements(
    context: AppContext, caller: Caller, slug: AssignmentSlug, page: Paging
) -> Page[AnnouncementView]:
    """Newest first. A student gets none while they may not read the paper."""
    return announcements.list_announcements(context, caller, slug, page)


@router.post("/announcements", status_code=201)
def announce(
    context: AppContext, caller: Caller, slug: AssignmentSlug, new: NewAnnouncement
) -> AnnouncementView:
    """For staff."""
    return announcements.announce(context, caller, slug, new)


@router.patch("/announcements/{announcement_id}")
def correct_announcement(
    context: AppContext,
    caller: Caller,
    slug: AssignmentSlug,
    announcement_id: Id,
    change: Correction,
) -> AnnouncementView:
    """For its author, and instructors."""
    return announcements.correct(context, caller, slug, announcement_id, change)


@router.delete("/announcements/{announcement_id}", status_code=204)
def withdraw_announcement(
    context: AppContext, caller: Caller, slug: AssignmentSlug, announcement_id: Id
) -> None:
    """For its author, and instructors. Students are told that it is withdrawn."""
    announcements.withdraw(context, caller, slug, announcement_id)


@router.get("/questions")
def list_questions(
    context: AppContext,
    caller: Caller,
    slug: AssignmentSlug,
    page: Paging,
    answered: bool | None = None,
) -> Page[QuestionView]:
    """Newest first. Students get their own."""
    return questions.list_questions(context, caller, slug, page, answered)


@router.post("/questions", status_code=201)
def ask_question(
    context: AppContext, caller: Caller, slug: AssignmentSlug, new: NewQuestion
) -> QuestionView:
    """For students."""
    return questions.ask(context, caller, slug, new)


@router.put("/questions/{question_id}/answer")
def answer_question(
    context: AppContext,
    caller: Caller,
    slug: AssignmentSlug,
    question_id: Id,
    given: QuestionAnswer,
) -> QuestionView:
    """For staff."""
    return questions.answer(context, caller, slug, question_id, given)
