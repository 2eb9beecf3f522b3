"""The routes of function exercises, tried by every kind of caller."""

import pytest

from tests.support.access import assert_access
from tests.support.packages import imported, modern

ACCESS = {
    f"{method} /api/v1/problems/{{slug}}/exercise": (401, 403, 403, 200)
    for method in ("GET", "PUT", "DELETE")
}


@pytest.fixture(scope="module")
def slug(own_server):
    return imported(own_server.admin, "sums", modern())["slug"]


@pytest.mark.parametrize("route", ACCESS)
def test_who_may_use_a_route(own_server, callers, slug, route):
    request = {"json": {"languages": {"c": {"starter": "// add"}}}} if "PUT" in route else {}
    assert_access(own_server, callers, route.format(slug=slug), ACCESS[route], **request)
