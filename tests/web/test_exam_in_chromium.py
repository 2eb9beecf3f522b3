"""An exam from its form to its release, in a real browser."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support.packages import SMALL_SUMS, imported, modern
from tests.web.browsing import assert_fits_phone, button, editor, write_program
from tests.web.support import assign, submitted

pytestmark = pytest.mark.slow


def test_a_student_sits_an_exam_while_an_invigilator_watches(site, student, instructor, browse):
    slug = imported(site.admin, f"paper-{student.username}", modern())["slug"]
    exam = assign(site, student, problems=[slug], title="Midterm")["slug"]
    homework = browse(student)
    homework.goto(submitted(student, slug, {"language": "python", "source": "# old answer"}))
    page = homework.context.new_page()
    page.goto(f"/problems/{slug}")
    write_program(page, "python", "# crib sheet")

    staff = browse(instructor)
    staff.on("dialog", lambda dialog: dialog.accept())
    staff.goto(f"/teach/assignments/{exam}/settings")
    staff.locator("summary", has_text="Exam").click()
    staff.get_by_label("Minutes for each student").fill("45")
    staff.get_by_label("Attempts at each problem").fill("3")
    staff.get_by_label("Allowed networks").fill("127.0.0.0/8, ::1")
    for label in (
        "Keep the problems unseen",
        "Lock down",
        "One session",
        "Show only the samples",
        "Hide the paper",
    ):
        staff.get_by_label(label).check()
    button(staff, "Save").click()
    staff.get_by_role("link", name="Invigilate").click()
    expect(staff.locator("tbody")).to_contain_text("Not started")

    page.goto(f"/assignments/{exam}")
    expect(page.get_by_text("The problems appear when you start.")).to_be_visible()
    button(page, "Start").click()
    timer = page.get_by_role("timer")
    expect(timer).to_have_text(re.compile(r"0:44:5[0-8]"))
    expect(homework.get_by_text("# old answer")).to_have_count(0)
    page.get_by_role("link", name="Sums").click()
    expect(page.get_by_text("Attempts left: 3")).to_be_visible()
    expect(editor(page)).not_to_contain_text("crib")
    write_program(page, "python", SMALL_SUMS)
    button(page, "Submit").click()
    expect(page.locator("#verdict")).to_have_text("Result withheld")
    expect(page.get_by_text("It passes 1 of 1 samples.")).to_be_visible()
    sent = page.url
    assert_fits_phone(page)

    expect(staff.locator("tbody")).to_contain_text("WA")
    button(staff, "+5 min").click()
    expect(staff.get_by_role("timer")).to_have_text(re.compile(r"0:4[89]:\d\d"))
    site.admin.delete(f"/assignments/{exam}/extensions/{student.username}").raise_for_status()
    soon = (datetime.now(UTC) + timedelta(seconds=3)).isoformat()
    site.admin.patch(f"/assignments/{exam}", json={"due_at": soon}).raise_for_status()
    page.goto(f"/assignments/{exam}")
    expect(page.get_by_text(re.compile("Time is up|Your time is up"))).to_be_visible()
    assert student.get(sent).status_code == student.get(f"/problems/{slug}").status_code == 404

    staff.get_by_role("link", name="Gradebook").click()
    button(staff, "Release the results").click()
    expect(button(staff, "Hide the results again")).to_be_visible()
    page.goto(sent)
    expect(page.locator("#verdict")).to_contain_text("Wrong answer")
    page.goto(f"/problems/{slug}")
    expect(page.get_by_text("# crib sheet")).to_be_visible()
