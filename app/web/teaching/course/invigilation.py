"""The invigilator's live page."""

from collections import Counter

from fastapi import APIRouter, Response

from app.services.grading import assignments, extensions, invigilation
from app.services.grading.invigilation import SittingChange
from app.web.dependencies import CurrentVisit
from app.web.visit import Visit

router = APIRouter(prefix="/teach/assignments/{slug}/sittings")
MORE_MINUTES = 5


@router.get("")
def sittings_page(visit: CurrentVisit, slug: str) -> Response:
    rows = invigilation.list_sittings(visit.context, visit.actor, slug).items
    return visit.page(
        "teaching/course/sittings.html",
        assignment=assignments.get_assignment(visit.context, visit.actor, slug),
        rows=sorted(rows, key=lambda row: (row.sections, row.user)),
        counts=Counter(row.state for row in rows),
        more_minutes=MORE_MINUTES,
    )


@router.post("/{username}")
def change_sitting(visit: CurrentVisit, slug: str, username: str) -> Response:
    change = SittingChange(free_session="free_session" in visit.form, reopen="reopen" in visit.form)
    changed = invigilation.change_sitting(visit.context, visit.actor, slug, username, change)
    if changed.state != "running":
        warning = visit.say("The time of {user} is up. Give extra minutes.", user=changed.user)
        return _back(visit, slug, warning=warning)
    return _back(visit, slug, visit.say("{user} can go on.", user=changed.user))


@router.post("/{username}/more-time")
def give_more_time(visit: CurrentVisit, slug: str, username: str) -> Response:
    given = extensions.add_minutes(visit.context, visit.actor, slug, username, MORE_MINUTES)
    flash = visit.say(
        "{user} now has {count} extra minutes.", user=given.user, count=given.extra_minutes
    )
    return _back(visit, slug, flash, " ".join(given.warnings))


def _back(visit: Visit, slug: str, flash: str = "", warning: str = "") -> Response:
    return visit.redirect(f"{visit.base}/teach/assignments/{slug}/sittings", flash, warning=warning)
