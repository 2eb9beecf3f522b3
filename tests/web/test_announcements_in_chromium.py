"""A question and its answers, between pages that are never reloaded."""

import pytest
from playwright.sync_api import expect

from tests.support.packages import imported, modern
from tests.web.browsing import assert_fits_phone, assert_source, button, write_program
from tests.web.support import MARKUP, assign

pytestmark = pytest.mark.slow


def test_news_reaches_open_pages_once_and_disturbs_no_typing(site, student, instructor, browse):
    problem = imported(site.admin, f"asked-{student.username}", modern())["slug"]
    path = f"/assignments/{assign(site, student, problems=[problem])['slug']}"
    staff, page = browse(instructor), browse(student)
    page.goto(f"/problems/{problem}")
    staff.goto("/teach")
    page.get_by_role("link", name="Ask a question").click()
    page.get_by_label("Your question").fill(f"My idea is a heap. {MARKUP}")
    button(page, "Send the question").click()
    expect(page.locator("#board")).to_contain_text("Unanswered")
    page.goto(f"/problems/{problem}")
    write_program(page, "python", "# half")

    staff.get_by_role("link", name="Questions about Week 3 that wait for an answer: 1").click()
    staff.get_by_label("Your answer").fill("Up to")
    student.api.post(f"{path}/questions", json={"text": "Another"}).raise_for_status()
    expect(staff.get_by_text("Another").first).to_be_visible()
    staff.keyboard.type(f" 100 {MARKUP}")
    card = staff.locator("#asked section").first
    card.locator("summary").click()
    card.get_by_label("The question as everybody reads it").fill("How large is n?")
    button(card, "Answer everybody").click()

    news = page.locator("#news")
    expect(news).to_contain_text(f"Up to 100 {MARKUP}")
    expect(news).not_to_contain_text("heap")
    expect(page.locator("#problem-notices")).to_contain_text("How large is n?")
    page.keyboard.type(" and")
    button(page, "Got it").click()
    page.keyboard.type(" more")
    assert_source(page, "# half and more")
    expect(news).to_be_empty()
    assert page.locator("#injected").count() == staff.locator("#injected").count() == 0

    staff.get_by_label("Your answer").fill("Only for you")
    button(staff, "Answer this student").click()
    expect(staff.get_by_text("No question is waiting.")).to_be_visible()
    page.goto(path)
    expect(news).to_contain_text("Only for you")
    expect(news).not_to_contain_text("Up to 100")
    staff.get_by_text("Correct or withdraw it").click()
    staff.get_by_label("Corrected text").fill("Up to 1000")
    button(staff, "Send the correction").click()
    for part in (news, page.locator("#board")):
        expect(part).to_contain_text("Up to 1000")
    assert_fits_phone(page)
    assert_fits_phone(staff)
