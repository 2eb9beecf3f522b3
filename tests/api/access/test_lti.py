"""The routes for platforms, keys and linked courses, tried by every kind of caller."""

import pytest

from tests.support.access import assert_access
from tests.support.launches import arrive, link_of, registered

pytestmark = pytest.mark.in_process

ACCESS = {
    "GET /api/v1/lti/tool": (401, 403, 403, 200),
    "POST /api/v1/lti/invitations": (401, 403, 403, 201),
    "GET /api/v1/lti/keys": (401, 403, 403, 200),
    "POST /api/v1/lti/keys": (401, 403, 403, 201),
    "DELETE /api/v1/lti/keys/{kid}": (401, 403, 403, 204),
    "GET /api/v1/lti/courses": (401, 200, 200, 200),
    "PATCH /api/v1/lti/courses/{link_id}": (401, 404, 404, 200),
    "POST /api/v1/lti/courses/{link_id}/new-course": (401, 404, 404, 201),
    "GET /api/v1/lti/platforms": (401, 403, 403, 200),
    "POST /api/v1/lti/platforms": (401, 403, 403, 201),
    "GET /api/v1/lti/platforms/{platform_id}": (401, 403, 403, 200),
    "PATCH /api/v1/lti/platforms/{platform_id}": (401, 403, 403, 200),
    "DELETE /api/v1/lti/platforms/{platform_id}": (401, 403, 403, 204),
}


@pytest.fixture(scope="module")
def kid(own_server):
    """Of a key that has been replaced."""
    replaced, _ = (own_server.admin.post("/lti/keys").json() for _ in range(2))
    return replaced["kid"]


@pytest.mark.parametrize("route", ACCESS)
def test_who_may_use_a_route(own_server, callers, kid, route):
    with registered(own_server) as lms:
        arrive(lms, lms.enrol("ada"))
    bodies = {
        "PATCH /api/v1/lti/courses/{link_id}": {"course": None},
        "POST /api/v1/lti/platforms": lms.registration | {"client_id": "second"},
        "PATCH /api/v1/lti/platforms/{platform_id}": {"name": "Moodle"},
    }
    filled = route.format(kid=kid, link_id=link_of(lms)["id"], platform_id=lms.id)

    assert_access(own_server, callers, filled, ACCESS[route], json=bodies.get(route))
