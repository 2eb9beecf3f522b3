"""Importing a roster: a preview, a confirmation, and then the first passwords.

The server keeps nothing in between. The preview carries the file, and the last page its download.
"""

from base64 import b64encode
from typing import Any

from fastapi import APIRouter, Response

from app.domain.errors import InvalidInputError
from app.domain.lms_ids import LABELS
from app.domain.permissions import Permission
from app.http.limiters import roster_readers
from app.services.courses import roster
from app.services.courses.roster import RosterError, RosterOptions
from app.sheets.chosen_columns import ChosenColumns
from app.sheets.headings import FIELDS
from app.web.dependencies import CurrentVisit
from app.web.teaching.course import previews, time_fields
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/teach/people/_import")

UPLOAD_PAGE = "teaching/course/roster.html"
MOST_FAULTS_SHOWN = 500


@router.get("")
def roster_page(visit: CurrentVisit) -> Response:
    visit.actor.require(Permission.MANAGE_MEMBERS)
    return visit.page(UPLOAD_PAGE, faults=[], top=[])


# With room for the file in base64.
@router.post("", max_body_size=2 * roster.MAX_BYTES)
@roster_readers.limit
def import_roster(visit: CurrentVisit) -> Response:
    visit.actor.require(Permission.MANAGE_MEMBERS)
    form = visit.form
    is_confirmed = "previewed" in form
    try:
        file = previews.sent_file(visit)
        top = roster.first_rows(visit.actor, file)
    except MENDABLE as error:
        return visit.form_page(UPLOAD_PAGE, error, faults=[], top=[])
    carried: dict[str, Any] = {"top": top, **previews.to_carry(file)}
    try:
        options = _options(visit, dry_run=not is_confirmed)
        view = roster.import_roster(visit.context.database, visit.actor, file, options)
    except RosterError as error:
        summary = InvalidInputError(
            error.code,
            "Nothing was imported. Mend these rows and send the file again. Faults: {count}.",
            count=len(error.faults),
        )
        faults = error.rows(visit.language)[:MOST_FAULTS_SHOWN]
        return visit.form_page(UPLOAD_PAGE, summary, faults=faults, **carried)
    except MENDABLE as error:
        return visit.form_page(UPLOAD_PAGE, error, faults=[], **carried)
    if not is_confirmed:
        return visit.page(
            "teaching/course/roster_preview.html", roster=view, lms_labels=LABELS, **carried
        )
    new = view.model_copy(update={"items": [item for item in view.items if item.password]})
    return visit.page(
        "teaching/course/roster_done.html",
        roster=new,
        for_excel=b64encode(roster.as_csv(new, for_excel=True)).decode(),
        plain=b64encode(roster.as_csv(new)).decode(),
    )


def _options(visit: Visit, *, dry_run: bool) -> RosterOptions:
    form = visit.form
    picked = [f"{name}={column}" for name in FIELDS if (column := form.text(f"column_{name}"))]
    return RosterOptions(
        dry_run=dry_run,
        section=form.text("section"),
        reissue="reissue" in form,
        asked_at=None if dry_run else time_fields.shown_at(visit),
        chosen=ChosenColumns.parse(picked, form.integer("first_row")),
        split_sections=False if "whole_sections" in form else None,
        rename_sections="rename_sections" in form,
        student_passwords=visit.context.settings.student_passwords,
    )
