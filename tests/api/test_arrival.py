"""The time of receipt holds the sender's delays, and none of the judge's."""

import asyncio
import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection

import pytest
from fastapi import Request

from app.http import arrival
from app.http.arrival import noting_arrival, received_at
from tests.support.api import SUBMIT, right_answers
from tests.support.databases import SQLITE
from tests.support.exams import at, minute, set_exam
from tests.support.programs import SLUG


def test_waiting_behind_other_requests_makes_nobody_late(shared_server_on):
    server = shared_server_on(SQLITE)
    student, body = server.new_user(), json.dumps({"answers": right_answers(server)}).encode()
    headers = {"Authorization": f"Bearer {student.token}"}
    waiting = [HTTPConnection("127.0.0.1", server.port) for _ in range(8)]
    with closing(sqlite3.connect(server.data_dir / "gridjudge.db", timeout=60)) as database:
        database.execute("BEGIN IMMEDIATE")
        for connection in waiting:
            connection.request("POST", f"/api/v1{SUBMIT}", body, headers)
        # Once later requests are answered, the server has taken those up.
        for _ in range(3):
            student.get("/me")
        due = datetime.now(UTC)

    for connection in waiting:
        with closing(connection):
            assert datetime.fromisoformat(json.load(connection.getresponse())["created_at"]) <= due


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


@pytest.mark.in_process
def test_a_submission_that_waits_past_the_end_of_its_exam_is_acknowledged(term, monkeypatch):
    student = term.member()
    set_exam(term, SLUG, due=180, hide_until_release=True)
    at(term, 181)
    monkeypatch.setattr(arrival, "now", lambda: minute(179))
    sent = student.submit(SLUG, language="python", source="print(1)")
    assert [each["late_days"] for each in sent["counts_for"]] == [0]
