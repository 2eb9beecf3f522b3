"""The pages of LTI, tried by every kind of reader."""

import pytest

from tests.support.launches import arrive, link_of, registered
from tests.web.support import LOGIN, assert_page_access

pytestmark = pytest.mark.in_process

# Only these may be framed, and posted to by another site. A login changes nothing for them.
ENTRY = {
    "GET /lti/login": 422,
    "POST /lti/login": 422,
    "POST /lti/launch": 403,
    "GET /lti/finish": 403,
    "GET /lti/register": 403,
}
GUARDED = {
    "GET /lti/jwks": (200, 200, 200, 200),
    "GET /lti/courses/{link_id}": (LOGIN, 404, 404, 200),
    "POST /lti/courses/{link_id}": (LOGIN, 404, 404, 303),
    "GET /lti/choose/{key}": (LOGIN, 404, 404, 404),
    "POST /lti/choose/{key}": (LOGIN, 404, 404, 404),
    "GET /teach/platforms": (LOGIN, 403, 403, 200),
    "POST /teach/platforms/invite": (LOGIN, 403, 403, 200),
    "POST /teach/platforms/keys": (LOGIN, 403, 403, 303),
    "POST /teach/platforms/keys/withdraw": (LOGIN, 403, 403, 404),
    "GET /teach/platforms/new": (LOGIN, 403, 403, 200),
    "POST /teach/platforms/new": (LOGIN, 403, 403, 422),
    "GET /teach/platforms/{platform_id}": (LOGIN, 403, 403, 200),
    "POST /teach/platforms/{platform_id}": (LOGIN, 403, 403, 422),
    "POST /teach/platforms/{platform_id}/delete": (LOGIN, 403, 403, 303),
}
ACCESS = ENTRY | GUARDED


@pytest.mark.parametrize("route", GUARDED)
def test_who_may_use_a_page(site, readers, route):
    with registered(site) as lms:
        teacher = arrive(lms, lms.enrol("grace", "Instructor"), lms.add_link(chooses=True))
    things = {"link_id": link_of(lms)["id"], "key": teacher.landing.rpartition("/")[2]}
    filled = route.format(**things, platform_id=lms.id)
    method, path = filled.split()

    if path.startswith("/teach"):
        refused = teacher.get(path) if method == "GET" else teacher.send_form(path)
        assert refused.status_code == 403
    assert_page_access(readers, filled, GUARDED[route], {"course": "main"})


@pytest.mark.parametrize("route", ENTRY)
def test_an_entry_page_may_be_framed_and_tells_nothing_of_its_reader(readers, route):
    answers = [reader.request(*route.split()) for reader in readers]

    assert {(each.status_code, each.text) for each in answers} == {(ENTRY[route], answers[0].text)}
    assert "frame-ancestors *" in answers[0].headers["content-security-policy"]
    assert "<form" not in answers[0].text
