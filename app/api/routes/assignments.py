"""Assignments and extensions."""

from typing import Annotated

from fastapi import APIRouter, Path

from app.api.dependencies import AppContext, Caller, Paging
from app.services.core.paging import Page
from app.services.grading import assignment_editing, assignments, extensions
from app.services.grading.assignment_views import AssignmentChange, AssignmentView, NewAssignment
from app.services.grading.extensions import ExtensionView, NewExtension

router = APIRouter(tags=["assignments"])

AssignmentSlug = Annotated[str, Path(examples=["week-3"])]


@router.get("/assignments")
def list_assignments(context: AppContext, caller: Caller, page: Paging) -> Page[AssignmentView]:
    """Students get their own, with their own times and scores."""
    return assignments.list_assignments(context, caller, page)


@router.post("/assignments", status_code=201)
def create_assignment(context: AppContext, caller: Caller, new: NewAssignment) -> AssignmentView:
    """For instructors. Each time needs a zone."""
    return assignment_editing.create_assignment(context, caller, new)


@router.get("/assignments/{slug}")
def get_assignment(context: AppContext, caller: Caller, slug: AssignmentSlug) -> AssignmentView:
    return assignments.get_assignment(context, caller, slug)


@router.patch("/assignments/{slug}")
def change_assignment(
    context: AppContext, caller: Caller, slug: AssignmentSlug, change: AssignmentChange
) -> AssignmentView:
    """For instructors. Scores follow at once, also for submissions that were made before."""
    return assignment_editing.change_assignment(context, caller, slug, change)


@router.delete("/assignments/{slug}", status_code=204)
def delete_assignment(context: AppContext, caller: Caller, slug: AssignmentSlug) -> None:
    """For instructors. Submissions stay."""
    assignment_editing.delete_assignment(context, caller, slug)


@router.get("/assignments/{slug}/extensions")
def list_extensions(
    context: AppContext, caller: Caller, slug: AssignmentSlug, page: Paging
) -> Page[ExtensionView]:
    """For instructors."""
    return extensions.list_extensions(context, caller, slug, page)


@router.put("/assignments/{slug}/extensions/{username}")
def grant_extension(
    context: AppContext, caller: Caller, slug: AssignmentSlug, username: str, new: NewExtension
) -> ExtensionView:
    """For instructors. A due time past the closing time moves the student's closing time too."""
    return extensions.grant_extension(context, caller, slug, username, new)


@router.delete("/assignments/{slug}/extensions/{username}", status_code=204)
def withdraw_extension(
    context: AppContext, caller: Caller, slug: AssignmentSlug, username: str
) -> None:
    """For instructors."""
    extensions.withdraw_extension(context, caller, slug, username)
