"""Submissions go in one at a time and between reads, and nobody can hold up their line."""

import asyncio
from datetime import UTC, datetime

import pytest
from fastapi import Request

from app.http import pacing
from app.http.arrival import noting_arrival, received_at

SUBMIT = "/api/v1/problems/sum/submissions"


class Site:
    """Each request stays in progress until its test ends it."""

    def __init__(self):
        self.inside, self._ends, self.tasks = {}, {}, []
        self._app = noting_arrival(pacing.Pacing(self._route))

    async def send(self, name, path=SUBMIT, method="POST", length=2, parts=(b"a", b"b")):
        unsent = list(parts)

        async def receive():
            if not unsent:
                await asyncio.Event().wait()
            return {
                "type": "http.request",
                "body": unsent.pop(0),
                "more_body": len(parts) < 2 or bool(unsent),
            }

        headers = [(b"content-length", b"%d" % length)]
        scope = {"type": "http", "method": method, "path": path, "headers": headers, "name": name}
        self._ends[name] = asyncio.Event()
        self.tasks.append(asyncio.create_task(self._app(scope, receive, None)))
        await settled()

    async def end(self, name):
        self._ends[name].set()
        await settled()

    async def _route(self, scope, receive, _):
        self.inside[scope["name"]] = Request(scope, receive)
        await self._ends[scope["name"]].wait()
        if scope["name"] == "failing":
            raise RuntimeError


async def settled():
    for _ in range(20):
        await asyncio.sleep(0)


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(pacing, "SUBMISSION_SECONDS", 1000)
    monkeypatch.setattr(pacing, "OTHER_SECONDS", 1000)
    monkeypatch.setattr(pacing, "GAP_SECONDS", 0)
    return Site()


def test_submissions_wait_in_order_and_keep_their_arrival_while_reads_pass(site):
    async def scene():
        for name, path in (("failing", SUBMIT), (2, "/problems/sum"), (3, "/problems/sum/answers")):
            await site.send(name, path)
        due = datetime.now(UTC)
        await site.send("read", "/problems/sum", "GET")
        await site.end("failing")
        assert isinstance(site.tasks[0].exception(), RuntimeError)
        assert list(site.inside) == ["failing", "read"]
        await site.end("read")
        assert list(site.inside)[2:] == [2]
        pacing.make_way(site.inside[2])
        await settled()
        assert await site.inside[3].body() == b"ab"
        assert received_at(site.inside[3]) <= due

    asyncio.run(scene())


def test_a_slow_sender_holds_up_nobody_and_a_large_one_does_not_wait(site):
    async def scene():
        await site.send("slow", parts=[b"a"])
        await site.send("quick")
        await site.send("large", length=pacing.MAX_HELD_BYTES + 1)
        await site.send("login", "/login")
        assert list(site.inside) == ["quick", "large", "login"]

    asyncio.run(scene())


@pytest.mark.parametrize(
    ("method", "bound"), [("POST", "SUBMISSION_SECONDS"), ("GET", "OTHER_SECONDS")]
)
def test_a_request_that_never_ends_shuts_nobody_out(site, monkeypatch, method, bound):
    async def scene():
        await site.send("endless", method=method)
        await site.send("submission")
        assert "submission" in site.inside

    monkeypatch.setattr(pacing, bound, 0)
    asyncio.run(scene())


def test_reads_that_overlap_without_end_shut_nobody_out(site):
    async def scene():
        await site.send(0, "/", "GET")
        await site.send("submission")
        for read in range(pacing.ROUNDS):
            assert "submission" not in site.inside
            await site.send(read + 1, "/", "GET")
            await site.end(read)
        assert "submission" in site.inside

    asyncio.run(scene())


@pytest.mark.parametrize("in_line", [1, 2])
def test_only_a_burst_leaves_gaps(site, monkeypatch, in_line):
    async def scene():
        for number in range(1 + in_line):
            await site.send(number)
        await site.end(0)
        assert list(site.inside) == ([0, 1] if in_line == 1 else [0])

    monkeypatch.setattr(pacing, "GAP_SECONDS", 1000)
    asyncio.run(scene())
