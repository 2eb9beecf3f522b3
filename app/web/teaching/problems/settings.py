"""A problem's limits, wording and visibility, and its removal."""

from dataclasses import replace

from fastapi import APIRouter, Response

from app.domain.errors import GridjudgeError, InvalidInputError
from app.domain.limits import MIB
from app.domain.permissions import MAIN_COURSE
from app.domain.wording import LANGUAGES
from app.http.bodies import MAX_UPLOAD_BYTES
from app.http.errors import validated
from app.http.limiters import importers
from app.packages import bounds
from app.services.core.paging import PageRequest
from app.services.grading import assignment_editing
from app.services.grading.assignment_views import AssignmentChange
from app.services.importing import attachments
from app.services.problems import catalog, earlier_versions, removal
from app.services.problems.catalog import ProblemChange
from app.statements.notes import statement_notes
from app.web.dependencies import CurrentVisit
from app.web.teaching.problems import confirming
from app.web.teaching.problems.frame import address, assignments_with, problem_page
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/problems/{slug}")

LIMITS = ("time_limit_ms", "memory_limit_mb", "output_limit_kb")
MOST_VERSIONS_OFFERED = 50


@router.get("/settings")
def settings_page(visit: CurrentVisit, slug: str) -> Response:
    return _settings(visit, slug)


@router.post("/settings")
def change_settings(visit: CurrentVisit, slug: str) -> Response:
    try:
        limits = {name: visit.form.integer(name) for name in LIMITS}
        change = validated(
            ProblemChange,
            **limits,
            **{
                name: visit.form.text(name) or None
                for name in ("explanations", "hidden", "version")
            },
            tags=visit.form.texts("tags") or None,
            course=visit.form.text("course") if "course" in visit.form else None,
            comparison=visit.form.text("comparison") if "comparison" in visit.form else None,
            confirm=confirming.answer(visit),
        )
        changed = catalog.change_problem(visit.context, visit.actor, slug, change)
    except MENDABLE as error:
        return _settings(visit, slug, error)
    flash = " ".join([visit.say("The settings are saved."), *changed.warnings])
    return visit.redirect(address(slug, "/settings"), flash)


@router.post("/files", max_body_size=MAX_UPLOAD_BYTES)
@importers.limit
def add_files(visit: CurrentVisit, slug: str) -> Response:
    try:
        if not (files := visit.files("file")):
            raise InvalidInputError("file-missing", "Choose the files to add.")
        attachments.add_files(visit.context, visit.actor, slug, files)
    except MENDABLE as error:
        return _settings(visit, slug, error)
    return visit.redirect(address(slug, "/settings"), visit.say("The files are added."))


@router.post("/files/remove")
def remove_file(visit: CurrentVisit, slug: str) -> Response:
    attachments.remove_file(visit.context, visit.actor, slug, visit.form.text("name"))
    return visit.redirect(address(slug, "/settings"), visit.say("The file is removed."))


@router.post("/versions/restore")
def restore_version(visit: CurrentVisit, slug: str) -> Response:
    try:
        number, confirm = visit.form.integer("number") or 0, confirming.answer(visit)
        earlier_versions.restore_version(visit.context, visit.actor, slug, number, confirm)
    except MENDABLE as error:
        return _settings(visit, slug, error)
    flash = visit.say("The earlier version is restored. Old verdicts stand until a rejudge.")
    return visit.redirect(address(slug, "/settings"), flash)


@router.post("/unseen")
def keep_unseen(visit: CurrentVisit, slug: str) -> Response:
    """The switch is the assignment's, and holds for all its problems."""
    try:
        change = validated(AssignmentChange, hide_problems=visit.form.text("hide"))
        assignment_editing.change_assignment(
            visit.context,
            visit.actor.in_course(visit.form.text("course", MAIN_COURSE)),
            visit.form.text("assignment"),
            change,
        )
    except MENDABLE as error:
        return _settings(visit, slug, error)
    return visit.redirect(address(slug, "/settings"), visit.say("The settings are saved."))


@router.post("/delete")
def delete_problem(visit: CurrentVisit, slug: str) -> Response:
    try:
        removal.delete_problem(visit.context, visit.actor, slug)
    except MENDABLE as error:
        return _settings(visit, slug, error)
    return visit.redirect("/teach/problems", visit.say("The problem is deleted."))


@router.get("/statement")
def statement_page(visit: CurrentVisit, slug: str, language: str = "") -> Response:
    return _statement(visit, slug, language)


# A form sends each byte of a Chinese statement as three.
@router.post("/statement", max_body_size=4 * MIB)
def change_statement(visit: CurrentVisit, slug: str) -> Response:
    language = visit.form.text("statement_language")
    try:
        texts = {name: visit.form.text(name) for name in ("title", "statement")}
        version = visit.form.text("version") or None
        change = validated(ProblemChange, **texts, statement_language=language, version=version)
        catalog.change_problem(visit.context, visit.actor, slug, change)
    except MENDABLE as error:
        return _statement(visit, slug, language, error)
    back = address(slug, f"/statement?language={language}")
    notes = (note.in_language(visit.language) for note in statement_notes([texts["statement"]]))
    return visit.redirect(back, visit.say("The statement is saved."), warning=" ".join(notes))


def _settings(visit: Visit, slug: str, error: GridjudgeError | None = None) -> Response:
    newest = PageRequest(MOST_VERSIONS_OFFERED)
    return problem_page(
        visit,
        slug,
        "settings",
        error,
        assignments=assignments_with(visit, slug),
        versions=earlier_versions.list_versions(visit.context, visit.actor, slug, newest).items,
        bounds=bounds,
    )


def _statement(
    visit: Visit, slug: str, wanted: str, error: GridjudgeError | None = None
) -> Response:
    # Readers of zh get zh-CN too, so that is the one to edit where it exists.
    codes = {code: code for code in LANGUAGES}
    stored = catalog.get_problem(visit.context, visit.actor, slug).statement_languages
    codes |= {code.partition("-")[0]: code for code in reversed(stored)}
    language = wanted.partition("-")[0]
    if language not in codes:
        language = visit.language
    return problem_page(
        visit,
        slug,
        "statement",
        error,
        codes=list(codes.values()),
        code=codes[language],
        wording=catalog.get_problem(visit.context, replace(visit.actor, language=language), slug),
    )
