"""For instructors: finding and closing the gaps in a problem's cases."""

from fastapi import APIRouter

from app.api.dependencies import AppContext, Caller, Paging, Slug
from app.http.limiters import importers, solvers
from app.http.parameters import Id
from app.services.core.paging import Page
from app.services.grids import map_generation, map_uploads
from app.services.grids.map_generation import Generation, GeneratorView
from app.services.grids.map_uploads import UploadView
from app.services.reports import adoption, mistakes, stress
from app.services.reports.adoption import Adoption
from app.services.reports.mistakes import MistakesView, StrengthView
from app.services.reports.stress import StressSummary, StressView

router = APIRouter(tags=["stronger tests"])


@router.get("/problems/{slug}/strength")
async def strength(context: AppContext, caller: Caller, slug: Slug) -> StrengthView:
    """Which known mistakes the current cases would let through."""
    return await solvers.run(mistakes.strength, context, caller, slug)


@router.get("/problems/{slug}/mistakes")
def class_mistakes(context: AppContext, caller: Caller, slug: Slug) -> MistakesView:
    """How the rejected programs divide among the hints."""
    return mistakes.class_mistakes(context, caller, slug)


@router.get("/problems/{slug}/generators")
def list_generators(
    context: AppContext, caller: Caller, slug: Slug, page: Paging
) -> Page[GeneratorView]:
    return map_generation.list_generators(context, caller, slug, page)


@router.post("/problems/{slug}/cases/generate", status_code=201)
async def generate_case(
    context: AppContext, caller: Caller, slug: Slug, generation: Generation
) -> UploadView:
    """Makes one case of that kind and size."""
    made = await solvers.run(map_generation.generate_case, context, caller, slug, generation)
    return await map_uploads.with_warnings(context, caller, made)


@router.post("/problems/{slug}/stress", status_code=202)
def start_stress(context: AppContext, caller: Caller, slug: Slug) -> StressView:
    """Tries every accepted program on fresh inputs, behind all other work."""
    return stress.start(context, caller, slug)


@router.get("/problems/{slug}/stress")
def list_stress_runs(
    context: AppContext, caller: Caller, slug: Slug, page: Paging
) -> Page[StressSummary]:
    return stress.list_runs(context, caller, slug, page)


@router.get("/stress/{run_id}")
def get_stress_run(context: AppContext, caller: Caller, run_id: Id) -> StressView:
    return stress.get_run(context, caller, run_id)


@router.post("/stress/{run_id}/adopt", status_code=201)
async def adopt(
    context: AppContext, caller: Caller, run_id: Id, wanted: Adoption | None = None
) -> UploadView:
    """Makes hidden cases of the failing inputs. Verdicts change only with a rejudge."""
    made = await importers.run(adoption.adopt, context, caller, run_id, wanted or Adoption())
    return await map_uploads.with_warnings(context, caller, made)
