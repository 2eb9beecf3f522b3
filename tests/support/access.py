"""Tries a route as anonymous, the student who owns the thing, another student, an instructor."""

from functools import cache

from tests.support.api import refusal

# tests/api/test_courses.py tries these as a course's instructor.
FOR_ANY_INSTRUCTOR = {"POST /api/v1/problems", "POST /api/v1/problems/import"}


def assert_access(server, callers, route, statuses, **request):
    """The staff of another course get what the other student gets."""
    outsiders = () if route.partition("?")[0] in FOR_ANY_INSTRUCTOR else staff_elsewhere(server)
    callers = (*callers[:3], *outsiders, *callers[3:])
    statuses = (*statuses[:3], *[statuses[2]] * len(outsiders), *statuses[3:])
    assert_statuses(server, callers, route, statuses, **request)


@cache
def staff_elsewhere(server):
    """An assistant and an instructor of a course that has nothing in it."""
    server.admin.post(
        "/courses", json={"slug": "elsewhere", "title": "Elsewhere"}
    ).raise_for_status()
    staff = []
    for role in ("assistant", "instructor"):
        made = server.admin.post(
            "/users", json={"username": f"{role}-elsewhere", "course": None}
        ).json()
        server.admin.put(
            f"/courses/elsewhere/members/{made['username']}", json={"role": role}
        ).raise_for_status()
        staff.append(server.client(made["token"], made["username"]))
    return staff


def assert_statuses(server, callers, route, statuses, **request):
    method, path = route.split()
    for caller, status in zip(callers, statuses, strict=True):
        response = caller.request(method, server.url + path, **request)
        assert response.status_code == status, (caller.username, response.text)
        assert response.headers["x-content-type-options"] == "nosniff"
        assert response.headers["cache-control"] in ("no-store", "no-cache")
        if status >= 400:
            refusal(response, status)
        if status == 401:
            assert response.headers["www-authenticate"] == "Bearer"
