"""Lets a burst of submissions into the application one at a time, between other requests.

All requests share one interpreter lock, so each that is in progress slows every other. A
submission's time of arrival is noted before it waits here, so the wait makes nobody late.
"""

import re
from collections import deque
from collections.abc import Callable

from anyio import CancelScope, Event, Lock, current_time, sleep
from fastapi import Request
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.domain.limits import KIB

SUBMITTING = re.compile(r"/api/v1/problems/[^/]+/submissions|/problems/[^/]+(/answers)?")
# uvicorn holds as much for any request, read or not. Larger ones are rare, and go straight in.
MAX_HELD_BYTES = 64 * KIB
# The first in line waits for the requests in progress, but for none past these ages. One that takes
# longer is probably waiting for something itself.
SUBMISSION_SECONDS = 1.0
OTHER_SECONDS = 0.25
# It then waits for those that began meanwhile, but not forever, or steady reading would bar it.
ROUNDS = 3
# In a burst, the pause after each round. The page that a submission leads to arrives in it, and
# so does not run beside the next submission.
GAP_SECONDS = 0.01
KEY = "gridjudge.leave_pacing"


class Pacing:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._line = Lock()
        # Each request in progress: what it sets on leaving, and until when it is waited for.
        self._busy: dict[Event, float] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if is_paced := _is_small_submission(scope):
            # Read first: a slow sender must hold up nobody, and gain no time by the wait.
            receive = await _read_ahead(receive)
            await self._wait_in_line()
        left = Event()
        self._busy[left] = current_time() + (SUBMISSION_SECONDS if is_paced else OTHER_SECONDS)

        def leave() -> None:
            self._busy.pop(left, None)
            left.set()

        async def send_and_leave(message: Message) -> None:
            leave()
            await send(message)

        scope[KEY] = leave
        try:
            await self._app(scope, receive, send_and_leave)
        finally:
            leave()

    async def _wait_in_line(self) -> None:
        async with self._line:
            for _ in range(ROUNDS):
                if not self._busy:
                    break
                for left, deadline in list(self._busy.items()):
                    with CancelScope(deadline=deadline):
                        await left.wait()
                if self._line.statistics().tasks_waiting:
                    await sleep(GAP_SECONDS)


def make_way(request: Request) -> None:
    """For a route that will now only wait: the next submission may go in."""
    leave: Callable[[], None] = request.scope.get(KEY, lambda: None)
    leave()


def _is_small_submission(scope: Scope) -> bool:
    if scope.get("method") != "POST" or not SUBMITTING.fullmatch(scope["path"]):
        return False
    headers = Headers(scope=scope)
    length = headers.get("content-length", "")
    is_known = re.fullmatch("[0-9]{1,9}", length) and "transfer-encoding" not in headers
    return bool(is_known) and int(length) <= MAX_HELD_BYTES


async def _read_ahead(receive: Receive) -> Receive:
    messages = deque([await receive()])
    while messages[-1].get("more_body"):
        messages.append(await receive())

    async def replay() -> Message:
        return messages.popleft() if messages else await receive()

    return replay
