"""Importing grades from a sheet: a preview, and then a confirmation."""

from fastapi import APIRouter, Response

from app.domain.errors import GridjudgeError, InvalidInputError
from app.http.limiters import roster_readers
from app.services.courses.roster import MAX_BYTES, RosterError
from app.services.grading import assignments, mark_import
from app.web.dependencies import CurrentVisit
from app.web.teaching.course import previews
from app.web.teaching.course.roster import MOST_FAULTS_SHOWN
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/teach/assignments/{slug}/import")


@router.get("")
def import_page(visit: CurrentVisit, slug: str) -> Response:
    return _page(visit, slug)


# With room for the file in base64.
@router.post("", max_body_size=2 * MAX_BYTES)
@roster_readers.limit
def import_grades(visit: CurrentVisit, slug: str) -> Response:
    is_confirmed, reason = "previewed" in visit.form, visit.form.text("reason")
    try:
        file = previews.sent_file(visit)
        result = mark_import.import_grades(
            visit.context,
            visit.actor,
            slug,
            file,
            dry_run=not is_confirmed,
            reason=reason,
            version=visit.form.text("version"),
        )
    except RosterError as error:
        summary = InvalidInputError(
            error.code,
            "Nothing was imported. Mend these rows and send the file again. Faults: {count}.",
            count=len(error.faults),
        )
        return _page(visit, slug, summary, faults=error.rows(visit.language)[:MOST_FAULTS_SHOWN])
    except MENDABLE as error:
        return _page(visit, slug, error)
    if not is_confirmed:
        return _page(visit, slug, None, result=result, **previews.to_carry(file))
    return visit.redirect(
        f"{visit.base}/teach/assignments/{slug}",
        visit.say("Grades imported: {count}.", count=len(result.items)),
    )


def _page(
    visit: Visit, slug: str, error: GridjudgeError | None = None, **values: object
) -> Response:
    assignment = assignments.get_assignment(visit.context, visit.actor, slug)
    shown = {"faults": [], "result": None, **values}
    return visit.form_page(
        "teaching/course/grade_import.html", error, assignment=assignment, **shown
    )
