"""Steps that the tests of LTI launches share."""

import itertools
from contextlib import contextmanager

from tests.support.api import all_items
from tests.support.course import assignment_body
from tests.support.lti_platform import Platform
from tests.web.support import Document, Reader

_numbers = itertools.count(1)


@contextmanager
def registered(server, **settings):
    """A platform whose `path` is its registration's in the API."""
    with Platform(server) as lms:
        # A port may come round again, and the issuer names the people.
        lms.issuer += f"/{next(_numbers)}"
        response = server.admin.post("/lti/platforms", json=lms.registration | settings)
        assert response.status_code == 201, response.text
        lms.id = response.json()["id"]
        lms.path = f"/lti/platforms/{lms.id}"
        yield lms


def arrive(lms, user_id, link=None, changes=None, browser=None):
    """A browser after a launch, with its `username` and the address `landing`."""
    browser = browser or Reader(lms.tool)
    response = lms.launch(browser, user_id, link or lms.add_link(), changes)
    assert response.status_code == 303, Document(response).text
    browser.landing = response.headers["location"]
    browser.username = browser.get("/session").json()["user"]
    assert browser.username
    return browser


def refusal_of(lms, user_id, link=None, changes=None, key=None):
    """The code on the page that refuses a launch."""
    browser = Reader(lms.tool)
    code = code_on(lms.launch(browser, user_id, link or lms.add_link(), changes, key))
    assert browser.get("/session").json()["user"] is None
    return code


def code_on(response):
    assert response.status_code >= 400, response.headers
    assert "frame-ancestors *" in response.headers["content-security-policy"]
    return Document(response).text.split()[-1]


def link_of(lms, context_id="algorithms"):
    listed = all_items(lms.tool.admin, "/lti/courses", platform_id=lms.id)
    return next(each for each in listed if each["context_id"] == context_id)


def roles_in(server, course):
    listed = all_items(server.admin, f"/courses/{course}/members")
    return {each["username"]: each["role"] for each in listed}


def api_of(server, username):
    token = server.admin.post(f"/users/{username}/tokens").json()["token"]
    return server.client(token, username)


def new_course(server, **roles):
    """Returns its slug. Each keyword is a role, with the user name that gets it."""
    slug = f"own-{next(_numbers)}"
    server.admin.post("/courses", json={"slug": slug, "title": "Own"}).raise_for_status()
    for role, name in roles.items():
        server.admin.put(f"/courses/{slug}/members/{name}", json={"role": role}).raise_for_status()
    return slug


def assign_in(server, course, **fields):
    """Returns the assignment's slug."""
    body = assignment_body(**fields)
    server.admin.post(f"/courses/{course}/assignments", json=body).raise_for_status()
    return body["slug"]
