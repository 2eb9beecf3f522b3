"""The routes of mistake groups, tried by every kind of caller."""

import pytest

from tests.support.access import assert_access
from tests.support.programs import SLUG

# The status for: anonymous, a student, another student, an instructor.
ACCESS = {
    "GET /api/v1/problems/{slug}/mistakes/groups": (401, 403, 403, 200),
    "POST /api/v1/problems/{slug}/mistakes/groups": (401, 403, 403, 202),
    "DELETE /api/v1/problems/{slug}/mistakes/groups": (401, 403, 403, 204),
    "PUT /api/v1/problems/{slug}/mistakes/groups/{group_id}/hint": (401, 403, 403, 404),
    "DELETE /api/v1/problems/{slug}/mistakes/groups/{group_id}/hint": (401, 403, 403, 404),
}


@pytest.mark.parametrize("route", ACCESS)
def test_who_may_use_a_route(own_server, callers, route):
    request = {"json": {"text": "Look again."}} if route.startswith("PUT") else {}
    path = route.format(slug=SLUG, group_id=10**6)
    assert_access(own_server, callers, path, ACCESS[route], **request)
