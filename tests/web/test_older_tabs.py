"""An instructor's forms when they are reloaded, or sent from an older tab, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.course import assign, change, in_days
from tests.web.test_teach_course_people import IMPORT, can_log_in


@pytest.fixture
def tab(browse, instructor):
    tab = browse(instructor)
    tab.on("dialog", lambda dialog: dialog.accept())
    return tab


def press(tab, name):
    with tab.expect_navigation():
        tab.get_by_role("button", name=name, exact=True).click()


def send_roster(tab, text, reissue=False):
    tab.goto(IMPORT)
    file = {"name": "class.csv", "mimeType": "text/csv", "buffer": text.encode()}
    tab.get_by_label("Roster file").set_input_files(file)
    tab.get_by_label("I lost the list").set_checked(reissue)
    press(tab, "Show a preview")


def test_a_person_s_form_from_an_older_tab_is_a_conflict(site, tab):
    account = f"/users/{site.new_user().username}"
    tab.goto(account.replace("/users", "/teach/people"))
    change(site, account, section="Newer")
    tab.get_by_label("Full name").fill("Typed Name")

    press(tab, "Save")

    expect(tab.get_by_role("alert")).to_contain_text("nothing was saved")
    expect(tab.get_by_role("region", name="Differences")).to_contain_text("Newer")
    expect(tab.get_by_label("Full name")).to_have_value("Typed Name")
    assert site.admin.get(account).json()["section"] == "Newer"
    press(tab, "Save")
    assert site.admin.get(account).json()["name"] == "Typed Name"


def test_an_assignment_s_form_from_an_older_tab_is_a_conflict(site, tab):
    path = assign(site, sections=["older tabs"])
    tab.goto(f"/teach{path}/settings")
    newer = change(site, path, due_at=in_days(7))
    tab.get_by_label("Title", exact=True).fill("Typed title")

    press(tab, "Save")

    expect(tab.get_by_role("alert")).to_contain_text("nothing was saved")
    expect(tab.get_by_label("Title", exact=True)).to_have_value("Typed title")
    assert site.admin.get(path).json() == newer
    assert site.admin.patch(path, json={"version": "older"}).json()["code"] == "edit-stale"


def test_a_reload_keeps_the_passwords_of_a_reissue(site, tab):
    site.admin.post("/users/import", content="id\nreloaded1\n").raise_for_status()
    send_roster(tab, "id\nreloaded1\nreloaded2\n", reissue=True)
    press(tab, "Confirm the import")
    passwords = tab.locator("td code").all_inner_texts()

    tab.reload()

    expect(tab.get_by_text("still hold")).to_be_visible()
    for name, password in zip(["reloaded1", "reloaded2"], passwords, strict=True):
        assert can_log_in(site, name, password)


def test_a_reload_keeps_the_password_of_a_reset(site, tab):
    name = site.new_user().username
    tab.goto(f"/teach/people/{name}")
    press(tab, "Reset the password")
    password = tab.locator(".text-box pre").inner_text().strip()

    tab.reload()

    expect(tab.get_by_role("alert")).to_contain_text("still holds")
    assert can_log_in(site, name, password)


def test_unknown_headings_are_picked_on_the_page(site, tab):
    send_roster(tab, "Nimi;Tunnus\nA B;chosen1\n")
    tab.get_by_label("User name or student number").select_option(label="2: Tunnus")
    tab.get_by_label("Full name").select_option(label="1: Nimi")

    press(tab, "Preview with these columns")
    assert site.admin.get("/users/chosen1").status_code == 404
    press(tab, "Confirm the import")

    assert site.admin.get("/users/chosen1").json()["name"] == "A B"


def test_deadlines_that_are_left_out_are_counted(site, tab):
    for _ in range(6):
        assign(site, sections=["older tabs"])

    tab.goto("/teach")

    expect(tab.get_by_role("link", name=" more")).to_have_attribute("href", "/teach/assignments")
