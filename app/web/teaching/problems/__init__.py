"""Pages for making problems and their tests."""

from fastapi import APIRouter

from app.web.teaching.problems import (
    adding,
    cases,
    corrections,
    input_model,
    mistakes,
    overview,
    packages,
    painter,
    rejudges,
    settings,
    similarity,
    strength,
)

router = APIRouter()
# Where a word could also be read as a slug or an id, the module with the word comes first.
for module in (
    packages,
    overview,
    settings,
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
