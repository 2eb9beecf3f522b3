"""Counts of submissions."""

from typing import Annotated

from fastapi import APIRouter, Query

from app.api.dependencies import AppContext, Caller, FilterNotes
from app.services.reports import activity
from app.services.reports.activity import DEFAULT_DAYS, MAX_DAYS, ActivityView

router = APIRouter(tags=["gradebook"])


@router.get("/activity")
def get_activity(
    context: AppContext,
    caller: Caller,
    notes: FilterNotes,
    problem: Annotated[str | None, Query(description="A slug. By default all problems.")] = None,
    days: Annotated[int, Query(ge=1, le=MAX_DAYS)] = DEFAULT_DAYS,
) -> ActivityView:
    """For instructors: how many submissions have each verdict, and how many came each day."""
    view = activity.get_activity(context, caller, problem, days=days)
    return view.model_copy(update={"notes": notes})
