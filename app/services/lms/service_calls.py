"""Calls to a platform's roster and grade services. Each failure is a `CallFailedError`."""

import json
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urljoin

from app.db.base import now
from app.db.database import Database
from app.db.models.lti import LtiPlatform
from app.domain.errors import InvalidValueError, OutgoingCallError
from app.domain.limits import MIB
from app.domain.origins import checked_origin
from app.domain.text import quoted
from app.domain.wording import Wording, say

SECONDS = 10.0
# Moodle sends a whole roster as one page.
MAX_BYTES = 8 * MIB
MAX_PAGES = 500
LIST_SECONDS = 120
LONGEST_PAUSE = timedelta(days=1)


class CallFailedError(OutgoingCallError):
    """`status` is None if there was no answer, or none that could be read."""

    def __init__(
        self,
        code: str,
        cause: Wording,
        *,
        status: int | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(code, cause)
        self.status = status
        # The platform's clock, and until when it asks to be left alone.
        self.date = _http_date((headers or {}).get("Date", ""))
        self.retry_at = _retry_time((headers or {}).get("Retry-After", ""), self.date)

    @property
    def is_outage(self) -> bool:
        """Whether the next call would probably fail too, whatever it asks."""
        return self.status is None or self.status >= 500 or self.status in (401, 408, 429)


class Service:
    """One scope of a platform's. Threads may share it. Make it outside any transaction."""

    def __init__(self, database: Database, platform: LtiPlatform, scope: str) -> None:
        from app.services.lms.connector import connector_for

        self._connector = connector_for(database, platform, seconds=SECONDS, max_bytes=MAX_BYTES)
        self._scopes = [scope]
        self._renewing, self._has_renewed = threading.Lock(), False

    def authorise(self) -> None:
        """Gets an access token, unless one is cached."""
        with _named_failures(say("The LMS gave no access token. It answered {status}: {text}")):
            self._connector.get_access_token(self._scopes)

    def post(self, url: str, media_type: str, body: object) -> Any:
        sent = {"is_post": True, "data": json.dumps(body), "content_type": media_type}
        return self._call(url, accept=f"{media_type}, */*", **sent)["body"]

    def pages(self, url: str, media_type: str) -> Iterator[Any]:
        """Follows `Link` headers. pylti1p3 would miss one whose `rel` has no quotes."""
        from requests.utils import parse_header_links

        seen, deadline = {url}, time.monotonic() + LIST_SECONDS
        while True:
            answer = self._call(url, accept=media_type)
            yield answer["body"]
            links = parse_header_links(answer["headers"].get("Link", ""))
            following = [each for each in links if "next" in each.get("rel", "").lower().split()]
            if not following:
                return
            url = _on_same_server(url, following[0]["url"])
            if url in seen or len(seen) >= MAX_PAGES or time.monotonic() > deadline:
                cause = say("The LMS's list had not ended after {count} pages.", count=len(seen))
                raise CallFailedError("lms-endless", cause)
            seen.add(url)

    def _call(self, url: str, **request: Any) -> Any:
        def send() -> Any:
            self.authorise()
            with _named_failures(say("The LMS answered {status}: {text}")):
                return self._connector.make_service_request(
                    self._scopes, url, case_insensitive_headers=True, **request
                )

        try:
            return send()
        except CallFailedError as error:
            if error.status != 401:
                raise
        # The platform may have dropped a token before its time.
        with self._renewing:
            if not self._has_renewed:
                self._has_renewed = True
                self._connector.forget_token(self._scopes)
                self.authorise()
        return send()


def unreadable() -> CallFailedError:
    return CallFailedError("lms-unreadable", say("The LMS's answer is not what LTI prescribes."))


@contextmanager
def _named_failures(refusal: Wording) -> Iterator[None]:
    from pylti1p3.exception import LtiServiceException

    try:
        yield
    except LtiServiceException as error:
        answer = error.response
        if answer.ok:
            raise unreadable() from error
        text = quoted(answer.content[:1000].decode(errors="replace") or answer.reason or "", 200)
        cause = refusal.format(status=answer.status_code, text=text)
        raise CallFailedError(
            "lms-refused", cause, status=answer.status_code, headers=answer.headers
        ) from error
    except OutgoingCallError as error:
        raise CallFailedError(error.code, error.message) from error
    # pylti1p3 takes an answer's JSON on trust.
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise unreadable() from error


def _on_same_server(url: str, link: str) -> str:
    with suppress(InvalidValueError, ValueError):
        if checked_origin(following := urljoin(url, link)) == checked_origin(url):
            return following
    cause = say("The LMS names {url} as the next page, which is on another server.")
    raise CallFailedError("lms-elsewhere", cause.format(url=quoted(link.partition("?")[0], 100)))


def _http_date(text: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(text)
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None


def _retry_time(text: str, their_time: datetime | None) -> datetime | None:
    """By our clock."""
    if text.strip().isdecimal():
        wait = timedelta(seconds=int(text.strip()[:9]))
    elif until := _http_date(text):
        wait = until - (their_time or now())
    else:
        return None
    return now() + min(wait, LONGEST_PAUSE)
