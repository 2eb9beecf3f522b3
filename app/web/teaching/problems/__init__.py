"""Pages for making problems and their tests."""

import re

from fastapi import APIRouter, Depends

from app.domain.permissions import Permission
from app.web.dependencies import CurrentVisit
from app.web.teaching.problems import (
    adding,
    banks,
    cases,
    corrections,
    exercise,
    input_model,
    mistakes,
    overview,
    packages,
    painter,
    rejudges,
    settings,
    similarity,
    strength,
    validators,
)

READABLE = re.compile(r"/(cases(/\d+(/thumbnail)?)?|similarity(/pair)?|export)$")


async def require_rights(visit: CurrentVisit) -> None:
    """The services check too. This keeps forms from those who could not send them."""
    request = visit.request
    if slug := request.path_params.get("slug"):
        is_reading = request.method == "GET" and READABLE.search(request.scope["path"])
        visit.actor.require(
            Permission.VIEW_TEST_DATA if is_reading else Permission.MANAGE_PROBLEMS, slug
        )
    elif not request.scope["path"].endswith("/problems"):
        visit.actor.require(Permission.ADD_PROBLEMS)


router = APIRouter(dependencies=[Depends(require_rights)])
# Where a word could also be read as a slug or an id, the module with the word comes first.
for module in (
    banks,
    packages,
    overview,
    settings,
    validators,
    exercise,
    adding,
    cases,
    corrections,
    painter,
    input_model,
    strength,
    mistakes,
    rejudges,
    similarity,
):
    router.include_router(module.router)
