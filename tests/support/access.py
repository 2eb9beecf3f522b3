"""Tries a route as anonymous, the student who owns the thing, another student, an instructor."""

from tests.support.api import refusal


def assert_access(server, callers, route, statuses, **request):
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
