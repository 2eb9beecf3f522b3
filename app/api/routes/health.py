"""The routes at the root, which need no token."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel
from sqlalchemy import select

from app.api.dependencies import AppContext
from app.domain.errors import SetupError

router = APIRouter(tags=["health"])


class Health(BaseModel):
    status: Literal["ok"] = "ok"


@router.get("/healthz")
async def alive() -> Health:
    """200 while the process lives."""
    return Health()


@router.get("/readyz", responses={503: {"description": "It cannot take submissions."}})
def ready(context: AppContext) -> Health:
    """200 once it can take submissions."""
    if context.changes.closing:
        raise SetupError("The judge is shutting down.")
    with context.database.read() as session:
        session.execute(select(1))
    return Health()
