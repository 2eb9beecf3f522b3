"""The routes of accounts, tried by every kind of caller."""

import pytest

from tests.support.access import assert_access

ACCESS = {
    "GET /api/v1/me": (401, 200, 200, 200),
    "GET /api/v1/users": (401, 403, 403, 200),
    "POST /api/v1/users": (401, 403, 403, 201),
    "GET /api/v1/users/{username}/tokens": (401, 200, 404, 200),
    "POST /api/v1/users/{username}/tokens": (401, 201, 404, 201),
    "DELETE /api/v1/users/{username}/tokens/{token_id}": (401, 204, 404, 204),
}
BODIES = {
    "POST /api/v1/users": {"json": {"username": "student900"}},
}


@pytest.fixture(scope="module")
def things(callers):
    owner = callers[1]
    return {
        "username": owner.username,
        "token_id": owner.post(f"/users/{owner.username}/tokens").json()["id"],
    }


@pytest.mark.parametrize("route", ACCESS)
def test_who_may_use_a_route(own_server, callers, things, route):
    request = BODIES.get(route, {})
    assert_access(own_server, callers, route.format(**things), ACCESS[route], **request)
