"""Registering platforms by the API, the form and dynamically, and the judge's own keys."""

from urllib.parse import urlencode

import jwt
import pytest

from tests.support.api import all_items, refusal
from tests.support.launches import arrive, code_on, refusal_of, registered
from tests.support.lti_platform import INSTRUCTOR, TOOL_CONFIGURATION, Platform
from tests.web.support import MARKUP, Document, Reader, assert_stays_text, new_reader

pytestmark = pytest.mark.in_process


@pytest.fixture
def lms(server):
    with Platform(server) as platform:
        yield platform
    for each in all_items(server.admin, "/lti/platforms"):
        server.admin.delete(f"/lti/platforms/{each['id']}").raise_for_status()


def invited(server):
    return server.admin.post("/lti/invitations").json()["url"]


def follow(lms, address):
    return Reader(lms.tool).get(f"{address}&{urlencode(lms.registration_query)}")


def configuration(lms, **changes):
    """Makes the platform describe itself otherwise."""
    lms.mend()
    lms.refuse("configuration", 200, lms._configuration(None).body | changes)


def test_a_faulty_registration_names_its_field(server, lms):
    faults = [
        {"auth_url": "http://lms.invalid/auth"},
        {"token_url": "https://user@lms.invalid/"},
        {"jwks_url": "file:///keys"},
        {"service_origins": ["lms.invalid"]},
        {"client_id": " "},
        {"match_claim": "name"},
    ]
    for fault in faults:
        response = server.admin.post("/lti/platforms", json=lms.registration | fault)
        refusal(response, 422)
        assert next(iter(fault)) in response.json()["detail"]

    assert server.admin.post("/lti/platforms", json=lms.registration).status_code == 201
    assert server.admin.post("/lti/platforms", json=lms.registration).status_code == 409


def test_the_form_registers_and_refuses_an_older_tab(server, lms):
    admin = new_reader(server, "instructor")
    form = lms.registration | {"name": MARKUP, "deployment_ids": "\n a \n\ndeployment-1\na"}
    form |= dict.fromkeys(("enabled", "create_accounts", "create_courses"), "on")

    refused = admin.send_form("/teach/platforms/new", form | {"jwks_url": "nowhere"})
    assert Document(refused).value_of("issuer") == lms.issuer
    assert_stays_text(admin.send_form("/teach/platforms/new", form, follow_redirects=True))
    [made] = all_items(server.admin, "/lti/platforms")
    assert made["deployment_ids"] == ["a", "deployment-1"]
    arrive(lms, lms.enrol("ada"))

    page, edit = f"/teach/platforms/{made['id']}", form | {"version": made["version"]}
    assert_stays_text(admin.get(page))
    assert admin.send_form(page, edit | {"deployment_ids": "a"}).status_code == 303
    assert admin.send_form(page, edit).status_code == 409
    assert refusal_of(lms, "ada") == "lti-deployment"


def test_a_dynamic_registration_works_once(server, lms):
    replaced, address = invited(server), invited(server)

    assert code_on(follow(lms, replaced)) == "lti-invitation"
    assert not lms.requests
    assert code_on(Reader(server).get(address)) == "lti-parameter"
    assert follow(lms, address).status_code == 200
    assert code_on(follow(lms, address)) == "lti-invitation"

    [tool] = lms.registered_tools
    assert tool["redirect_uris"] == [f"{server.url}/lti/launch"]
    assert lms.requests["configuration"][0].headers["Authorization"].endswith("one-registration")
    assert all_items(server.admin, "/audit", action="lti.platform_added")[0]["actor"] == "admin"
    arrive(lms, lms.enrol("ada"))


def test_a_failed_registration_stores_nothing_and_can_be_tried_again(server, lms):
    address = invited(server)

    for issuer in ("https://canvas.invalid", lms.url + "0"):
        configuration(lms, issuer=issuer)
        assert code_on(follow(lms, address)) == "lti-issuer"
    configuration(lms, jwks_uri=None)
    assert code_on(follow(lms, address)) == "lti-registration"
    assert not lms.requests["register"]
    lms.mend()
    lms.fail("register", times=1)
    assert code_on(follow(lms, address)) == "call-refused"
    lms.refuse("register", 200, {}, times=1)
    assert code_on(follow(lms, address)) == "lti-registration"

    assert all_items(server.admin, "/lti/platforms") == []
    assert follow(lms, address).status_code == 200


def test_canvas_is_asked_for_its_places_and_may_name_no_deployment(server, lms):
    product = "https://purl.imsglobal.org/spec/lti-platform-configuration"
    configuration(lms, **{product: {"product_family_code": "canvas"}})
    lms.refuse("register", 200, {"client_id": lms.client_id})

    assert "no deployment yet" in follow(lms, invited(server)).text

    [message] = lms.requests["register"][0].json[TOOL_CONFIGURATION]["messages"]
    assert "assignment_selection" in message["placements"]
    assert refusal_of(lms, lms.enrol("ada")) == "lti-deployment"


def test_an_address_ends_with_its_makers_rights(server, lms):
    maker = server.new_user("instructor")
    address = maker.post("/lti/invitations").json()["url"]

    server.admin.patch(f"/users/{maker.username}", json={"active": False}).raise_for_status()

    assert code_on(follow(lms, address)) == "lti-invitation"


def test_a_replaced_key_stays_published_until_it_is_withdrawn(server):
    def published():
        keys = Reader(server).get("/lti/jwks").json()["keys"]
        assert not any("d" in key for key in keys)
        return [key["kid"] for key in keys]

    with registered(server) as lms:
        teacher = arrive(lms, lms.enrol("grace", INSTRUCTOR), lms.add_link(chooses=True))
        before = teacher.send_form(teacher.landing, {"assignment": ""})
        [old] = published()
        new = server.admin.post("/lti/keys").json()["kid"]
        after = teacher.send_form(teacher.landing, {"assignment": ""})

        assert published() == [new, old]
        assert jwt.get_unverified_header(Document(after).value_of("JWT"))["kid"] == new
        assert lms.take_deep_links(before.text) and lms.take_deep_links(after.text)
    assert server.admin.delete(f"/lti/keys/{new}").status_code == 409
    assert server.admin.delete(f"/lti/keys/{old}").status_code == 204
    assert published() == [new]
