"""Requests to a judge's API. Every failure becomes a sentence."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self
from urllib.parse import quote

import httpx

from app import __version__
from app.client import credentials
from app.client.terminal import Terminal
from app.domain.errors import GridjudgeError, InvalidInputError, NotAuthenticatedError
from app.domain.text import printable
from app.domain.wording import joined, reader_language, say

Json = dict[str, Any]

PAGE_SIZE = 200
# Together they outlast a restart of the judge.
RETRY_PAUSES_SECONDS = (0.5, 1, 2, 4, 8)
# Solving an upload or importing a roster takes a while.
TIMEOUT = httpx.Timeout(300, connect=10)


class UnreachableError(GridjudgeError):
    """The judge did not answer, or cannot do it at the moment."""


class Connection:
    def __init__(self, url: str, token: str | None = None, language: str | None = None) -> None:
        self.url = url
        language = reader_language(language)
        headers = {"Accept-Language": language, "User-Agent": f"gridjudge/{__version__}"}
        if token is not None:
            if not (token and token.isascii() and token.isprintable()):
                cause = say("That is not a token. A token starts with gj_.")
                raise InvalidInputError("token-invalid", cause)
            headers["Authorization"] = f"Bearer {token}"
        try:
            self._http = httpx.Client(base_url=f"{url}/api/v1", headers=headers, timeout=TIMEOUT)
        except httpx.InvalidURL as error:
            raise InvalidInputError(
                "url-invalid", "{url} is not an address: {error}", url=printable(url), error=error
            ) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def send(self, method: str, path: str, **request: Any) -> httpx.Response:
        try:
            return self._checked(self._http.request(method, path, **request))
        except httpx.RequestError as error:
            why = str(error) or type(error).__name__
            cause = say("Cannot reach {url}: {why}", url=self.url, why=why)
            raise UnreachableError("unreachable", cause) from error

    def json(self, method: str, path: str, **request: Any) -> Json:
        try:
            answer: Json = self.send(method, path, **request).json()
        except ValueError as error:
            cause = say("{url} does not answer like a gridjudge.")
            raise GridjudgeError("not-a-judge", cause, url=self.url) from error
        return answer

    def json_patiently(self, method: str, path: str, **request: Any) -> Json:
        """Only for requests that are safe to repeat."""
        for pause in RETRY_PAUSES_SECONDS:
            try:
                return self.json(method, path, **request)
            except UnreachableError:
                time.sleep(pause)
        return self.json(method, path, **request)

    def items(self, path: str, *, most: int | None = None, **filters: object) -> list[Json]:
        query = {name: value for name, value in filters.items() if value is not None}
        found: list[Json] = []
        while True:
            query["limit"] = min(PAGE_SIZE, most - len(found)) if most else PAGE_SIZE
            page = self.json("GET", path, params=query)
            found += page["items"]
            if not page["next"] or len(found) == most:
                return found
            query["cursor"] = page["next"]

    def events(self, path: str) -> Iterator[tuple[str, Json]]:
        """Each server-sent event's name and data. Ends quietly if the stream breaks."""
        name = ""
        try:
            with self._http.stream("GET", path) as response:
                # Not iter_lines, which also splits at U+2028 in a program's output.
                pending = b""
                for chunk in response.iter_bytes() if response.is_success else ():
                    *lines, pending = (pending + chunk).split(b"\n")
                    for field, _, value in (line.partition(b":") for line in lines):
                        if field == b"event":
                            name = value.strip().decode()
                        elif field == b"data":
                            yield name, json.loads(value)
        except httpx.RequestError:
            return

    def _checked(self, response: httpx.Response) -> httpx.Response:
        if response.is_success:
            return response
        try:
            body = response.json()
            code, detail = str(body.get("code", "refused")), joined([printable(body["detail"])])
        except (ValueError, LookupError, TypeError, AttributeError):
            question = say("{url} answered {status}. Is that the judge's address?")
            code, detail = "not-a-judge", question.format(url=self.url, status=response.status_code)
        if response.has_redirect_location:
            place = printable(response.headers["location"])
            detail = say("{detail} It points to {url}.", detail=detail, url=place)
        if response.status_code == 401 and "Authorization" in response.request.headers:
            raise NotAuthenticatedError(code, "{detail} Run: gridjudge login", detail=detail)
        kind = UnreachableError if response.status_code in (502, 503, 504) else GridjudgeError
        raise kind(code, detail)


@contextmanager
def logged_in(language: str | None = None) -> Iterator[tuple[Connection, Terminal]]:
    terminal, login = Terminal(language), credentials.current()
    with Connection(login.url, login.token, language) as judge:
        yield judge, terminal


def course_path(course: str | None) -> str:
    """What a course's routes start with."""
    return f"/courses/{quote(course, safe='')}" if course else ""
