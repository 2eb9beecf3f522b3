"""Taking the members from the LMS: a preview, and then a confirmation."""

from fastapi import APIRouter, Response

from app.domain.errors import OutgoingCallError
from app.domain.permissions import Permission
from app.http.errors import validated
from app.http.limiters import lms_callers
from app.services.lms import roster_sync
from app.services.lms.roster_sync import SyncRequest
from app.web.dependencies import CurrentVisit
from app.web.visit import MENDABLE

router = APIRouter(prefix="/teach/people/_sync")

PAGE = "teaching/course/lms_roster.html"


@router.get("")
def roster_sync_page(visit: CurrentVisit) -> Response:
    visit.actor.require(Permission.MANAGE_MEMBERS)
    return visit.page(PAGE, roster=None)


@router.post("")
@lms_callers.limit
def sync_roster(visit: CurrentVisit) -> Response:
    version = visit.form.text("version") or None
    try:
        request = validated(SyncRequest, version=version, remove=visit.form.texts("remove"))
        view = roster_sync.sync(visit.context.database, visit.actor, request, dry_run=not version)
    except (*MENDABLE, OutgoingCallError) as error:
        return visit.form_page(PAGE, error, roster=None)
    if view.dry_run:
        return visit.page(PAGE, roster=view)
    flash = visit.say(
        "The LMS's list is stored. Added: {added}. Removed: {removed}.",
        added=sum(each.role is not None and each.previous_role is None for each in view.items),
        removed=sum(each.removed for each in view.absent),
    )
    return visit.redirect(f"{visit.base}/teach/people", flash)
