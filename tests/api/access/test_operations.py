"""The routes for operators, tried by every kind of caller."""

import pytest

from tests.support.access import assert_access

ACCESS = {
    "GET /api/v1/status": (401, 403, 403, 200),
    "GET /metrics": (401, 403, 403, 200),
}


@pytest.mark.parametrize("route", ACCESS)
def test_who_may_use_a_route(own_server, callers, route):
    assert_access(own_server, callers, route, ACCESS[route])
