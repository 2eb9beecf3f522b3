"""Sitting and invigilating an exam."""

from fastapi import APIRouter

from app.api.dependencies import AppContext, Caller, Paging
from app.api.routes.assignments import AssignmentSlug
from app.services.core.paging import Page
from app.services.grading import invigilation, sittings
from app.services.grading.assignment_views import AssignmentView
from app.services.grading.invigilation import SittingChange, SittingView

router = APIRouter(tags=["assignments"])


@router.post("/assignments/{slug}/start")
def start_exam(context: AppContext, caller: Caller, slug: AssignmentSlug) -> AssignmentView:
    """For students. Starts their clock; a second call leaves it as it is."""
    return sittings.start(context, caller, slug)


@router.post("/assignments/{slug}/hand-in")
def hand_in_exam(context: AppContext, caller: Caller, slug: AssignmentSlug) -> AssignmentView:
    """For students. Ends it for them now, and with it a lock-down."""
    return sittings.hand_in(context, caller, slug)


@router.get("/assignments/{slug}/sittings")
def list_sittings(
    context: AppContext, caller: Caller, slug: AssignmentSlug, page: Paging
) -> Page[SittingView]:
    """For staff. Each student's start, time left, last submission and addresses."""
    return invigilation.list_sittings(context, caller, slug, page)


@router.patch("/assignments/{slug}/sittings/{username}")
def change_sitting(
    context: AppContext, caller: Caller, slug: AssignmentSlug, username: str, change: SittingChange
) -> SittingView:
    """For staff."""
    return invigilation.change_sitting(context, caller, slug, username, change)
