"""The routes of the similarity report, tried by every kind of caller."""

import pytest

from tests.support.access import assert_access
from tests.support.programs import SLUG, WRONG

pytestmark = pytest.mark.in_process

ACCESS = {
    "GET /api/v1/problems/{slug}/similarity": (401, 403, 403, 200),
    "GET /api/v1/problems/{slug}/similarity/pair": (401, 403, 403, 200),
}


@pytest.mark.parametrize("route", ACCESS)
def test_who_may_use_a_route(own_server, callers, route):
    own = callers[1].submit(SLUG, **WRONG)["id"]
    params = {"left": own, "right": own} if route.endswith("pair") else {}
    assert_access(own_server, callers, route.format(slug=SLUG), ACCESS[route], params=params)
