"""The pages of single sign-on on a judge that has no provider."""

import pytest

from tests.web.support import LOGIN, assert_page_access

pytestmark = pytest.mark.in_process

UNLINK = "/teach/people/{username}/identities/{identity_id}/unlink"
ACCESS = {
    "GET /sign-on/{protocol}": (404, 404, 404, 404),
    "GET /sign-on/{protocol}/callback": (404, 404, 404, 404),
    "GET /logged-in": (LOGIN, 200, 200, 200),
    f"POST {UNLINK}": (LOGIN, 403, 403, 404),
    f"POST /courses/{{course}}{UNLINK}": (LOGIN, 403, 403, 404),
}


@pytest.mark.parametrize("route", ACCESS)
def test_who_may_use_a_page(readers, route):
    things = {"protocol": "oidc", "course": "main", "identity_id": 1}
    assert_page_access(readers, route.format(username=readers[1].username, **things), ACCESS[route])
