"""Choosing an assignment's problems from a long list."""

import pytest
from playwright.sync_api import expect

from tests.support.packages import imported, modern
from tests.web.browsing import assert_fits_phone, button

pytestmark = pytest.mark.slow


def test_the_list_narrows_and_keeps_what_is_ticked(site, instructor, browse):
    slugs = [f"pick-{number}" for number in range(10)]
    for slug in slugs:
        imported(site.admin, slug, modern({"submissions/accepted/sum.py": None}))
    site.admin.patch("/problems/pick-7", json={"title": "七巧板", "statement_language": "zh"})
    page = browse(instructor)
    page.goto("/teach/assignments/_new")
    shown = page.locator("input[name=problems]:visible")
    for words, count in (("七巧", 1), ("PICK-3", 2)):
        page.fill("#problem-search", words)
        page.press("#problem-search", "Enter")
        expect(shown).to_have_count(count)
        shown.first.check()
    assert_fits_phone(page)
    page.fill("#title", "Picked")
    page.fill("#slug", "picked")
    button(page, "Create the assignment").click()
    page.wait_for_url("**/picked")
    assert site.admin.get("/assignments/picked").json()["problems"] == ["pick-3", "pick-7"]
    for path in ("/assignments/picked", *(f"/problems/{slug}" for slug in slugs)):
        site.admin.delete(path).raise_for_status()
