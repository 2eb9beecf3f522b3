"""Importing, creating and exporting problems."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from fastapi import APIRouter, Response

from app.banks.reading import slug_from
from app.domain.errors import ConflictError, GridjudgeError, InvalidInputError
from app.domain.wording import say
from app.http import bodies
from app.http.bodies import MAX_UPLOAD_BYTES
from app.http.errors import validated
from app.http.limiters import importers
from app.packages import bounds
from app.services.core.paging import every
from app.services.importing import package_export, package_import, plain_problems
from app.services.importing.package_import import ImportView
from app.services.importing.plain_problems import NewProblem
from app.services.importing.validator_uploads import SentValidators
from app.services.problems import catalog
from app.services.reports import model_notices
from app.services.workers import languages
from app.web.dependencies import CurrentVisit
from app.web.forms import MOST_FILES
from app.web.teaching.problems import banks, confirming, sent_files
from app.web.teaching.problems.exercise import language_names, posted_exercise
from app.web.teaching.problems.frame import problem_page
from app.web.teaching.problems.settings import LIMITS
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/problems")

TEXT_FIELDS = ("title", "statement", "samples", "comparison")
DEFAULTS = {name: NewProblem.model_fields[name].default for name in ("comparison", *LIMITS)}


@router.get("/import")
def import_page(visit: CurrentVisit, slug: str = "") -> Response:
    """With `slug`, for a new version of that problem."""
    return _form(visit, "import", slug=slug)


@router.post("/import", max_body_size=MAX_UPLOAD_BYTES)
@importers.limit
def import_package(visit: CurrentVisit) -> Response:
    try:
        files = visit.files("file")
        if len(files) != 1:
            raise InvalidInputError("file-missing", "Choose one zip or .kpp file.")
        is_named = bool(
            visit.form.text("slug").strip() or slug_from(PurePosixPath(files[0].name).stem)
        )
        if not is_named:  # the preview finds slugs by itself
            return banks.preview(visit, files[0])
        slug = _chosen_slug(visit, files[0].name)
        imported = package_import.import_package(
            visit.context,
            visit.actor,
            slug,
            files[0],
            testlib=next(iter(visit.files("testlib")), None),
            hidden="hidden" in visit.form,
            confirm=confirming.answer(visit),
        )
    except MENDABLE as error:
        if error.code == "several-packages" and "replace" not in visit.form:
            return banks.preview(visit, files[0])
        return _form(visit, "import", error)
    return _imported(visit, imported)


@router.get("/new")
def create_page(visit: CurrentVisit, slug: str = "") -> Response:
    """With `slug`, for a new version of that problem, and filled in from it."""
    if not slug:
        return _form(visit, "create")
    problem = catalog.get_problem(visit.context, visit.actor, slug)
    known = problem.model_dump(
        include={"title", "statement", "comparison", *LIMITS}, exclude_none=True
    )
    known["statement_language"] = catalog.language_for(problem.statement_languages, visit.language)
    return _form(visit, "create", slug=slug, known=known)


@router.post("/new", max_body_size=MAX_UPLOAD_BYTES)
@importers.limit
def create_problem(visit: CurrentVisit) -> Response:
    try:
        new, files = _described(visit), visit.files("file")
        if not files:
            raise InvalidInputError("file-missing", "Choose the files of the tests.")
        reference = next(iter(visit.files("reference")), None)
        attachments = visit.files("attachments")
        validators = SentValidators.in_form(visit.files, visit.form.text)
        with sent_files.as_zip(visit, files) as tests:
            created = plain_problems.create_problem(
                visit.context, visit.actor, new, tests, reference, attachments, validators
            )
    except MENDABLE as error:
        return _form(visit, "create", error)
    return _imported(visit, created)


@router.get("/{slug}/export")
@importers.limit
def export_problem(visit: CurrentVisit, slug: str) -> Response:
    name, content = package_export.export_problem(visit.context, visit.actor, slug)
    return bodies.attachment(name, content, "application/zip")


def _chosen_slug(visit: Visit, file_name: str = "") -> str:
    """A file's name alone must not replace a problem."""
    slug = package_import.choose_slug(
        visit.context, visit.actor, visit.form.text("slug").strip(), file_name
    )
    known = catalog.titles(visit.context, visit.actor)
    if "replace" not in visit.form and slug in known:
        cause = say("There is a problem {slug} already. Use another slug, or allow a new version.")
        raise ConflictError("slug-taken", cause, slug=slug)
    return slug


def _described(visit: Visit) -> NewProblem:
    form = visit.form
    # Left empty, these have defaults.
    optional = {name: form.integer(name) for name in LIMITS} | {
        name: form.text(name) or None for name in ("statement_language", "language")
    }
    return validated(
        NewProblem,
        slug=_chosen_slug(visit),
        exercise=posted_exercise(visit),
        replace="replace" in form,
        hidden="hidden" in form,
        confirm=confirming.answer(visit),
        **{name: form.text(name) for name in TEXT_FIELDS if name in form},
        **{name: value for name, value in optional.items() if value is not None},
    )


def _form(
    visit: Visit,
    name: str,
    error: GridjudgeError | None = None,
    *,
    slug: str = "",
    known: Mapping[str, object] | None = None,
) -> Response:
    return visit.form_page(
        f"teaching/problems/{name}.html",
        error,
        slug=slug,
        bounds=bounds,
        values={**DEFAULTS, **(known or {})},
        exercise_languages=language_names(visit),
        has_exercise=posted_exercise(visit) is not None,
        most_files=MOST_FILES,
        unconfirmed=confirming.question(visit, error),
        languages=every(languages.list_languages, visit.context),
    )


def _imported(visit: Visit, result: ImportView) -> Response:
    notice = model_notices.get_notice(visit.context, visit.actor, result.slug)
    return problem_page(visit, result.slug, "imported", result=result, model_notice=notice)
