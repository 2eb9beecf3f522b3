"""The list of assignments, and the form that makes or changes one."""

from datetime import datetime, time, timedelta
from itertools import count

from fastapi import APIRouter, Response

from app.db.base import now
from app.domain.errors import GridjudgeError, InvalidInputError
from app.http.errors import validated
from app.services.grading import assignment_editing, assignments
from app.services.grading.assignment_views import AssignmentChange, AssignmentView, NewAssignment
from app.web.dependencies import CurrentVisit
from app.web.teaching.course import choices, time_fields
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/teach/assignments")

SWITCHES = ("explanations", "hide_problems", "personal_maps", "reveal_failed_case")
PENALTY = "late_penalty_percent_per_day"


@router.get("")
def assignments_page(visit: CurrentVisit) -> Response:
    listed = choices.all_assignments(visit)
    return visit.page("teaching/course/assignments.html", assignments=listed)


@router.get("/_new")
def new_assignment_page(visit: CurrentVisit) -> Response:
    return _form_page(visit, None)


@router.post("/_new")
def create_assignment(visit: CurrentVisit) -> Response:
    try:
        new = validated(NewAssignment, slug=visit.form.text("slug").strip(), **_posted(visit, None))
        assignment_editing.create_assignment(visit.context, visit.actor, new)
    except MENDABLE as error:
        return _form_page(visit, None, _in_the_form_s_words(error))
    return _saved(visit, new.slug)


@router.get("/{slug}/settings")
def settings_page(visit: CurrentVisit, slug: str) -> Response:
    return _form_page(visit, assignments.get_assignment(visit.context, visit.actor, slug))


@router.post("/{slug}/settings")
def change_assignment(visit: CurrentVisit, slug: str) -> Response:
    stored = assignments.get_assignment(visit.context, visit.actor, slug)
    try:
        change = validated(
            AssignmentChange, version=visit.form.text("version"), **_posted(visit, stored)
        )
        assignment_editing.change_assignment(visit.context, visit.actor, slug, change)
    except MENDABLE as error:
        return _form_page(visit, stored, error)
    return _saved(visit, slug)


@router.post("/{slug}/delete")
def delete_assignment(visit: CurrentVisit, slug: str) -> Response:
    assignment_editing.delete_assignment(visit.context, visit.actor, slug)
    flash = visit.say("The assignment is deleted. Its submissions stay.")
    return visit.redirect("/teach/assignments", flash)


def _in_the_form_s_words(error: GridjudgeError) -> GridjudgeError:
    """The form calls the API's `slug` a short name."""
    if error.code != "slug-invalid":
        return error
    return InvalidInputError(
        error.code,
        "{slug} cannot be a short name: use 1 to 64 of a-z, A-Z, 0-9 and . _ -, starting with a "
        "letter or digit.",
        **error.values,
    )


def _saved(visit: Visit, slug: str) -> Response:
    return visit.redirect(f"/teach/assignments/{slug}", visit.say("The assignment is saved."))


def _posted(visit: Visit, stored: AssignmentView | None) -> dict[str, object]:
    """Names the likely slips in the form's own words. The service has the last say."""
    form = visit.form
    time_fields.keep_shown_zone(visit)
    before = (stored.opens_at, stored.due_at, stored.closes_at) if stored else (None, None, None)
    opens_at = time_fields.required_time(visit, "opens_at", before[0])
    due_at, closes_at = time_fields.due_and_closing(visit, *before[1:])
    if due_at < opens_at:
        raise InvalidInputError("time-order", "It cannot be due before it opens.")
    if not form.texts("problems"):
        raise InvalidInputError("field-missing", "Choose at least one problem.")
    if not form.texts("accepts"):
        raise InvalidInputError("field-missing", "Choose what counts: programs, answers or both.")
    return {
        "title": form.text("title"),
        "opens_at": opens_at,
        "due_at": due_at,
        "closes_at": closes_at or due_at,
        PENALTY: form.text(PENALTY).strip() or 0,
        **{name: form.texts(name) for name in ("problems", "sections", "accepts")},
        **{name: name in form for name in SWITCHES},
    }


def _form_page(
    visit: Visit, stored: AssignmentView | None, error: GridjudgeError | None = None
) -> Response:
    values = stored or _suggested(visit)
    problems = {each.slug: each.title for each in choices.all_problems(visit)}
    sizes = {each.name: each.students for each in choices.all_sections(visit)}
    return visit.form_page(
        "teaching/course/assignment_form.html",
        error,
        assignment=stored,
        values=values,
        # Its own first, because a form sends them in the order in which they stand.
        problems=(stored.problem_titles if stored else {}) | problems,
        # Also its sections that have no student now, or saving would drop them.
        sections=sorted((dict.fromkeys(values.sections or [], 0) | sizes).items()),
    )


def _suggested(visit: Visit) -> NewAssignment:
    """Open from now, and due in a week."""
    taken = {each.slug for each in choices.all_assignments(visit)}
    slugs = (f"assignment-{number}" for number in count(len(taken) + 1))
    moment = now().astimezone(visit.zone)
    return NewAssignment.model_construct(
        slug=next(slug for slug in slugs if slug not in taken),
        title="",
        problems=[],
        opens_at=moment,
        due_at=datetime.combine(moment.date() + timedelta(7), time(23, 59), visit.zone),
    )
