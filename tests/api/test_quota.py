"""A student's submissions per minute."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.api import SUBMIT, refusal
from tests.support.programs import SLUG, WRONG
from tests.support.server import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory, database_kind):
    folder = tmp_path_factory.mktemp("quota")
    with Server(
        folder, database=database_kind, languages="c", workers=0, submissions_per_minute=3
    ) as server:
        yield server


def test_the_quota_holds_for_requests_sent_at_once(server, student):
    with ThreadPoolExecutor(8) as pool:
        responses = list(pool.map(lambda _: student.post(SUBMIT, json=WRONG), range(8)))
    assert sorted(each.status_code for each in responses) == [202] * 3 + [429] * 5
    refused = max(responses, key=lambda each: each.status_code)
    assert "3 times a minute" in refusal(refused, 429)
    assert 1 <= int(refused.headers["retry-after"]) <= 60
    assert server.new_user().post(SUBMIT, json=WRONG).status_code == 202

    server.sql(
        "UPDATE submissions SET created_at = ?", str(datetime.now(UTC) - timedelta(seconds=61))
    )
    assert student.post(SUBMIT, json=WRONG).status_code == 202


def test_retries_and_refusals_use_no_quota(student):
    for _ in range(4):
        refusal(student.post(SUBMIT, json={}), 422)
    for key in "aabbccc":
        response = student.post(SUBMIT, json=WRONG, headers={"Idempotency-Key": key})
        assert response.status_code == 202


def test_instructors_have_none(server):
    assert len({server.admin.submit(SLUG, **WRONG)["id"] for _ in range(5)}) == 5
