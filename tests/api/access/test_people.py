"""The routes of accounts, tried by every kind of caller."""

import pytest

from tests.support.access import assert_access

pytestmark = pytest.mark.in_process

ACCESS = {
    "GET /api/v1/me": (401, 200, 200, 200),
    "POST /api/v1/login": (201, 201, 201, 201),
    # The old password in the body is wrong.
    "POST /api/v1/me/password": (401, 422, 422, 422),
    "GET /api/v1/sections": (401, 403, 403, 200),
    "POST /api/v1/users/import": (401, 403, 403, 200),
    "GET /api/v1/users/{username}": (401, 200, 404, 200),
    "PATCH /api/v1/users/{username}": (401, 403, 403, 200),
    "POST /api/v1/users/{username}/password-reset": (401, 403, 403, 200),
    "GET /api/v1/users": (401, 403, 403, 200),
    "POST /api/v1/users": (401, 403, 403, 201),
    "GET /api/v1/users/{username}/tokens": (401, 200, 404, 200),
    "POST /api/v1/users/{username}/tokens": (401, 201, 404, 201),
    "DELETE /api/v1/users/{username}/tokens/{token_id}": (401, 204, 404, 204),
    "GET /api/v1/users/{username}/identities": (401, 200, 404, 200),
    "DELETE /api/v1/users/{username}/identities/{identity_id}": (401, 403, 403, 404),
}
BODIES = {
    "POST /api/v1/users": {"json": {"username": "student900"}},
    "POST /api/v1/me/password": {"json": {"old_password": "", "new_password": "a new password"}},
    "POST /api/v1/users/import": {"content": "student id\nstudent901\n"},
    "PATCH /api/v1/users/{username}": {"json": {"name": "Student 01"}},
}


@pytest.fixture(scope="module")
def things(callers):
    owner = callers[1]
    return {
        "username": owner.username,
        "identity_id": 1,
        "token_id": owner.post(f"/users/{owner.username}/tokens").json()["id"],
    }


@pytest.mark.parametrize("route", ACCESS)
def test_who_may_use_a_route(own_server, callers, things, route):
    request = BODIES.get(route, {})
    if route == "POST /api/v1/login":
        request = {"json": own_server.admin.post("/users/admin/password-reset").json()}
    assert_access(own_server, callers, route.format(**things), ACCESS[route], **request)
