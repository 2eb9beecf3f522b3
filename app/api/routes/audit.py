"""The audit trail."""

from typing import Annotated

from fastapi import APIRouter, Query, Request

from app.api.dependencies import AppContext, Caller, Paging
from app.domain.permissions import Permission
from app.services.core.paging import Page
from app.services.reports import audit_trail
from app.services.reports.audit_trail import AuditFilter, AuditView

router = APIRouter(tags=["courses"])


@router.get("/audit")
def read_audit(
    context: AppContext,
    caller: Caller,
    request: Request,
    page: Paging,
    actor: str | None = None,
    user: str | None = None,
    assignment: str | None = None,
    action: Annotated[
        str | None, Query(description="An action or its start, such as `grade.`")
    ] = None,
) -> Page[AuditView]:
    """For instructors. Newest first. With no course in the path, an administrator gets all."""
    everything = "course" not in request.path_params and caller.may(Permission.VIEW_WHOLE_AUDIT)
    wanted = AuditFilter(actor, user, assignment, action)
    return audit_trail.list_entries(context.database, caller, wanted, page, everything=everything)
