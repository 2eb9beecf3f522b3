"""More time for single students."""

from functools import partial

from fastapi import APIRouter, Response

from app.domain.errors import GridjudgeError, InvalidInputError, NotFoundError
from app.domain.wording import say
from app.http.errors import validated
from app.services.core.paging import every
from app.services.courses import members
from app.services.grading import assignments, extensions
from app.services.grading.assignment_views import AssignmentView
from app.services.grading.extensions import NewExtension
from app.web import times
from app.web.dependencies import CurrentVisit
from app.web.teaching.course import choices, time_fields
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/teach/assignments/{slug}/extensions")


@router.get("")
def extensions_page(visit: CurrentVisit, slug: str) -> Response:
    return _page(visit, assignments.get_assignment(visit.context, visit.actor, slug))


@router.post("")
def grant_extension(visit: CurrentVisit, slug: str) -> Response:
    context, actor = visit.context, visit.actor
    assignment = assignments.get_assignment(context, actor, slug)
    try:
        new = _posted(visit, assignment)
        granted = extensions.grant_extension(context, actor, slug, visit.form.text("user"), new)
    except (*MENDABLE, NotFoundError) as error:  # the name was typed into the form
        return _page(visit, assignment, error)
    due = times.written(granted.due_at, visit.zone)
    flash = visit.say("{user} now has until {time}.", user=granted.user, time=due)
    return visit.redirect(
        f"{visit.base}/teach/assignments/{slug}/extensions",
        flash,
        warning=" ".join(granted.warnings),
    )


@router.post("/{username}/withdraw")
def withdraw_extension(visit: CurrentVisit, slug: str, username: str) -> Response:
    extensions.withdraw_extension(visit.context, visit.actor, slug, username)
    flash = visit.say("The extension is withdrawn.")
    return visit.redirect(f"{visit.base}/teach/assignments/{slug}/extensions", flash)


def _posted(visit: Visit, assignment: AssignmentView) -> NewExtension:
    time_fields.keep_shown_zone(visit)
    reason, minutes = visit.form.text("reason"), visit.form.integer("extra_minutes") or 0
    opens_at = time_fields.optional_time(visit, "opens_at")
    is_usual = time_fields.optional_time(visit, "due_at", assignment.due_at) in (
        None,
        assignment.due_at,
    )
    if minutes and is_usual and not (opens_at or visit.form.text("closes_at")):
        return validated(NewExtension, extra_minutes=minutes, reason=reason)
    due_at, closes_at = time_fields.due_and_closing(visit, assignment.due_at)
    earliest = min([assignment.due_at, *(own.due_at for own in assignment.section_times.values())])
    if due_at < earliest and not opens_at:
        due = times.written(earliest, visit.zone)
        cause = say("An extension cannot end before the due time, {time}.")
        raise InvalidInputError("time-order", cause, time=due)
    window = {"opens_at": opens_at, "due_at": due_at, "closes_at": closes_at}
    return validated(NewExtension, **window, extra_minutes=minutes, reason=reason)


def _page(
    visit: Visit, assignment: AssignmentView, error: GridjudgeError | None = None
) -> Response:
    context, actor = visit.context, visit.actor
    return visit.form_page(
        "teaching/course/extensions.html",
        error,
        assignment=assignment,
        extensions=every(extensions.list_extensions, context, actor, assignment.slug),
        students=every(
            partial(members.list_members, context.database, actor, wanted=choices.ACTIVE_STUDENTS)
        ),
    )
