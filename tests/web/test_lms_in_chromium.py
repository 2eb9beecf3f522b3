"""From a link in an LMS on another site, through a submission, to the grade arriving there."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.course import assignment_body
from tests.support.lti_platform import INSTRUCTOR, LEARNER, Platform
from tests.support.programs import ACCEPTED, SLUG
from tests.support.server import Server, wait_until
from tests.support.term import ok
from tests.web.browsing import assert_fits_phone, button, write_program
from tests.web.support import CHROMIUM

pytestmark = pytest.mark.slow

KEEPS_COOKIES = """() => {
    document.cookie = "probe=1; SameSite=None; Secure";
    return document.cookie.includes("probe");
}"""


@pytest.fixture
def browser(chromium, tmp_path):
    """With Chromium's own setting "Block third-party cookies"."""
    preferences = tmp_path / "profile/Default/Preferences"
    preferences.parent.mkdir(parents=True)
    preferences.write_text(json.dumps({"profile": {"cookie_controls_mode": 1}}))
    with chromium.browser_type.launch_persistent_context(
        tmp_path / "profile", executable_path=CHROMIUM, locale="en-GB"
    ) as context:
        context.set_default_timeout(60_000)
        yield context


@pytest.fixture
def judge(tmp_path):
    with Server(tmp_path / "judge", languages="c", workers=1) as server:
        yield server


def follow(browser, lms, user_id, title):
    """Clicks a link on the LMS's course page. Returns that tab, and the judge's window."""
    browser.clear_cookies()
    tab = browser.new_page()
    tab.goto(lms.course_url(user_id))
    tab.get_by_role("link", name=title, exact=True).click()
    opener = tab.frame_locator("iframe").get_by_role("link", name="Open in a new window")
    expect(opener).to_be_visible()
    assert not tab.frame(name="tool").evaluate(KEEPS_COOKIES)
    with browser.expect_page() as opened:
        opener.click()
    return tab, opened.value


def test_a_grade_arrives_in_the_lms(browser, judge):
    with Platform(judge) as lms:
        ok(judge.admin.post("/lti/platforms", json=lms.registration))
        teacher = lms.enrol("t-1", INSTRUCTOR, name="Teacher")
        student = lms.enrol("s-1", LEARNER, name="Student One")
        lms.add_link("Add a link", chooses=True)

        dialog, window = follow(browser, lms, teacher, "Add a link")
        expect(window.get_by_role("heading", name="Add a link to the LMS")).to_be_visible()
        [course] = {each["slug"] for each in ok(judge.admin.get("/courses"))["items"]} - {"main"}
        work = assignment_body(slug="paths", title="Shortest paths", points={SLUG: 20})
        ok(judge.admin.post(f"/courses/{course}/assignments", json=work))
        window.reload()
        window.get_by_label("Shortest paths").check()
        button(window, "Add to the LMS").click()
        expect(dialog.frame_locator("iframe").get_by_text("Links added: 1")).to_be_visible()
        [column] = lms.line_items

        tab, window = follow(browser, lms, student, "Shortest paths")
        window.get_by_role("link", name="Battle City").click()
        write_program(window, **ACCEPTED)
        button(window, "Submit").click()
        expect(window.locator("#verdict")).to_contain_text("Accepted")
        wait_until(lambda: lms.grade(column, student), "the grade")
        tab.goto(lms.course_url(student))
        expect(tab.locator("#grades")).to_have_text("Shortest paths: 20 of 20")

        # A wrong score hangs on its way. A rejudge mends it meanwhile, and then the judge crashes.
        lms.hang("scores", times=1)
        judge.sql("UPDATE submissions SET score = 50")
        ok(judge.admin.post(f"/courses/{course}/assignments/paths/lms-grades/resend"))
        wait_until(lambda: len(lms.requests["scores"]) == 2, "the request that hangs")
        ok(judge.admin.post(f"/problems/{SLUG}/rejudge"), 202)
        wait_until(lambda: ok(judge.admin.get("/submissions"))["items"][0]["score"] == 100)
        judge.kill()
        judge.start()
        wait_until(lambda: len(lms.scores[column, student]) == 2, "the grade after the restart")
        lms.mend()

        _, window = follow(browser, lms, teacher, "Shortest paths")
        expect(window.get_by_role("heading", name="Shortest paths")).to_be_visible()
        window.goto(f"{judge.url}/courses/{course}/teach/assignments/paths")
        window.get_by_role("link", name="Grades in the LMS").click()
        expect(window.get_by_role("row", name="Student One")).to_contain_text("Delivered")
        assert_fits_phone(window)
        assert lms.grade(column, student) == (20, 20)
