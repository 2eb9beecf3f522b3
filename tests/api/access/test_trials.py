"""The routes of trial runs, tried by every kind of caller."""

import pytest

from tests.support.access import assert_access
from tests.support.programs import SLUG, WRONG

pytestmark = pytest.mark.in_process

ACCESS = {
    "POST /api/v1/problems/{slug}/trials": (401, 202, 202, 202),
    "GET /api/v1/trials/{trial_id}": (401, 200, 404, 200),
}


@pytest.mark.parametrize("route", ACCESS)
def test_who_may_use_a_route(own_server, callers, route):
    trial_id = callers[1].post(f"/problems/{SLUG}/trials", json=WRONG).json()["id"]
    request = {"json": WRONG} if route.startswith("POST") else {}
    path = route.format(slug=SLUG, trial_id=trial_id)
    assert_access(own_server, callers, path, ACCESS[route], **request)
