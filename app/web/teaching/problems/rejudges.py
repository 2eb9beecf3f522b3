"""Rejudging a problem, with its progress and what it changed."""

from fastapi import APIRouter, Response

from app.domain.errors import NotFoundError
from app.http.parameters import Id
from app.services.submissions import rejudge_reports, rejudging
from app.web.dependencies import CurrentVisit, Paging
from app.web.teaching.problems.frame import address, problem_page

router = APIRouter(prefix="/problems/{slug}/rejudges")


@router.get("")
def rejudges_page(visit: CurrentVisit, slug: str, page: Paging) -> Response:
    return problem_page(
        visit,
        slug,
        "rejudges",
        reports=rejudge_reports.list_rejudges(visit.context, visit.actor, slug, page),
        outdated=rejudge_reports.count_outdated(visit.context, visit.actor, slug),
    )


@router.post("")
def start_rejudge(visit: CurrentVisit, slug: str) -> Response:
    started = rejudging.rejudge_problem(visit.context, visit.actor, slug)
    return visit.redirect(address(slug, f"/rejudges/{started.id}"))


@router.get("/{rejudge_id}")
def rejudge_page(visit: CurrentVisit, slug: str, rejudge_id: Id, page: Paging) -> Response:
    report = rejudge_reports.get_rejudge(visit.context, visit.actor, rejudge_id)
    if report.problem != slug:
        raise NotFoundError("no-rejudge", "There is no rejudge {id}.", id=rejudge_id)
    changes = rejudge_reports.list_changes(visit.context, visit.actor, rejudge_id, page)
    return problem_page(visit, slug, "rejudge", report=report, changes=changes)
