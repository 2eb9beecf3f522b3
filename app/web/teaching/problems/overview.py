"""The list of problems, and how the class fares on one."""

from functools import partial

from fastapi import APIRouter, Response

from app.services.problems import kinds, listing
from app.services.problems.search import ProblemFilter
from app.services.reports import activity, mistakes, model_notices
from app.services.submissions import rejudge_reports
from app.web.dependencies import CurrentVisit, Paging
from app.web.teaching.problems.frame import problem_page

router = APIRouter(prefix="/problems")


@router.get("")
def problems_page(visit: CurrentVisit, page: Paging, q: str = "", tag: str = "") -> Response:
    listed = listing.find_problems(visit.context, visit.actor, ProblemFilter(q, [tag]))
    capabilities = partial(kinds.capabilities, visit.context)
    return visit.page(
        "teaching/problems/list.html",
        listed=listed,
        problems=listed.views(page),
        capabilities=capabilities,
    )


@router.get("/{slug}")
def overview_page(visit: CurrentVisit, slug: str) -> Response:
    context, actor = visit.context, visit.actor
    return problem_page(
        visit,
        slug,
        "overview",
        activity=activity.get_activity(context, actor, slug, zone=visit.zone),
        mistakes=mistakes.class_mistakes(context, actor, slug),
        model_notice=model_notices.get_notice(context, actor, slug),
        outdated=rejudge_reports.count_outdated(context, actor, slug),
    )
