"""Function exercises: starter code and hidden drivers."""

from typing import Annotated

from fastapi import APIRouter, Query

from app.api.dependencies import AppContext, Caller, Slug
from app.domain.limits import MIB
from app.domain.permissions import Permission
from app.http.limiters import importers
from app.services.importing import function_exercises
from app.services.importing.function_exercises import CONFIRM, ExerciseChange, ExerciseView

router = APIRouter(prefix="/problems/{slug}/exercise", tags=["packages"])


@router.get("")
def get_exercise(context: AppContext, caller: Caller, slug: Slug) -> ExerciseView:
    """For instructors. Students find the starter code in the problem's `starters`."""
    return function_exercises.get_exercise(context, caller, slug)


@router.put("", max_body_size=8 * MIB)
async def set_exercise(
    context: AppContext, caller: Caller, slug: Slug, change: ExerciseChange
) -> ExerciseView:
    """For instructors. Answers once the reference programs have been judged with their drivers."""
    caller.require(Permission.MANAGE_PROBLEMS, slug)  # before it waits for its turn
    return await importers.run(function_exercises.set_exercise, context, caller, slug, change)


@router.delete("")
async def remove_exercise(
    context: AppContext,
    caller: Caller,
    slug: Slug,
    confirm: Annotated[bool | None, Query(description=CONFIRM)] = None,
) -> ExerciseView:
    """For instructors. The problem takes whole programs again."""
    caller.require(Permission.MANAGE_PROBLEMS, slug)  # before it waits for its turn
    return await importers.run(function_exercises.remove_exercise, context, caller, slug, confirm)
