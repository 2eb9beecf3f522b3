"""The pages for running a course, tried by every kind of reader."""

import pytest

from tests.support.course import as_json, in_days
from tests.web.support import LOGIN, assert_page_access, assign

pytestmark = pytest.mark.in_process

SHOWN, REFUSED, DONE = ((LOGIN, 403, 403, status) for status in (200, 422, 303))
ACCESS = {
    "GET /teach": SHOWN,
    "GET /teach/status": SHOWN,
    "GET /teach/submissions": SHOWN,
    "GET /teach/people": SHOWN,
    "GET /teach/people/_import": SHOWN,
    "POST /teach/people/_import": REFUSED,
    "GET /teach/people/_new": SHOWN,
    "POST /teach/people/_new": REFUSED,
    "GET /teach/people/{username}": SHOWN,
    "POST /teach/people/{username}": DONE,
    "POST /teach/people/{username}/active": REFUSED,
    "POST /teach/people/{username}/tokens": SHOWN,
    "POST /teach/people/{username}/tokens/{token_id}/revoke": DONE,
    "POST /teach/people/{username}/password": SHOWN,
    "GET /teach/assignments": SHOWN,
    "GET /teach/assignments/_new": SHOWN,
    "POST /teach/assignments/_new": REFUSED,
    "GET /teach/assignments/_gradebook": SHOWN,
    "GET /teach/assignments/_gradebook/download": SHOWN,
    "GET /teach/assignments/{slug}": SHOWN,
    "GET /teach/assignments/{slug}/download": SHOWN,
    "GET /teach/assignments/{slug}/settings": SHOWN,
    "POST /teach/assignments/{slug}/settings": REFUSED,
    "GET /teach/assignments/{slug}/extensions": SHOWN,
    "POST /teach/assignments/{slug}/extensions": REFUSED,
    "POST /teach/assignments/{slug}/extensions/{username}/withdraw": DONE,
    "POST /teach/assignments/{slug}/delete": DONE,
}


@pytest.fixture
def things(site, readers):
    """The first student's own account and assignment, which give them no way in here."""
    owner = readers[1]
    slug, name = assign(site, owner, slug="access-to-the-course")["slug"], owner.username
    site.admin.put(f"/assignments/{slug}/extensions/{name}", json=as_json(due_at=in_days(3)))
    token_id = site.admin.post(f"/users/{name}/tokens").json()["id"]
    yield {"slug": slug, "username": name, "token_id": token_id}
    site.admin.delete(f"/assignments/{slug}")


@pytest.mark.parametrize("route", ACCESS)
def test_who_may_use_a_page(site, readers, things, route):
    # A reset would log the shared reader out.
    username = site.new_user().username if route.endswith("password") else things["username"]
    assert_page_access(readers, route.format(**things | {"username": username}), ACCESS[route])
