"""Reads a platform's answer that should be a JSON object."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from app.domain.errors import OutgoingCallError
from app.domain.text import quoted
from app.domain.wording import say

if TYPE_CHECKING:
    import requests


def json_object(answer: "requests.Response") -> dict[str, Any]:
    url = quoted(answer.url.partition("?")[0], 100)
    if not answer.ok:
        cause = say("{url} answered with the status {status}.")
        raise OutgoingCallError("call-refused", cause, url=url, status=answer.status_code)
    with suppress(ValueError, RecursionError):
        if isinstance(found := answer.json(), dict):
            return found
    raise OutgoingCallError("call-invalid", "{url} did not answer with a JSON object.", url=url)
