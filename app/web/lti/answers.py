"""The bare pages at the border to an LMS. They hold nothing that acts on the judge."""

from collections.abc import Callable
from functools import wraps

from fastapi import Response

from app.domain.errors import GridjudgeError, NotAuthenticatedError
from app.http.errors import status_of
from app.web.visit import Visit

# Without `form-action`: a deep link is posted to wherever the LMS asks, and on from there.
POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none'"


def bare_page(
    visit: Visit, template: str, /, *, status: int = 200, framed: bool = True, **values: object
) -> Response:
    """Any site may frame it, since an LMS's pages need not be where its registered URLs are."""
    response = visit.fragment(f"lti/{template}", status=status, **values)
    ancestors = "*" if framed else "'none'"
    response.headers["Content-Security-Policy"] = f"{POLICY}; frame-ancestors {ancestors}"
    return response


def showing_refusals(route: Callable[..., Response]) -> Callable[..., Response]:
    """The usual error page would be a blank in the LMS's frame."""

    @wraps(route)
    def answer(visit: Visit, **arguments: object) -> Response:
        try:
            return route(visit, **arguments)
        except GridjudgeError as error:
            status = 403 if isinstance(error, NotAuthenticatedError) else status_of(error)
            return bare_page(visit, "refused.html", status=status, error=error)

    return answer
