"""Importing a bank of problems: the upload, the preview and the progress."""

from fastapi import APIRouter, Response

from app.banks.finding import MAX_PROBLEMS
from app.db.models.banks import ImportState
from app.domain.errors import GridjudgeError, InvalidInputError
from app.files.uploads import Upload
from app.http.bodies import MAX_UPLOAD_BYTES
from app.http.errors import validated
from app.http.limiters import importers
from app.http.parameters import Id
from app.packages import bounds
from app.services.core.paging import PageRequest
from app.services.importing import bank_import, bank_views
from app.services.importing.bank_options import BankOptions, numbers_in
from app.web.dependencies import CurrentVisit
from app.web.visit import MENDABLE, Visit

HERE = "/teach/problems/import/banks"
MOST_RECENT = 10

router = APIRouter(prefix="/problems/import/banks")


@router.get("")
def upload_page(visit: CurrentVisit) -> Response:
    return _form(visit)


@router.post("", max_body_size=MAX_UPLOAD_BYTES)
@importers.limit
def upload_bank(visit: CurrentVisit) -> Response:
    try:
        if len(files := visit.files("file")) != 1:
            raise InvalidInputError("file-missing", "Choose one XML or zip file.")
        return preview(visit, files[0])
    except MENDABLE as error:
        return _form(visit, error)


def preview(visit: Visit, upload: Upload) -> Response:
    options = validated(
        BankOptions,
        dry_run=True,
        hidden="hidden" in visit.form,
        replace="replace" in visit.form,
        prefix=visit.form.text("prefix").strip(),
    )
    testlib = next(iter(visit.files("testlib")), None)
    import_id = bank_import.begin_import(visit.context, visit.actor, upload, options, testlib)
    return visit.redirect(f"{HERE}/{import_id}")


@router.get("/{import_id}")
def import_page(visit: CurrentVisit, import_id: Id) -> Response:
    return _status(visit, import_id)


@router.post("/{import_id}/start")
def start_import(visit: CurrentVisit, import_id: Id) -> Response:
    try:
        numbers = ",".join(visit.form.texts("number"))
        only = numbers_in(numbers) if numbers else frozenset()
        bank_import.start_chosen(visit.context, visit.actor, import_id, only)
    except MENDABLE as error:
        return _status(visit, import_id, error)
    return visit.redirect(f"{HERE}/{import_id}")


@router.post("/{import_id}/stop")
def stop_import(visit: CurrentVisit, import_id: Id) -> Response:
    bank_import.stop_import(visit.context, visit.actor, import_id)
    return visit.redirect(f"{HERE}/{import_id}")


@router.post("/{import_id}/undo")
@importers.limit
def undo_import(visit: CurrentVisit, import_id: Id) -> Response:
    try:
        bank_import.undo_import(visit.context, visit.actor, import_id)
    except MENDABLE as error:
        return _status(visit, import_id, error)
    return visit.redirect(f"{HERE}/{import_id}")


def _form(visit: Visit, error: GridjudgeError | None = None) -> Response:
    recent = bank_views.list_imports(visit.context, visit.actor, PageRequest(MOST_RECENT)).items
    return visit.form_page(
        "teaching/problems/bank_upload.html",
        error,
        recent=recent,
        bounds=bounds,
        most_problems=MAX_PROBLEMS,
    )


def _status(visit: Visit, import_id: int, error: GridjudgeError | None = None) -> Response:
    bank = bank_views.get_import(visit.context, visit.actor, import_id)
    problems = [*bank.items, *bank.refused, *bank.others]
    if bank.state in bank_import.UNDER_WAY:  # the page is fetched every second
        problems = []
    return visit.form_page(
        "teaching/problems/bank.html",
        error,
        bank=bank,
        address=f"{HERE}/{import_id}",
        is_preview=bank.state is ImportState.PREVIEW,
        problems=sorted(problems, key=lambda each: each.number),
    )
