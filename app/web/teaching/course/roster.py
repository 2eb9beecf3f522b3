"""Importing a roster: a preview, a confirmation, and then the first passwords.

The server keeps nothing in between. The preview carries the file, and the last page its download.
"""

from base64 import b64decode, b64encode
from io import BytesIO

from fastapi import APIRouter, Response

from app.domain.errors import InvalidInputError
from app.domain.wording import say
from app.files.uploads import Upload
from app.http.limiters import roster_readers
from app.services.courses import roster
from app.services.courses.roster import RosterError, RosterOptions
from app.sheets.chosen_columns import ChosenColumns
from app.sheets.headings import FIELDS
from app.web.dependencies import CurrentVisit
from app.web.teaching.course import time_fields
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/teach/people/_import")

UPLOAD_PAGE = "teaching/course/roster.html"
MOST_FAULTS_SHOWN = 500


@router.get("")
def roster_page(visit: CurrentVisit) -> Response:
    return visit.page(UPLOAD_PAGE, faults=[], top=[])


# With room for the file in base64.
@router.post("", max_body_size=2 * roster.MAX_BYTES)
@roster_readers.limit
def import_roster(visit: CurrentVisit) -> Response:
    form = visit.form
    is_confirmed = "previewed" in form
    try:
        file = _carried(visit) if is_confirmed or "carried" in form else _uploaded(visit)
        top = roster.first_rows(visit.actor, file)
    except MENDABLE as error:
        return visit.form_page(UPLOAD_PAGE, error, faults=[], top=[])
    carried = {"top": top, "file_name": file.name, "content": b64encode(file.data).decode()}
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
        return visit.page("teaching/course/roster_preview.html", roster=view, **carried)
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
    )


def _uploaded(visit: Visit) -> Upload:
    files = visit.files("file")
    if len(files) != 1:
        raise InvalidInputError("file-missing", "Choose one roster file.")
    return files[0]


def _carried(visit: Visit) -> Upload:
    try:
        data = b64decode(visit.form.text("previewed") or visit.form.text("carried"), validate=True)
    except ValueError as error:
        cause = say("The preview is damaged. Send the file again.")
        raise InvalidInputError("form-invalid", cause) from error
    return Upload(visit.form.text("file_name"), BytesIO(data), visit.decoding)
