"""The list of courses, and what a problem or a submission means in each of the caller's."""

from fastapi import APIRouter

from app.api.dependencies import AppContext, Caller, Paging, Slug
from app.domain.submissions import SubmissionKind
from app.http.parameters import Id
from app.services.core.paging import Page
from app.services.courses import courses
from app.services.courses.courses import CourseView, NewCourse
from app.services.grading import comments, worth
from app.services.grading.comments import CommentView
from app.services.grading.worth import Worth
from app.services.problems import cases
from app.services.problems.cases import CaseView

router = APIRouter(tags=["courses"])


@router.get("/courses")
def list_courses(context: AppContext, caller: Caller, page: Paging) -> Page[CourseView]:
    """Your own, or for an administrator all."""
    return courses.list_courses(context, caller, page)


@router.post("/courses", status_code=201)
def create_course(context: AppContext, caller: Caller, new: NewCourse) -> CourseView:
    """For administrators."""
    return courses.create_course(context, caller, new)


@router.get("/problems/{slug}/worth")
def read_worth(
    context: AppContext,
    caller: Caller,
    slug: Slug,
    kind: SubmissionKind = SubmissionKind.SOURCE,
    language: str | None = None,
) -> Worth:
    """What a right submission would earn you now."""
    return worth.worth_now(context, caller, slug, kind, language)


@router.get("/submissions/{submission_id}/comments")
def list_comments(
    context: AppContext, caller: Caller, submission_id: Id, page: Paging
) -> Page[CommentView]:
    """Oldest first. Its author gets those that have been released."""
    return comments.list_comments(context, caller, submission_id, page)


@router.get("/problems/{slug}/personal-cases/{username}")
def list_personal_cases(
    context: AppContext, caller: Caller, slug: Slug, username: str, page: Paging
) -> Page[CaseView]:
    """For instructors. A student finds their own in the problem's list of cases."""
    return cases.list_personal_cases(context, caller, slug, username, page)
