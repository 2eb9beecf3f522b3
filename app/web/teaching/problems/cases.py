"""The list of a problem's cases, and one case."""

from fastapi import APIRouter, Response

from app.domain.errors import GridjudgeError
from app.domain.permissions import Permission
from app.domain.text import shown
from app.http.errors import validated
from app.http.limiters import importers, painters
from app.http.parameters import Id
from app.services.core.paging import PageRequest
from app.services.grids import case_details
from app.services.importing import case_restoring
from app.services.problems import cases, kinds
from app.services.problems.cases import CaseChange
from app.services.submissions import rejudge_reports
from app.web import security
from app.web.dependencies import CurrentVisit, Paging
from app.web.teaching.problems import confirming
from app.web.teaching.problems.frame import address, problem_page
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/problems/{slug}/cases")

MAPS_PER_PAGE = 12


@router.get("")
def cases_page(visit: CurrentVisit, slug: str, page: Paging, retired: bool = False) -> Response:
    if retired:
        listed = cases.list_retired_cases(visit.context, visit.actor, slug, page)
        return problem_page(visit, slug, "retired", cases=listed)
    may_rejudge = visit.actor.may(Permission.REJUDGE, slug)
    return problem_page(
        visit,
        slug,
        "cases",
        cases=cases.list_cases(visit.context, visit.actor, slug, page),
        outdated=rejudge_reports.count_outdated(visit.context, visit.actor, slug)
        if may_rejudge
        else 0,
    )


@router.get("/{case_id}")
def case_page(visit: CurrentVisit, slug: str, case_id: Id, page: Paging) -> Response:
    return _page(visit, slug, case_id, page.cursor)


@router.post("/{case_id}")
def change_case(visit: CurrentVisit, slug: str, case_id: Id) -> Response:
    case = case_details.get_case(visit.context, visit.actor, slug, case_id).case
    name = visit.form.text("name", case.name)
    try:
        change = validated(
            CaseChange,
            # A package's case may have a longer name than one can give it here.
            name=None if name == case.name else name,
            visibility=visit.form.text("visibility") or None,
            version=visit.form.text("version") or None,
            confirm=confirming.answer(visit),
        )
        changed = cases.change_case(visit.context, visit.actor, case_id, change)
    except MENDABLE as error:
        return _page(visit, slug, case_id, None, error)
    back = security.local_address(visit.form.text("next"), address(slug, f"/cases/{case_id}"))
    flash = visit.say("The case {name} is saved.", name=changed.name)
    return visit.redirect(back, " ".join([flash, *(changed.warnings or ())]))


@router.post("/{case_id}/retire")
def retire_case(visit: CurrentVisit, slug: str, case_id: Id) -> Response:
    case = case_details.get_case(visit.context, visit.actor, slug, case_id).case
    try:
        warnings = cases.retire_case(visit.context, visit.actor, case_id, confirming.answer(visit))
    except MENDABLE as error:
        return _page(visit, slug, case_id, None, error)
    flash = visit.say("The case {name} is retired.", name=case.name)
    return visit.redirect(
        address(slug, "/cases"), " ".join([flash, *shown(warnings, visit.language)])
    )


@router.post("/{case_id}/restore")
@importers.limit
def restore_case(visit: CurrentVisit, slug: str, case_id: Id) -> Response:
    case_details.get_case(visit.context, visit.actor, slug, case_id)
    try:
        case = case_restoring.restore_case(visit.context, visit.actor, case_id)
    except MENDABLE as error:
        return _page(visit, slug, case_id, None, error)
    flash = visit.say("The case {name} is restored.", name=case.name)
    return visit.redirect(address(slug, "/cases"), " ".join([flash, *(case.warnings or ())]))


@router.get("/{case_id}/thumbnail")
async def thumbnail(visit: CurrentVisit, slug: str, case_id: Id) -> Response:
    svg = await painters.run(case_details.thumbnail, visit.context, visit.actor, slug, case_id)
    return Response(svg, media_type="image/svg+xml")


def _page(
    visit: Visit, slug: str, case_id: int, cursor: str | None, error: GridjudgeError | None = None
) -> Response:
    context, actor, maps = visit.context, visit.actor, None
    details = case_details.get_case(context, actor, slug, case_id)
    if kinds.capabilities_by_slug(context, slug).drawing:
        page = PageRequest(MAPS_PER_PAGE, cursor)
        maps = case_details.list_maps(context, actor, slug, case_id, page)
    return problem_page(visit, slug, "case", error, details=details, maps=maps)
