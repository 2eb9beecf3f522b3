"""Answers that are typed or sent as files, and maps on a phone."""

import pytest
from playwright.sync_api import expect

from tests.support.api import right_answers
from tests.support.programs import SLUG
from tests.web.browsing import PHONE, assert_fits_phone, button, text_file

pytestmark = pytest.mark.slow

ANSWERS = f"/problems/{SLUG}/answers"
# What is left of the window above a phone's keyboard.
ABOVE_KEYBOARD = PHONE | {"height": 400}


def test_an_answer_that_came_as_a_file_goes_with_the_next_submission(site, student, browse):
    (first, filed), *others = right_answers(site).items()
    page = browse(student)
    page.goto(ANSWERS)
    page.fill(f"#answer-{first}", "a guess")
    page.set_input_files(f"#file-{first}", text_file("empty.txt", "\n"))
    button(page, "Submit the answers").click()
    expect(page.get_by_role("alert")).to_have_text('The file "empty.txt" holds no answer.')
    expect(page.locator(f"#answer-{first}")).to_have_value("a guess")
    page.set_input_files(f"#file-{first}", text_file("first.txt", filed))
    button(page, "Submit the answers").click()
    expect(page.locator("#verdict")).to_contain_text("Wrong answer")

    page.goto(ANSWERS)
    expect(page.locator(".drafts code")).to_have_text(["a guess"])
    for case_id, text in others:
        page.fill(f"#answer-{case_id}", text)
    page.reload()
    button(page, "Submit the answers").click()

    expect(page.locator("#verdict")).to_contain_text("Accepted")


def test_a_wrong_count_is_named_before_and_after_sending(site, student, browse):
    case_id, right = next(iter(right_answers(site).items()))
    maps = len(right.splitlines())
    page = browse(student)
    page.goto(ANSWERS)
    count = page.locator("[data-maps]").first

    page.fill(f"#answer-{case_id}", right)
    expect(count).to_be_hidden()
    page.fill(f"#answer-{case_id}", right + "7\n")
    expect(count).to_contain_text(f"Lines: {maps + 1}. Maps: {maps}.")
    button(page, "Submit the answers").click()

    verdict = page.locator(".verdict-card")
    expect(verdict).to_contain_text(f"The case has {maps}, and you gave {maps + 1}.")


def test_a_phone_shows_legends_the_file_field_and_the_map_being_answered(student, browse):
    page = browse(student, viewport=ABOVE_KEYBOARD, has_touch=True, is_mobile=True)
    page.goto(f"/problems/{SLUG}")
    entry = page.locator(".sample .legend li", has_text="brick").first
    assert entry.evaluate("entry => parseFloat(getComputedStyle(entry).fontSize)") >= 12
    expect(page.locator(".map .legend")).to_have_count(0)
    field = page.locator("#file")
    needed = field.evaluate("""field => {
        const free = document.body.insertAdjacentElement("afterend", field.cloneNode());
        free.id = "";
        free.style.fontSize = "0.875rem";
        return free.offsetWidth;
    }""")
    assert field.bounding_box()["width"] >= needed

    page.goto(ANSWERS)
    case = page.locator(".open-case").last
    case.locator("textarea").tap()
    page.keyboard.type("1\n\n2\n3\n4")

    expect(case.locator("[aria-current]")).to_have_text("4")
    expect(case.locator("img")).to_be_in_viewport(ratio=0.99)
    expect(case.locator("textarea")).to_be_in_viewport(ratio=0.99)
    expect(case.locator(".legend")).to_contain_text("brick")
    assert 'class="legend"' not in student.get(case.locator("img").get_attribute("src")).text
    assert_fits_phone(page)
