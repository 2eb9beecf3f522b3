"""Tells a request of a page's script from a browser's own."""

from fastapi import Request


def asks_for_part(request: Request) -> bool:
    """The script stays on its page, so it gets an error as problem details, and no login page."""
    return request.query_params.get("part") == "true"
