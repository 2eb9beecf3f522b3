"""The state of the queue and the workers."""

from fastapi import APIRouter

from app.api.dependencies import AppContext, Caller
from app.services.operations import status
from app.services.operations.status import StatusView

router = APIRouter(tags=["operations"])


@router.get("/status")
def get_status(context: AppContext, caller: Caller) -> StatusView:
    """For instructors: the queues, and each worker with what it is doing."""
    return status.get_status(context, caller)
