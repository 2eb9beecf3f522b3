"""An instructor's way from Canvas's export to a file for Canvas, in Chromium."""

from playwright.sync_api import expect

from tests.support.course import assignment_body
from tests.support.lms_importers import into_canvas
from tests.support.term import ok
from tests.web.support import MARKUP

EXPORT = (
    "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n"
    '"One, Student",4711,00811,lms-one,A\n"Two, Student",4712,00812,lms-two,A\n'
)


def test_from_an_export_to_an_import(site, instructor, browse, tmp_path):
    course, page = "/courses/lms-files", browse(instructor)
    ok(site.admin.post("/courses", json={"slug": "lms-files", "title": "Algorithms"}))
    ok(site.admin.post(f"{course}/assignments", json=assignment_body(title=f"{MARKUP} (2)")))
    ok(site.admin.post("/users", json={"username": "lms-by-hand", "course": "lms-files"}))
    (tmp_path / "export.csv").write_text(EXPORT)

    page.goto(f"{course}/teach/people/_import")
    page.set_input_files("input[type=file]", tmp_path / "export.csv")
    page.locator("main button.primary").click()
    expect(page.get_by_text("Canvas ID 4711")).to_be_visible()
    page.get_by_role("button", name="Confirm the import").click()
    expect(page.locator("a[download]").first).to_be_visible()
    page.goto(f"{course}/teach/assignments/_gradebook")
    page.get_by_role("link", name="Moodle", exact=True).click()
    expect(page.get_by_text("Map from Username to username")).to_be_visible()
    page.get_by_role("link", name="Email", exact=True).click()
    expect(page.locator("#left-out a")).to_have_count(3)
    page.goto(f"{course}/teach/assignments/_gradebook/lms?format=canvas")
    expect(page.locator("#injected")).to_have_count(0)
    page.locator("#assumed").get_by_role("link", name="lms-by-hand").click()
    page.get_by_text("Ids in Canvas or Moodle").click()
    page.fill("#canvas_id", "4713")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#lms-ids")).to_have_text("Canvas ID: 4713")
    page.goto(f"{course}/teach/assignments/_gradebook/lms?format=canvas")
    expect(page.locator("#assumed")).to_have_count(0)
    with page.expect_download() as started:
        page.get_by_role("link", name="Download the file").click()

    known = {number: {"id": number} for number in ("4711", "4712", "4713")}
    result = into_canvas(started.value.path().read_bytes(), known)
    assert result.grades == {f"{MARKUP} [2]": dict.fromkeys(known)}
