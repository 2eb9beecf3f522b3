"""When a request arrived, which decides whether a submission is late.

The time that a request waits for the judge, as in the burst before a deadline, is not the sender's
fault. The time that the judge waits for the body is, or a request could be opened in time and
finished at leisure.
"""

import time
from datetime import datetime, timedelta

from fastapi import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.db.base import now

KEY = "gridjudge.received_at"


def noting_arrival(app: ASGIApp) -> ASGIApp:
    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        async def timed_receive() -> Message:
            asked = time.monotonic()
            message = await receive()
            moments[0] += timedelta(seconds=time.monotonic() - asked)
            return message

        # In a list, which copies of the scope share.
        moments = scope[KEY] = [now()]
        await app(scope, timed_receive, send)

    return wrapped


def received_at(request: Request) -> datetime:
    """It is final once the body has been read."""
    moment: datetime = request.scope[KEY][0]
    return moment
