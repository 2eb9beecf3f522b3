"""The pages of logging in and of one's own account, tried by every kind of reader."""

import pytest

from tests.web.support import LOGIN, Reader, assert_page_access, new_reader

pytestmark = pytest.mark.in_process

ACCESS = {
    "GET /static/{digest}/{name}": (200, 200, 200, 200),
    "GET /login": (200, 303, 303, 303),
    "GET /session": (200, 200, 200, 200),
    "POST /login": (422, 422, 422, 422),
    "POST /preferences": (303, 303, 303, 303),
    "GET /": (LOGIN, 200, 200, 200),
    "GET /account": (LOGIN, 200, 200, 200),
    "POST /account/password": (LOGIN, 422, 422, 422),
    "POST /account/tokens": (LOGIN, 200, 200, 200),
    "POST /account/tokens/{token_id}/revoke": (LOGIN, 303, 404, 404),
    "POST /logout": (LOGIN, LOGIN, LOGIN, LOGIN),
}


@pytest.fixture(scope="module")
def things(readers):
    owner = readers[1]
    token = owner.api.post(f"/users/{owner.username}/tokens").json()
    return {"digest": "old", "name": "site.js", "token_id": token["id"]}


@pytest.mark.parametrize("route", [route for route in ACCESS if route != "POST /logout"])
def test_who_may_use_a_page(readers, things, route):
    assert_page_access(readers, route.format(**things), ACCESS[route])


def test_anybody_may_log_out_but_not_by_a_forged_form(site):
    for reader in (Reader(site), new_reader(site), new_reader(site, "instructor")):
        assert reader.post("/logout").status_code == 403
        assert reader.send_form("/logout").headers["location"] == "/login"
        assert reader.get("/account").status_code == 303
        reader.close()
