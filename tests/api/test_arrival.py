"""A request that is opened in time and finished later is not in time."""

import asyncio
from datetime import UTC, datetime, timedelta

from fastapi import Request

from app.api.arrival import noting_arrival, received_at


def test_the_time_that_a_body_is_held_back_counts():
    started, found = datetime.now(UTC), []
    parts = [{"type": "http.request", "more_body": more} for more in (True, False)]

    async def slowly():
        await asyncio.sleep(0.02)
        return parts.pop(0)

    async def route(scope, receive, _):
        request = Request(dict(scope), receive)
        await request.body()
        found.append(received_at(request))

    asyncio.run(noting_arrival(route)({"type": "http"}, slowly, None))

    assert found[0] - started > timedelta(seconds=0.03)
