"""The audit trail."""

from fastapi import APIRouter, Response

from app.domain.permissions import Permission
from app.services.reports import audit_trail
from app.services.reports.audit_trail import AuditFilter
from app.web.dependencies import CurrentVisit, Paging

router = APIRouter(prefix="/teach/audit")


@router.get("")
def audit_page(
    visit: CurrentVisit,
    page: Paging,
    actor: str = "",
    user: str = "",
    assignment: str = "",
    action: str = "",
    everything: bool = False,
) -> Response:
    is_all = everything or (
        not visit.has_several_courses and visit.actor.may(Permission.VIEW_WHOLE_AUDIT)
    )
    wanted = AuditFilter(actor.strip(), user.strip(), assignment.strip(), action)
    entries = audit_trail.list_entries(
        visit.context.database, visit.actor, wanted, page, everything=is_all
    )
    return visit.page("teaching/course/audit.html", entries=entries, everything=everything)
