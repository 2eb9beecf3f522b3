"""Confirming, undoing and choosing files, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.support import packages
from tests.web.teach_problems.support import PROBLEMS, cases_of

pytestmark = pytest.mark.slow


def test_a_group_is_emptied_after_a_warning_and_filled_again(workshop, author, browse):
    packages.imported(workshop.admin, "grouped", packages.scoring())
    page = browse(author)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{PROBLEMS}/grouped/cases")
    page.get_by_role("link", name="secret/b/1").click()

    page.get_by_role("button", name="Retire").click()
    expect(page.get_by_role("alert")).to_contain_text("scores 30, not 100")
    assert "secret/b/1" in cases_of(workshop, "grouped")
    page.get_by_role("button", name="Make the change anyway").click()
    page.get_by_role("link", name="Retired cases").click()
    page.get_by_role("button", name="Restore").click()
    expect(page.get_by_role("link", name="secret/b/1")).to_be_visible()

    page.get_by_role("link", name="Upload or type").click()
    page.get_by_label("Or type an input").fill("30 1")
    page.get_by_label("Expected").fill("32")
    page.get_by_label("Test group").select_option("secret/b")
    many = [{"name": f"{n}.in", "mimeType": "text/plain", "buffer": b"1"} for n in range(1001)]
    field = page.get_by_label("Tests: one zip")
    field.set_input_files(many)
    assert "in one zip" in field.evaluate("field => field.validationMessage")
    field.set_input_files([])
    page.get_by_role("button", name="Add cases").click()
    expect(page.locator("#warnings")).to_contain_text("the answer of secret/b/typed")
