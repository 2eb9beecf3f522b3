"""The routes of assignments and gradebooks, tried by every kind of caller."""

import pytest

from tests.support.access import assert_access
from tests.support.course import as_json, assign, assignment_body, change, in_days
from tests.support.programs import SLUG

pytestmark = pytest.mark.in_process

INSTRUCTORS = (401, 403, 403, 200)
ACCESS = {
    "GET /api/v1/assignments": (401, 200, 200, 200),
    "POST /api/v1/assignments": (401, 403, 403, 201),
    "GET /api/v1/assignments/{slug}": (401, 200, 404, 200),
    "PATCH /api/v1/assignments/{slug}": INSTRUCTORS,
    "PUT /api/v1/assignments/{slug}/extensions/{username}": INSTRUCTORS,
    "GET /api/v1/assignments/{slug}/extensions": INSTRUCTORS,
    "DELETE /api/v1/assignments/{slug}/extensions/{username}": (401, 403, 403, 204),
    "GET /api/v1/assignments/{slug}/gradebook": INSTRUCTORS,
    "GET /api/v1/gradebook": INSTRUCTORS,
    "GET /api/v1/activity": INSTRUCTORS,
    "GET /api/v1/problems/{slug}/personal-cases/{username}": INSTRUCTORS,
    "GET /api/v1/problems/{slug}/rejudges": INSTRUCTORS,
    "GET /api/v1/rejudges/{rejudge_id}": INSTRUCTORS,
    "GET /api/v1/rejudges/{rejudge_id}/changes": INSTRUCTORS,
    "DELETE /api/v1/assignments/{slug}": (401, 403, 403, 204),
}
EXTENSION = as_json(due_at=in_days(7))
BODIES = {"POST": assignment_body(), "PATCH": {"title": "New"}, "PUT": EXTENSION}
FILES = [
    f"GET /api/v1{path}/gradebook?format={format}"
    for path in ("", "/assignments/{slug}")
    for format in ("csv", "xlsx")
]


@pytest.fixture
def things(own_server, callers):
    """The assignment has the problem's slug, and is for the first student only."""
    admin, username = own_server.admin, callers[1].username
    change(own_server, f"/users/{username}", section="A")
    path = assign(own_server, slug=SLUG, sections=["A"])
    admin.put(f"{path}/extensions/{username}", json=EXTENSION)
    rejudge = admin.post(f"/problems/{SLUG}/rejudge").json()
    yield {"slug": SLUG, "username": username, "rejudge_id": rejudge["id"]}
    admin.delete(path)


@pytest.mark.parametrize("route", [*ACCESS, *FILES])
def test_who_may_use_a_route(own_server, callers, things, route):
    statuses, body = ACCESS.get(route, INSTRUCTORS), BODIES.get(route.split()[0])
    assert_access(own_server, callers, route.format(**things), statuses, json=body)
