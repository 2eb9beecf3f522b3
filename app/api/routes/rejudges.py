"""What rejudges did to scores."""

from fastapi import APIRouter

from app.api.dependencies import AppContext, Caller, Paging, Slug
from app.http.parameters import Id
from app.services.core.paging import Page
from app.services.submissions import rejudge_reports
from app.services.submissions.rejudge_reports import ChangeView, RejudgeReport

router = APIRouter(tags=["gradebook"])


@router.get("/problems/{slug}/rejudges")
def list_rejudges(
    context: AppContext, caller: Caller, slug: Slug, page: Paging
) -> Page[RejudgeReport]:
    """For instructors. Newest first."""
    return rejudge_reports.list_rejudges(context, caller, slug, page)


@router.get("/rejudges/{rejudge_id}")
def get_rejudge(context: AppContext, caller: Caller, rejudge_id: Id) -> RejudgeReport:
    """For instructors."""
    return rejudge_reports.get_rejudge(context, caller, rejudge_id)


@router.get("/rejudges/{rejudge_id}/changes")
def list_changes(
    context: AppContext, caller: Caller, rejudge_id: Id, page: Paging
) -> Page[ChangeView]:
    """For instructors. The submissions whose verdict or score has changed so far."""
    return rejudge_reports.list_changes(context, caller, rejudge_id, page)
