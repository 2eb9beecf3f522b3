"""The routes of announcements and questions, tried in every role."""

import pytest

from tests.support.access import assert_statuses
from tests.support.term import ok

pytestmark = pytest.mark.in_process
# For: the student who asked, one without the assignment, an assistant of another section, an
# assistant, and the course's instructor.
ROWS = {
    "GET /announcements": (200, 404, 200, 200, 200),
    "POST /announcements": (403, 403, 403, 201, 201),
    "PATCH /announcements/{announcement_id}": (403, 403, 403, 403, 200),
    "DELETE /announcements/{announcement_id}": (403, 403, 403, 403, 204),
    "GET /questions": (200, 404, 200, 200, 200),
    "POST /questions": (201, 404, 403, 403, 403),
    "PUT /questions/{question_id}/answer": (403, 403, 404, 200, 200),
}
ACCESS = {
    route.replace(" ", f" /api/v1{course}/assignments/{{slug}}"): row
    for route, row in ROWS.items()
    for course in ("", "/courses/{course}")
}
TEXT = {"text": "T"}


@pytest.mark.parametrize("route", ACCESS)
def test_who_may_use_a_route(term, route):
    term = term if "{course}" in route else term.another("main")
    owner, path = term.member("A"), term.assign(term.problem(), sections=["A"])
    callers = [term.server.client(), owner, term.member("B"), term.member("B", role="assistant")]
    callers += [term.member(role=role) for role in ("assistant", "instructor")]
    address = route.format(
        course=term.slug,
        slug=path.rpartition("/")[2],
        announcement_id=ok(term.admin.post(f"{path}/announcements", json=TEXT))["id"],
        question_id=ok(owner.post(f"{path}/questions", json=TEXT))["id"],
    )
    assert_statuses(term.server, callers, address, (401, *ACCESS[route]), json=TEXT)
