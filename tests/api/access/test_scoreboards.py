"""The routes of a scoreboard, tried by every kind of caller."""

import pytest

from tests.support.access import assert_access
from tests.support.course import assign, change

pytestmark = pytest.mark.in_process

IN_MAIN = {
    "GET /api/v1/assignments/{slug}/scoreboard": (401, 200, 404, 200),
    "GET /api/v1/assignments/{slug}/scoreboard/summary": (401, 200, 404, 200),
    # Nothing has been revealed that could be undone.
    "POST /api/v1/assignments/{slug}/scoreboard/reveal": (401, 403, 403, 409),
}
ACCESS = IN_MAIN | {
    route.replace("/v1", "/v1/courses/{course}"): row for route, row in IN_MAIN.items()
}


@pytest.mark.parametrize("route", ACCESS)
def test_who_may_use_a_route(own_server, callers, route):
    change(own_server, f"/users/{callers[1].username}", section="A")
    path = assign(own_server, sections=["A"], scoreboard="icpc", freeze_minutes=60)
    filled = route.format(slug=path.rpartition("/")[2], course="main")
    body = {"action": "undo"} if route.startswith("POST") else None
    assert_access(own_server, callers, filled, ACCESS[route], json=body)
