"""Counts and logs each request."""

import logging
import time
from http import HTTPMethod

from prometheus_client import Counter, Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

REQUESTS = Counter(
    "gridjudge_http_requests", "Requests to this process.", ["method", "route", "status"]
)
SECONDS = Histogram(
    "gridjudge_http_request_seconds",
    "From a request to the start of its answer, in this process.",
    ["method", "route"],
    buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30),
)
# Asked for every few seconds, so logged only when they fail.
PROBES = ("/healthz", "/readyz", "/metrics", "/exam-clock/changed")

log = logging.getLogger("gridjudge.requests")


def observed(app: ASGIApp) -> ASGIApp:
    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        started = time.monotonic()

        async def send_and_record(message: Message) -> None:
            if message["type"] == "http.response.start":
                _record(scope, message["status"], time.monotonic() - started)
            await send(message)

        await app(scope, receive, send_and_record)

    return wrapped


def _record(scope: Scope, status: int, seconds: float) -> None:
    # Labels must not be the caller's to choose, or they would fill the memory.
    method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
    # The route itself lacks its router's prefix, which alone tells the API from the pages.
    included = scope.get("fastapi", {}).get("effective_route_context")
    route = getattr(included or scope.get("route"), "path", "unknown")
    REQUESTS.labels(method, route, status).inc()
    SECONDS.labels(method, route).observe(seconds)
    if status >= 400 or scope["path"] not in PROBES:
        # Without the query, where people put secrets. Still escaped, so that it is one line.
        path = scope["raw_path"][:200].decode("ascii", "backslashreplace")
        client = scope["client"][0][:60] if scope.get("client") else "-"
        milliseconds = round(seconds * 1000)
        fields = {"method": method, "path": path, "status": status, "client": client}
        log.info(
            "%s %s %s %d %d ms",
            *(client, method, path, status, milliseconds),
            extra={"fields": fields | {"ms": milliseconds}},
        )
