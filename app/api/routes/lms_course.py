"""What a course exchanges with its LMS: members and grades."""

from fastapi import APIRouter

from app.api.dependencies import AppContext, Caller, Paging
from app.api.routes.assignments import AssignmentSlug
from app.http.limiters import lms_callers
from app.services.core.paging import Page
from app.services.lms import grade_reports, roster_sync
from app.services.lms.grade_reports import Resend, ReturnedGrade, ReturnSummary
from app.services.lms.roster_sync import SyncRequest, SyncView

router = APIRouter(tags=["lms"])


@router.post("/lms/roster")
@lms_callers.limit
def sync_roster(
    context: AppContext, caller: Caller, request: SyncRequest | None = None, dry_run: bool = False
) -> SyncView:
    """For instructors. Adds the LMS's members, and removes only those named in `remove`."""
    return roster_sync.sync(context.database, caller, request or SyncRequest(), dry_run=dry_run)


@router.get("/lms/grades")
def summarise_returned_grades(
    context: AppContext, caller: Caller, page: Paging
) -> Page[ReturnSummary]:
    """For staff. The assignments that the LMS links to, with their grades counted by state."""
    return grade_reports.list_summaries(context, caller, page)


@router.get("/assignments/{slug}/lms-grades")
def list_returned_grades(
    context: AppContext, caller: Caller, slug: AssignmentSlug, page: Paging
) -> Page[ReturnedGrade]:
    """For staff. What the LMS has been told, what waits, and what has failed."""
    return grade_reports.list_grades(context, caller, slug, page)


@router.post("/assignments/{slug}/lms-grades/resend", status_code=204)
def resend_grades(
    context: AppContext, caller: Caller, slug: AssignmentSlug, wanted: Resend | None = None
) -> None:
    """For staff. Queues them, even if the LMS has accepted them."""
    grade_reports.resend(context, caller, slug, wanted or Resend())
