"""A bank's way from the upload through the preview to its undoing."""

import pytest
from playwright.sync_api import expect

from tests.support.banks import fps, item, tag
from tests.web.browsing import assert_fits_phone, button, text_file
from tests.web.support import MARKUP
from tests.web.teach_problems.support import PROBLEMS

pytestmark = pytest.mark.slow


def test_problems_are_chosen_from_a_preview(author, browse):
    bank = fps(item("Bank one"), item("Bank two"), item(MARKUP, tag("spj", "x", language="Text")))
    page = browse(author)
    page.goto(PROBLEMS)
    page.get_by_role("link", name="Import a bank").click()
    page.get_by_label("Problem bank").set_input_files(text_file("bank.xml", bank))
    button(page, "Show a preview").click()
    expect(page.locator("#usable")).to_have_text("2")
    expect(page.get_by_text("It asks for written answers")).to_be_visible()
    assert page.locator("#injected").count() == 0
    assert_fits_phone(page)

    button(page, "Choose none").click()
    button(page, "Import the chosen problems").click()
    expect(page.get_by_role("alert")).to_contain_text("Choose a problem")
    page.get_by_label("Bank one").uncheck()
    page.get_by_label("Bank two").check()
    button(page, "Import the chosen problems").click()
    expect(page.get_by_role("link", name="Bank two")).to_be_visible()
    assert [author.api.get(f"/problems/bank-{n}").status_code for n in ("one", "two")] == [404, 200]

    page.on("dialog", lambda dialog: dialog.accept())
    button(page, "Undo this import").click()
    expect(page.get_by_text("Deleted")).to_be_visible()
    assert author.api.get("/problems/bank-two").status_code == 404


def test_a_bank_that_is_sent_as_one_package_leads_to_its_preview(author):
    sent = {"file": ("题库.xml", fps(item("A"), item("B")))}
    response = author.send_form(f"{PROBLEMS}/import", files=sent)
    assert response.status_code == 303
    assert response.headers["location"].startswith(f"{PROBLEMS}/import/banks/")
