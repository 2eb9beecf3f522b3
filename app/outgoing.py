"""The one way to call another server: a `requests` session that is bounded in place, time and size.

Every failure is an `OutgoingCallError`. An answer with an error status is returned as usual.
"""

import socket
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from requests.hooks import dispatch_hook

from app.domain.errors import InvalidValueError, OutgoingCallError
from app.domain.limits import describe_size
from app.domain.origins import checked_origin, is_loopback
from app.domain.text import quoted
from app.domain.wording import say

SECONDS = 10.0
MAX_BYTES = 2**20


def session_for(
    urls: Iterable[str], *, seconds: float = SECONDS, max_bytes: int = MAX_BYTES
) -> requests.Session:
    """A session that calls only the origins of these URLs, and follows no redirect.

    `seconds` bounds each whole call, and `max_bytes` its answer once decompressed. Each call has
    a connection of its own, so the session needs no closing.
    """
    return _BoundedSession(frozenset(map(checked_origin, urls)), seconds, max_bytes)


class _BoundedSession(requests.Session):
    def __init__(self, origins: frozenset[str], seconds: float, max_bytes: int) -> None:
        super().__init__()
        self._origins, self._seconds, self._max_bytes = origins, seconds, max_bytes
        # Or a line of ~/.netrc would replace the caller's Authorization header.
        self.auth = lambda request: request

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        url = request.url or ""
        origin = self._allowed_origin(url)
        try:
            with _one_connection(self._seconds) as adapter:
                response = adapter.send(
                    request,
                    stream=True,
                    timeout=self._seconds,
                    # The environment may name a campus's own authority, and its proxy.
                    verify=options.get("verify") or True,
                    proxies=None if is_loopback(url) else options.get("proxies"),
                )
                with response:
                    response._content = self._body(response, origin)
        except requests.Timeout as error:
            cause = say("{origin} did not answer within {seconds} s.")
            limit = f"{self._seconds:g}"
            raise OutgoingCallError("call-slow", cause, origin=origin, seconds=limit) from error
        except requests.exceptions.SSLError as error:
            cause = say("The TLS connection to {origin} failed. Check its certificate.")
            raise OutgoingCallError("call-tls", cause, origin=origin) from error
        except OSError as error:
            cause = say("{origin} cannot be reached, or broke off its answer.")
            raise OutgoingCallError("call-failed", cause, origin=origin) from error
        if response.is_redirect:
            cause = say("{origin} answered with a redirect, which the judge does not follow.")
            raise OutgoingCallError("call-redirected", cause, origin=origin)
        dispatch_hook("response", request.hooks, response)
        return response

    def _allowed_origin(self, url: str) -> str:
        with suppress(InvalidValueError):
            if (origin := checked_origin(url)) in self._origins:
                return origin
        cause = say("The judge does not call {url}, which is not on a registered server.")
        raise OutgoingCallError("call-forbidden", cause, url=quoted(url.partition("?")[0], 100))

    def _body(self, response: requests.Response, origin: str) -> bytes:
        body = bytearray()
        for chunk in response.iter_content(2**16):
            body += chunk
            if len(body) > self._max_bytes:
                cause = say("The answer of {origin} is larger than {limit}.")
                limit = describe_size(self._max_bytes)
                raise OutgoingCallError("call-too-large", cause, origin=origin, limit=limit)
        return bytes(body)


@contextmanager
def _one_connection(seconds: float) -> Iterator[HTTPAdapter]:
    """An adapter that is cut off in time. A socket's own timeout starts again with every byte."""
    with closing(_CuttableAdapter()) as adapter:
        timer = threading.Timer(seconds, adapter.cut)
        timer.daemon = True
        timer.start()
        try:
            yield adapter
        except OSError:
            if not adapter.was_cut:
                raise
        finally:
            timer.cancel()
            timer.join()
        # An answer that states no length looks whole when it is cut.
        if adapter.was_cut:
            raise requests.Timeout


class _CuttableAdapter(HTTPAdapter):
    def __init__(self) -> None:
        super().__init__()
        self.was_cut = False
        self._sockets: list[socket.socket] = []

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **kwargs)
        watch = self._watch

        class Watched(pool.ConnectionCls):  # type: ignore[misc]
            def _new_conn(self) -> socket.socket:
                return watch(super()._new_conn())

        pool.ConnectionCls = Watched
        return pool

    def _watch(self, opened: socket.socket) -> socket.socket:
        # A copy, because TLS takes the descriptor away from the original.
        self._sockets.append(opened.dup())
        if self.was_cut:
            self.cut()
        return opened

    def cut(self) -> None:
        self.was_cut = True
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        super().close()
        for each in self._sockets:
            each.close()
