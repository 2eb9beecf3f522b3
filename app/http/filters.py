"""Finds the filters that a list does not have, so that a typing error is not taken for a result."""

from collections.abc import Collection

from fastapi import Request
from fastapi.dependencies.utils import get_flat_params
from fastapi.params import Query

from app.domain.text import quoted
from app.domain.wording import Wording, joined, plural

MOST_NAMED = 10


def unknown_filter_notes(request: Request, undeclared: Collection[str] = ()) -> list[Wording]:
    """`undeclared` are the query parameters that the route reads without declaring them."""
    if not request.query_params:
        return []
    fields = get_flat_params(request.scope["route"].dependant)
    known = {field.alias for field in fields if isinstance(field.field_info, Query)}
    unknown = [name for name in request.query_params if name not in {*known, *undeclared}]
    if not unknown:
        return []
    names = [*map(quoted, unknown[:MOST_NAMED]), *(["…"] if unknown[MOST_NAMED:] else [])]
    return [
        plural(
            "There is no filter {names} here, so it was ignored.",
            "There are no filters {names} here, so they were ignored.",
            len(unknown),
            names=joined(names, ", "),
        )
    ]
