"""Which mistakes the cases let through, and stress runs over the accepted programs."""

from functools import partial

from anyio import to_thread
from fastapi import APIRouter, Response

from app.domain.errors import GridjudgeError, NotFoundError
from app.http.errors import validated
from app.http.limiters import importers, solvers
from app.http.parameters import Id
from app.services.core.paging import PageRequest, every, page_of_list
from app.services.grids import inline_drawings
from app.services.problems import cases, kinds
from app.services.reports import adoption, mistakes, stress
from app.services.reports.adoption import Adoption
from app.services.reports.stress import StressView
from app.web.dependencies import CurrentVisit, Paging
from app.web.teaching.problems import adding
from app.web.teaching.problems.frame import address, problem_page
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/problems/{slug}")

FAILURES_PER_PAGE = 10


@router.get("/strength")
async def strength_page(visit: CurrentVisit, slug: str, measure: bool = False) -> Response:
    """Measuring takes seconds, so the page comes first and then asks for it."""

    def work() -> Response:
        context, actor = visit.context, visit.actor
        kinds.map_solver(context, slug)
        return problem_page(
            visit,
            slug,
            "strength",
            strength=mistakes.strength(context, actor, slug) if measure else None,
            cases={each.id: each for each in every(cases.list_cases, context, actor, slug)},
        )

    return await (solvers.run(work) if measure else to_thread.run_sync(work))


@router.get("/stress")
def stress_runs_page(visit: CurrentVisit, slug: str, page: Paging) -> Response:
    return _runs(visit, slug, page)


@router.post("/stress")
def start_stress(visit: CurrentVisit, slug: str) -> Response:
    try:
        run = stress.start(visit.context, visit.actor, slug)
    except MENDABLE as error:
        return _runs(visit, slug, PageRequest(), error)
    return visit.redirect(address(slug, f"/stress/{run.id}"))


@router.get("/stress/{run_id}")
def stress_run_page(
    visit: CurrentVisit, slug: str, run_id: Id, cursor: str | None = None
) -> Response:
    return _run(visit, slug, run_id, cursor)


@router.post("/stress/{run_id}")
@importers.limit
def adopt_inputs(visit: CurrentVisit, slug: str, run_id: Id) -> Response:
    _find(visit, slug, run_id)
    try:
        wanted = validated(Adoption, submissions=visit.form.texts("submission") or None)
        added = adoption.adopt(visit.context, visit.actor, run_id, wanted)
    except MENDABLE as error:
        return _run(visit, slug, run_id, None, error)
    return adding.added_page(visit, slug, added)


def _find(visit: Visit, slug: str, run_id: int) -> StressView:
    run = stress.get_run(visit.context, visit.actor, run_id)
    if run.problem != slug:
        raise NotFoundError("no-stress-run", "There is no stress run {id}.", id=run_id)
    return run


def _runs(
    visit: Visit, slug: str, page: PageRequest, error: GridjudgeError | None = None
) -> Response:
    runs = stress.list_runs(visit.context, visit.actor, slug, page)
    return problem_page(visit, slug, "stress_runs", error, runs=runs)


def _run(
    visit: Visit, slug: str, run_id: int, cursor: str | None, error: GridjudgeError | None = None
) -> Response:
    run = _find(visit, slug, run_id)
    failures = page_of_list(run.failures, PageRequest(FAILURES_PER_PAGE, cursor))
    draw = partial(inline_drawings.of_counterexample, visit.context, visit.actor, slug)
    pictures = {each.submission_id: draw(each.counterexample) for each in failures.items}
    return problem_page(
        visit, slug, "stress_run", error, run=run, failures=failures, drawings=pictures
    )
