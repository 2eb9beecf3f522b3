"""Correcting stored tests that were read in a wrong encoding: first a preview, then the change."""

from fastapi import APIRouter, Response

from app.http.errors import validated
from app.http.limiters import importers
from app.services.importing import corrections
from app.services.importing.corrections import Correction
from app.web.dependencies import CurrentVisit
from app.web.teaching.problems.frame import problem_page
from app.web.visit import MENDABLE

router = APIRouter(prefix="/problems/{slug}/corrections")


@router.get("")
def corrections_page(visit: CurrentVisit, slug: str) -> Response:
    return problem_page(visit, slug, "corrections", result=None)


@router.post("")
@importers.limit
def correct_cases(visit: CurrentVisit, slug: str) -> Response:
    form = visit.form
    try:
        wanted = validated(
            Correction,
            **{name: form.text(name).strip() or None for name in ("encoding", "read_as")},
            cases=form.texts("cases") if "apply" in form else None,
            dry_run="apply" not in form,
        )
        result = corrections.correct_cases(visit.context, visit.actor, slug, wanted)
    except MENDABLE as error:
        return problem_page(visit, slug, "corrections", error, result=None)
    return problem_page(visit, slug, "corrections", result=result)
