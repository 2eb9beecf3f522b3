"""What an LMS opens in a frame, on another site."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.support.launches import arrive, assign_in, link_of, registered
from tests.support.lti_platform import INSTRUCTOR, Platform
from tests.web.browsing import button


@pytest.fixture
def page(browse, anonymous):
    tab = browse(anonymous)
    # The platform has no icon, which Chromium would log as an error.
    tab.context.route("**/favicon.ico", lambda route: route.fulfill())
    return tab


def test_a_deep_link_is_chosen_in_a_window_and_answered_in_the_frame(site, page):
    with registered(site) as lms:
        arrive(lms, lms.enrol("grace", INSTRUCTOR))
        course = link_of(lms)["course"]
        slug = assign_in(site, course, title="Mazes")
        page.goto(f"{lms.url}/links/{lms.add_link(chooses=True).id}?user=grace")
        frame = page.frame_locator("iframe")

        with page.context.expect_page() as opened:
            frame.get_by_role("link", name="Open in a new window").click()
        opened.value.get_by_label("Mazes").check()
        with opened.value.expect_event("close"):
            button(opened.value, "Add to the LMS").click()

        expect(frame.get_by_text("Links added: 1")).to_be_visible()
        assert [item["custom"] for item in lms.content_items] == [{"assignment": slug}]
    site.admin.delete(f"/courses/{course}/assignments/{slug}").raise_for_status()
    site.admin.delete(lms.path).raise_for_status()


def test_a_dynamic_registration_tells_the_lms_to_close_its_dialog(site, page):
    with Platform(site) as lms:
        address = site.admin.post("/lti/invitations").json()["url"]
        listening = "<script>onmessage = (event) => document.title = event.data.subject</script>"
        source = f"{address}&{urlencode(lms.registration_query)}"
        lms.refuse("course", 200, f'{listening}<iframe height="600" src="{source}"></iframe>')
        page.goto(lms.course_url("admin"))

        button(page.frame_locator("iframe"), "Back to the LMS").click()

        expect(page).to_have_title("org.imsglobal.lti.close")
    made = site.admin.get("/lti/platforms").json()["items"][-1]
    assert site.admin.delete(f"/lti/platforms/{made['id']}").status_code == 204
