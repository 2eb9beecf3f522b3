"""One course: its settings, its members, and its end."""

from typing import Annotated

from fastapi import APIRouter, Query

from app.api.dependencies import AppContext, Caller, Paging
from app.domain.people import MAX_DETAIL_LENGTH
from app.domain.permissions import CourseRole
from app.services.core.paging import Page
from app.services.courses import courses, members
from app.services.courses.courses import CourseChange, CourseView
from app.services.courses.members import MemberChange, MemberFilter, MemberView
from app.services.grading import anonymising, course_copy
from app.services.grading.anonymising import Anonymised
from app.services.grading.course_copy import CourseCopy

router = APIRouter(tags=["courses"])


@router.get("")
def get_course(context: AppContext, caller: Caller) -> CourseView:
    return courses.get_course(context, caller)


@router.patch("")
def change_course(context: AppContext, caller: Caller, change: CourseChange) -> CourseView:
    """For its instructors. Grades follow at once."""
    return courses.change_course(context, caller, change)


@router.post("/copy", status_code=201)
def copy_course(context: AppContext, caller: Caller, wanted: CourseCopy) -> CourseView:
    """For its instructors. The same settings, instructors and assignments, with no students."""
    return course_copy.copy_course(context, caller, wanted)


@router.post("/anonymise")
def anonymise_course(context: AppContext, caller: Caller) -> Anonymised:
    """For its instructors, once it is archived. It cannot be undone."""
    return anonymising.anonymise(context, caller)


@router.get("/members")
def list_members(
    context: AppContext,
    caller: Caller,
    page: Paging,
    section: str | None = None,
    role: CourseRole | None = None,
    active: bool | None = None,
    search: Annotated[str | None, Query(max_length=MAX_DETAIL_LENGTH)] = None,
) -> Page[MemberView]:
    """For staff."""
    return members.list_members(
        context.database, caller, page, MemberFilter(section, role, active, search)
    )


@router.get("/members/{username}")
def get_member(context: AppContext, caller: Caller, username: str) -> MemberView:
    """For staff."""
    return members.get_member(context.database, caller, username)


@router.put("/members/{username}")
def put_member(
    context: AppContext, caller: Caller, username: str, change: MemberChange
) -> MemberView:
    """For its instructors. Adds an account, or changes its role or sections."""
    return members.put_member(context.database, caller, username, change)


@router.delete("/members/{username}", status_code=204)
def remove_member(context: AppContext, caller: Caller, username: str) -> None:
    """For its instructors. Adding them again restores their grades."""
    members.remove_member(context.database, caller, username)
