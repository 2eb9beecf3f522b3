"""A contest from its form through its freeze to the reveal, in a real browser."""

from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.support.course import as_json, in_days
from tests.support.packages import DIFFERENCE, SUM, imported, modern
from tests.web.browsing import assert_fits_phone, button, write_program
from tests.web.support import assign

pytestmark = pytest.mark.slow


def row(page, person):
    return page.locator(f"tbody tr[data-user='{person.username}']")


def poll(*pages):
    """Spares the wait for their next request, as coming back to a tab does."""
    for page in pages:
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def test_a_contest_is_frozen_and_then_revealed_on_a_projector(site, student, instructor, browse):
    slug = imported(site.admin, f"task-{student.username}", modern())["slug"]
    made = assign(
        site, student, problems=[slug], title="Spring cup", **as_json(opens_at=in_days(0))
    )
    path, [section] = f"/assignments/{made['slug']}", made["sections"]
    rival, *others = (site.new_user() for _ in range(25))
    for each in (rival, *others):
        site.admin.patch(f"/users/{each.username}", json={"section": section}).raise_for_status()

    staff = browse(instructor)
    staff.on("dialog", lambda dialog: dialog.accept())
    staff.goto(f"/teach{path}/settings")
    staff.locator("summary", has_text="Contest").click()
    staff.get_by_label("Scoreboard", exact=True).select_option("icpc")
    button(staff, "Save").click()
    staff.get_by_role("link", name="Scoreboard").click()
    page = browse(student)
    page.goto(path)
    page.get_by_role("link", name="Scoreboard").click()
    assert rival.judged(slug, language="python", source=DIFFERENCE)["verdict"] == "WA"
    expect(row(page, rival)).to_contain_text("✗")

    # The freeze begins now.
    end = as_json(due_at=in_days(1 / 24))
    site.admin.patch(path, json=end | {"freeze_minutes": 60}).raise_for_status()
    assert rival.judged(slug, language="python", source=SUM)["verdict"] == "AC"
    editor = page.context.new_page()
    editor.goto(f"/problems/{slug}")
    write_program(editor, "python", SUM)
    button(editor, "Submit").click()
    expect(editor.locator("#verdict")).to_contain_text("Accepted")
    editor.close()
    poll(page)
    expect(page.locator("tfoot")).to_contain_text("✓")
    expect(page.get_by_text("The scoreboard is frozen.")).to_be_visible()
    expect(row(page, rival)).to_contain_text("?1 + 1")
    expect(row(staff, rival)).to_contain_text("★")
    assert_fits_phone(page)
    page.locator("#scoreboard-frame").evaluate("frame => frame.scrollTo(0, 200)")

    staff.clock.install()
    staff.get_by_role("link", name="Projector").click()
    expect(row(staff, rival)).to_contain_text("?")
    expect(staff.locator("tbody tr").nth(15)).not_to_be_in_viewport()
    staff.clock.fast_forward(6000)
    expect(staff.locator("tbody tr").nth(15)).to_be_in_viewport()
    staff.keyboard.press("ArrowRight")
    expect(staff.get_by_role("alert")).to_contain_text("still running")

    site.admin.patch(path, json=as_json(due_at=datetime.now(UTC))).raise_for_status()
    staff.keyboard.press("ArrowRight")
    expect(staff.get_by_text("Results still to be revealed: 1.")).to_be_visible()
    expect(staff.locator("td.next")).to_be_in_viewport()
    staff.keyboard.press("ArrowLeft")
    expect(staff.get_by_text("The scoreboard is frozen.")).to_be_visible()
    button(staff, "Reveal all").click()
    expect(staff.get_by_text("All results are revealed.")).to_be_visible()
    expect(row(staff, student)).to_be_in_viewport()
    assert staff.locator("#scoreboard-frame").evaluate("it => it.scrollWidth == it.clientWidth")
    poll(page)
    expect(row(page, rival)).to_contain_text("★")
    expect(page.locator("tbody tr").first).to_have_attribute("data-user", student.username)
    assert page.locator("#scoreboard-frame").evaluate("frame => frame.scrollTop") == 200
