"""The routes at the root, which machines ask."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request, Response
from fastapi.security import HTTPAuthorizationCredentials
from prometheus_client import REGISTRY, generate_latest
from pydantic import BaseModel

from app.api.dependencies import AppContext, bearer
from app.domain.errors import NotAuthenticatedError
from app.domain.wording import say
from app.http.errors import DOCUMENTED_ERRORS
from app.services.operations import metrics, status

router = APIRouter(tags=["health"])


class Health(BaseModel):
    status: Literal["ok"] = "ok"


class Exposition(Response):
    media_type = "text/plain; version=0.0.4"


@router.get("/healthz")
async def alive() -> Health:
    """200 while the process lives."""
    return Health()


@router.get("/readyz", responses={503: {"description": "It cannot take submissions."}})
def ready(context: AppContext) -> Health:
    """200 once it can take submissions."""
    status.check_ready(context)
    return Health()


@router.get("/metrics", response_class=Exposition, responses=DOCUMENTED_ERRORS)
def get_metrics(
    context: AppContext,
    request: Request,
    given: Annotated[HTTPAuthorizationCredentials | None, Depends(bearer)],
) -> Exposition:
    """For Prometheus, with GRIDJUDGE_METRICS_TOKEN or an instructor's token."""
    if given is None:
        cause = say("Send GRIDJUDGE_METRICS_TOKEN or an instructor's token.")
        raise NotAuthenticatedError("token-missing", cause)
    metrics.authorize(context, given.credentials)
    state = request.app.state
    if not hasattr(state, "metrics"):
        state.metrics = metrics.InstallationMetrics(context)
    return Exposition(generate_latest(state.metrics) + generate_latest(REGISTRY))
