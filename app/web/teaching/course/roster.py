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
from app.services.courses.roster import RosterError
from app.web.dependencies import CurrentVisit
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/teach/people/_import")

UPLOAD_PAGE = "teaching/course/roster.html"
MOST_FAULTS_SHOWN = 500


@router.get("")
def roster_page(visit: CurrentVisit) -> Response:
    return visit.page(UPLOAD_PAGE, faults=[])


# With room for the file in base64.
@router.post("", max_body_size=2 * roster.MAX_BYTES)
@roster_readers.limit
def import_roster(visit: CurrentVisit) -> Response:
    is_confirmed = "previewed" in visit.form
    try:
        file = _previewed(visit) if is_confirmed else _uploaded(visit)
        view = roster.import_roster(
            visit.context.database,
            visit.actor,
            file,
            dry_run=not is_confirmed,
            section=visit.form.text("section"),
            reissue="reissue" in visit.form,
        )
    except RosterError as error:
        summary = InvalidInputError(
            error.code,
            "Nothing was imported. Mend these rows and send the file again. Faults: {count}.",
            count=len(error.faults),
        )
        faults = error.rows(visit.language)[:MOST_FAULTS_SHOWN]
        return visit.form_page(UPLOAD_PAGE, summary, faults=faults)
    except MENDABLE as error:
        return visit.form_page(UPLOAD_PAGE, error, faults=[])
    if not is_confirmed:
        return visit.page(
            "teaching/course/roster_preview.html",
            roster=view,
            file_name=file.name,
            content=b64encode(file.data).decode(),
        )
    new = view.model_copy(update={"items": [item for item in view.items if item.password]})
    return visit.page(
        "teaching/course/roster_done.html",
        roster=new,
        for_excel=b64encode(roster.as_csv(new, for_excel=True)).decode(),
        plain=b64encode(roster.as_csv(new)).decode(),
    )


def _uploaded(visit: Visit) -> Upload:
    files = visit.files("file")
    if len(files) != 1:
        raise InvalidInputError("file-missing", "Choose one roster file.")
    return files[0]


def _previewed(visit: Visit) -> Upload:
    try:
        data = b64decode(visit.form.text("previewed"), validate=True)
    except ValueError as error:
        cause = say("The preview is damaged. Send the file again.")
        raise InvalidInputError("form-invalid", cause) from error
    return Upload(visit.form.text("file_name"), BytesIO(data), visit.decoding)
