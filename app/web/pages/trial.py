"""Trial runs. A script gets only the result; without one, the form comes back around it."""

from functools import partial

from anyio import to_thread
from fastapi import APIRouter, Response

from app.http import pacing
from app.http.limiters import writers
from app.http.parameters import Id
from app.services.submissions import trials
from app.web.dependencies import CurrentVisit
from app.web.pages import sending
from app.web.pages.problem import workbench
from app.web.visit import MENDABLE, Visit

router = APIRouter()

PART = "parts/trial.html"


@router.post("/problems/{slug}/trials", max_body_size=sending.MAX_FORM_BYTES)
async def run_trial(visit: CurrentVisit, slug: str, part: bool = False) -> Response:
    try:
        trial_id = await writers.run(_start, visit, slug)
    except MENDABLE as error:
        if part:
            return visit.fragment(PART, status=422, trial=None, error=visit.explain(error))
        return await to_thread.run_sync(workbench, visit, slug, error)
    pacing.make_way(visit.request)
    trial = await trials.wait_for_trial(visit.context, visit.actor, trial_id)
    if part:
        return visit.fragment(PART, trial=trial)
    return await to_thread.run_sync(partial(workbench, visit, slug, trial=trial))


@router.get("/trials/{trial_id}")
async def trial_page(visit: CurrentVisit, trial_id: Id, part: bool = False) -> Response:
    trial = await trials.wait_for_trial(visit.context, visit.actor, trial_id)
    return visit.fragment(PART, trial=trial) if part else visit.page("trial.html", trial=trial)


def _start(visit: Visit, slug: str) -> int:
    stdin = visit.form.text("input")
    return trials.start_trial(visit.context, visit.actor, slug, sending.program_draft(visit), stdin)
