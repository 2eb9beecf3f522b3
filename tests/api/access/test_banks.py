"""The routes of bank imports, tried by every kind of caller."""

import pytest

from tests.support.access import assert_statuses, staff_elsewhere
from tests.support.banks import fps, item

ACCESS = {
    "POST /api/v1/problems/import-many": (401, 403, 403, 202),
    "GET /api/v1/problem-imports": (401, 403, 403, 200),
    "GET /api/v1/problem-imports/{import_id}": (401, 403, 403, 200),
    "POST /api/v1/problem-imports/{import_id}/start": (401, 403, 403, 409),
    "POST /api/v1/problem-imports/{import_id}/stop": (401, 403, 403, 200),
    "POST /api/v1/problem-imports/{import_id}/undo": (401, 403, 403, 409),
}
pytestmark = pytest.mark.in_process


@pytest.mark.parametrize("route", ACCESS)
def test_who_may_use_a_route(own_server, callers, route):
    upload = {"content": fps(item()), "params": {"wait": False}}
    made = own_server.admin.post("/problems/import-many", **upload).json()
    path, request = route.format(import_id=made["id"]), upload if "many" in route else {}
    assert_statuses(own_server, callers, path, ACCESS[route], **request)
    of_an_instructor = 404 if "{" in route else ACCESS[route][3]
    assert_statuses(
        own_server, staff_elsewhere(own_server), path, (403, of_an_instructor), **request
    )


def test_an_instructor_lists_only_their_own(own_server):
    own_server.admin.post("/problems/import-many", content=fps(item()), params={"wait": False})
    instructor = staff_elsewhere(own_server)[1]
    assert {each["user"] for each in instructor.get("/problem-imports").json()["items"]} <= {
        instructor.username
    }
