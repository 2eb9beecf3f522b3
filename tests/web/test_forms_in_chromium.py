"""Any form after its session has ended, after a refusal, and when its page is left."""

import pytest
from playwright.sync_api import expect

from tests.support.programs import SLUG
from tests.web.browsing import button, end_session, log_in_again, text_box
from tests.web.support import submitted

pytestmark = pytest.mark.slow


def test_a_form_waits_for_a_new_login(student, browse):
    page = browse(student)
    page.goto("/account")
    page.get_by_label("Label").fill("my laptop")
    end_session(student)

    button(page, "Make a token").click()
    button(page, "Cancel").click()
    expect(page.get_by_role("alert")).to_have_text("You were logged out, so nothing was sent.")
    button(page, "Make a token").click()
    log_in_again(page, student.password)

    expect(page.get_by_role("cell", name="my laptop")).to_have_count(1)


def test_without_scripts_an_ended_session_gives_a_warning(student, browse):
    page = browse(student, java_script_enabled=False)
    page.goto("/account")
    end_session(student)

    button(page, "Make a token").click()

    expect(page.locator(".notice.warn")).to_contain_text("You were logged out")
    expect(page.locator(".notice.good")).to_have_count(0)


def test_the_language_can_be_switched_after_two_refusals(student, browse):
    page = browse(student)
    page.goto("/account")
    for _ in range(2):
        for name in ("old", "new", "repeated"):
            page.fill(f"#{name}", f"the {name} password")
        with page.expect_navigation():
            button(page, "Change password").click()

    button(page, "中文").click()

    expect(page.locator("html")).to_have_attribute("lang", "zh-Hans")
    assert page.url.endswith("/account")


def test_the_browser_asks_before_typed_text_is_left(student, browse):
    page = browse(student)
    page.goto("/account")
    page.get_by_label("Label").press_sequentially("half")
    questions = []
    page.on("dialog", lambda question: (questions.append(question.type), question.dismiss()))

    with page.expect_event("dialog"):
        button(page, "中文").click(no_wait_after=True)
    button(page, "Make a token").click()

    expect(page.get_by_role("cell", name="half")).to_be_visible()
    assert questions == ["beforeunload"]


def test_a_faulty_address_is_explained_in_plain_words(student, browse):
    page = browse(student)

    page.goto(f"/problems/{SLUG}?edit=abc")

    expect(page.locator("main")).to_contain_text('cannot use "abc" for "edit" in its address')


def test_a_failed_sample_has_its_first_difference_marked(student, browse):
    address = submitted(student, SLUG, {"language": "python", "source": "print(-7)"})
    page = browse(student)

    page.goto(address)

    sample, *others = student.api.get(address).json()["cases"]
    cases = page.locator(".cases details[open]")
    expect(text_box(cases, "Expected").locator("mark")).to_have_text(sample["expected"].strip())
    expect(text_box(cases, "Your output").locator("mark")).to_have_text("-7")
    assert sample["difference"]["output"] == {"start": 0, "end": 2}
    assert {each["difference"] for each in others if each["visibility"] != "sample"} == {None}
