"""A term in Chromium, on a judge that starts with nothing but its first instructor."""

import csv
import re

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from tests.support.programs import ACCEPTED, SLUG
from tests.support.server import Server
from tests.web.support import Reader

ROSTER = """2031 春季学生名单
学号,姓名,班级
0041,学生41,一班
0042,学生42,一班
0043,学生43,二班
"""


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    folder = tmp_path_factory.mktemp("school")
    with Server(folder, languages="c", time_zone="Asia/Shanghai") as server:
        yield server


def log_in(browse, school, username, password):
    with Reader(school) as stranger:
        page = browse(stranger)
    page.goto("/login")
    page.fill("#username", username)
    page.fill("#password", password)
    page.keyboard.press("Enter")
    expect(page.locator(".who")).to_be_visible()
    return page


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).press("Enter")


def download(page, name, folder):
    with page.expect_download() as started:
        follow(page, name)
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def send_roster(page, text):
    file = {"name": "名单.csv", "mimeType": "text/csv", "buffer": text.encode("gbk")}
    page.get_by_label("Roster file").set_input_files(file)
    press(page, "Show a preview")


def import_class(page, folder):
    follow(page, "Import the roster")
    send_roster(page, ROSTER.replace("0042", ""))
    expect(page.get_by_role("row", name="4 The student id is missing.")).to_be_visible()
    send_roster(page, ROSTER)
    expect(page.get_by_role("row", name="0042 New account 学生42")).to_be_visible()
    press(page, "Confirm the import")
    page.wait_for_selector("a[download]")
    page.wait_for_load_state()
    with page.expect_event("dialog") as asked:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.get_by_role("link", name="Make an assignment").click(no_wait_after=True)
    assert asked.value.type == "beforeunload"
    with download(page, "Download as plain CSV", folder).open(encoding="utf-8-sig") as file:
        return {row["username"]: row["password"] for row in csv.DictReader(file)}


def make_assignment(page):
    follow(page, "Make an assignment")
    expect(page.locator("#zone")).to_contain_text("Asia/Shanghai")
    page.get_by_label("Title").fill("Week 1")
    page.get_by_label("Short name").fill("week-1")
    page.get_by_label("Battle City").press("Space")
    page.get_by_role("checkbox", name="一班").press("Space")
    page.get_by_label("Due").fill("2099-03-08T23:59")
    press(page, "Create the assignment")
    expect(page.locator(".page-heading")).to_contain_text("2099-03-08 23:59 UTC+08:00")


def submit_solution(page):
    follow(page, "Battle City")
    file = {"name": "main.c", "mimeType": "text/plain", "buffer": ACCEPTED["source"].encode()}
    page.locator("#workbench input[type=file]").set_input_files(file)
    press(page, "Submit")
    expect(page.locator("#verdict")).to_contain_text("Accepted")


def test_from_the_roster_to_the_gradebook(school, browse, tmp_path):
    password = re.search(r"password: (\S+)", school.log)[1]
    teacher = log_in(browse, school, "admin", password)
    follow(teacher, "Overview")
    passwords = import_class(teacher, tmp_path)
    make_assignment(teacher)
    submit_solution(log_in(browse, school, "0042", passwords["0042"]))

    teacher.reload()
    rows = teacher.locator(".gradebook tbody tr")
    expect(rows).to_have_text([re.compile(r"0041.*\b0\s+–", re.S), re.compile(r"0042.*100", re.S)])
    sheet = load_workbook(download(teacher, "xlsx", tmp_path)).active
    assert [row[:5] for row in sheet.values] == [
        ("user", "name", "section", SLUG, "total"),
        ("0041", "学生41", "一班", 0, 0),
        ("0042", "学生42", "一班", 100, 100),
    ]

    school.admin.patch(f"/problems/{SLUG}", json={"time_limit_ms": 3000}).raise_for_status()
    teacher.get_by_label("Show only").select_option("flagged")
    press(teacher, "Filter")
    expect(rows).to_have_text([re.compile("0042.*Older revision", re.S)])
    follow(teacher, "100")
    expect(teacher.locator(".source .tok-keyword").first).to_be_visible()
    press(teacher, "Rejudge")
    expect(teacher.get_by_role("region", name="Judgings").locator("tbody tr")).to_have_count(2)

    assert_fits_a_phone(teacher)


def assert_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    for address in ("", "/people/0042", "/assignments/week-1", "/assignments/week-1/settings"):
        assert page.goto(f"/teach{address}").ok
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address
        unlabelled = (
            "all => all.filter(it => !it.labels.length && !it.ariaLabel).map(it => it.name)"
        )
        assert page.eval_on_selector_all("input:not([type=hidden]), select", unlabelled) == []
