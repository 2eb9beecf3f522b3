"""The list of assignments, and the form that makes or changes one."""

import re
from datetime import datetime, time, timedelta
from itertools import count

from fastapi import APIRouter, Response

from app.db.base import now
from app.domain.errors import GridjudgeError, InvalidInputError
from app.domain.permissions import Permission
from app.domain.text import quoted
from app.http.errors import validated
from app.services.core.paging import every
from app.services.grading import assignment_editing, assignments
from app.services.grading.assignment_views import AssignmentChange, AssignmentView, NewAssignment
from app.services.problems import listing
from app.services.workers import languages
from app.web.dependencies import CurrentVisit
from app.web.teaching.course import choices, time_fields
from app.web.teaching.short_names import in_the_form_s_words
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/teach/assignments")

SWITCHES = ("explanations", "hide_problems", "personal_maps", "reveal_failed_case")
EXAM_SWITCHES = ("lock_down", "one_session", "hide_until_release", "withhold_results")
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
        return _form_page(visit, None, in_the_form_s_words(error))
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
    return visit.redirect(f"{visit.base}/teach/assignments", flash)


@router.post("/{slug}/release")
def release_feedback(visit: CurrentVisit, slug: str) -> Response:
    change = AssignmentChange(feedback_released="released" in visit.form)
    assignment_editing.change_assignment(visit.context, visit.actor, slug, change)
    return _saved(visit, slug)


def _saved(visit: Visit, slug: str) -> Response:
    warnings = assignments.get_assignment(visit.context, visit.actor, slug).warnings
    address = f"{visit.base}/teach/assignments/{slug}"
    return visit.redirect(
        address, visit.say("The assignment is saved."), warning=" ".join(warnings)
    )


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
        **_posted_syllabus(visit, stored),
        **_posted_exam(visit),
        **_posted_contest(visit),
    }


def _posted_contest(visit: Visit) -> dict[str, object]:
    """A form without that part, as from an older release, leaves these as they are."""
    if "scoreboard_names" not in (form := visit.form):
        return {}
    return {
        "scoreboard": form.text("scoreboard") or None,
        "freeze_minutes": form.integer("freeze_minutes"),
        "scoreboard_names": form.text("scoreboard_names"),
    }


def _posted_exam(visit: Visit) -> dict[str, object]:
    """A form without that part, as from an older release, leaves these as they are."""
    if "allowed_networks" not in (form := visit.form):
        return {}
    return {
        **{name: form.integer(name) for name in ("duration_minutes", "max_attempts")},
        **{name: name in form for name in EXAM_SWITCHES},
        "allowed_networks": re.findall(r"[^\s,;，；]+", form.text("allowed_networks")),
    }


def _posted_syllabus(visit: Visit, stored: AssignmentView | None) -> dict[str, object]:
    """The settings that are folded away. Each checkbox is off by default."""
    form, audience = visit.form, visit.form.texts("sections")
    posted: dict[str, object] = {
        "text": form.text("text"),
        "category": form.text("category"),
        "weight": form.text("weight").strip() or None,
        "languages": form.texts("languages"),
        "partial_credit": "all_or_nothing" not in form,
        "uses_late_days": "no_late_days" not in form,
        "calendar_days": not stored or stored.calendar_days or "calendar_days" in form,
    }
    for field in ("points", "manual_points"):
        typed = {slug: form.text(f"{field}:{slug}").strip() for slug in form.texts("problems")}
        posted[field] = {slug: text for slug, text in typed.items() if text}
    own_times = {}
    for number, name in enumerate(form.texts("timed_sections")):
        before = stored.section_times.get(name) if stored else None
        due_at = time_fields.optional_time(
            visit, f"due_at:{number}", before.due_at if before else None
        )
        closes_at = time_fields.optional_time(
            visit, f"closes_at:{number}", before.closes_at if before else None
        )
        if closes_at and not due_at:
            raise InvalidInputError(
                "field-missing",
                "The section {name} has a closing time, but no due time.",
                name=quoted(name),
            )
        # Taking a section off the assignment drops its times, but typing some for it is a slip.
        if due_at and not (before and audience and name not in audience):
            own_times[name] = {"due_at": due_at, "closes_at": closes_at}
    return posted | {"section_times": own_times}


def _form_page(
    visit: Visit, stored: AssignmentView | None, error: GridjudgeError | None = None
) -> Response:
    visit.actor.require(Permission.MANAGE_ASSIGNMENTS)
    values = stored or _suggested(visit)
    listed = listing.find_problems(visit.context, visit.actor)
    problems = {each.slug: listed.title_of(each) for each in listed.visible}
    sizes = {each.name: each.students for each in choices.all_sections(visit)}
    return visit.form_page(
        "teaching/course/assignment_form.html",
        error,
        assignment=stored,
        values=values,
        # Its own first, because a form sends them in the order in which they stand.
        problems=(stored.problem_titles if stored else {}) | problems,
        words={each.slug: each.words for each in listed.visible},
        # Also its sections that have no student now, or saving would drop them.
        sections=sorted(
            (dict.fromkeys([*(values.sections or []), *values.section_times], 0) | sizes).items()
        ),
        languages={each: each for each in values.languages}
        | {each.id: each.name for each in every(languages.list_languages, visit.context)},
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
