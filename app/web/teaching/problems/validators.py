"""The part of Settings for a problem's checker, interactor and input validator."""

from fastapi import APIRouter, Response

from app.domain.errors import GridjudgeError
from app.http.bodies import MAX_UPLOAD_BYTES
from app.http.limiters import importers
from app.packages.validator_roles import ValidatorRole
from app.services.importing import validators
from app.services.importing.validator_uploads import SentValidators
from app.services.importing.validators import ValidatorsView
from app.services.submissions import rejudge_reports
from app.web.dependencies import CurrentVisit
from app.web.teaching.problems import confirming
from app.web.teaching.problems.frame import address, problem_page
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/problems/{slug}/validators")


@router.get("")
def validators_page(visit: CurrentVisit, slug: str) -> Response:
    return _page(visit, slug)


@router.post("", max_body_size=MAX_UPLOAD_BYTES)
@importers.limit
def set_validators(visit: CurrentVisit, slug: str) -> Response:
    try:
        sent, confirm = (
            SentValidators.in_form(visit.files, visit.form.text),
            confirming.answer(visit),
        )
        changed = validators.set_validators(visit.context, visit.actor, slug, sent, confirm)
    except MENDABLE as error:
        return _page(visit, slug, error, with_files=True)
    return _saved(visit, slug, changed)


@router.post("/{role}/remove")
@importers.limit
def remove_validator(visit: CurrentVisit, slug: str, role: ValidatorRole) -> Response:
    try:
        confirm = confirming.answer(visit)
        changed = validators.remove_validator(visit.context, visit.actor, slug, role, confirm)
    except MENDABLE as error:
        return _page(visit, slug, error)
    return _saved(visit, slug, changed)


def _saved(visit: Visit, slug: str, changed: ValidatorsView) -> Response:
    flash = " ".join([visit.say("The settings are saved."), *changed.notes])
    return visit.redirect(address(slug, "/validators"), flash, warning=" ".join(changed.warnings))


def _page(
    visit: Visit, slug: str, error: GridjudgeError | None = None, *, with_files: bool = False
) -> Response:
    return problem_page(
        visit,
        slug,
        "validators",
        error,
        current=validators.get_validators(visit.context, visit.actor, slug),
        outdated=rejudge_reports.count_outdated(visit.context, visit.actor, slug),
        with_files=with_files,
    )
