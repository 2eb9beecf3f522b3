"""A student in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from app.worker.progress import PROGRESS_SECONDS
from tests.support import packages
from tests.support.processes import gated_program, release
from tests.support.programs import ACCEPTED, BROKEN, CLASSIC_MAP, SLUG
from tests.support.server import ROOT
from tests.web.browsing import assert_fits_phone, button, editor, text_box, write_program
from tests.web.support import assign

BRICKS_COST_ONE = ROOT / "problems" / SLUG / "submissions/wrong_answer/bricks_cost_one.py"
# Waits on the second case until the test writes to its file. Quicker cases are reported in batches.
GATED_SUM = f"""
import time
a, b = map(int, input().split())
if a == 1:
    time.sleep({PROGRESS_SECONDS})
if a == 3:
    gate = open("gate", "w+b", buffering=0)
    while not gate.read():
        time.sleep(0.01)
print(a + b)
"""


def test_from_login_through_a_wrong_answer_to_accepted(site, anonymous, student, browse):
    assign(site, student)
    page = browse(anonymous)
    page.goto("/")
    page.get_by_label("User name").fill(student.username)
    page.get_by_label("Password").fill(student.password)
    page.keyboard.press("Enter")
    week = page.get_by_role("article").filter(has_text="Week 3")
    expect(week).to_contain_text(re.compile(r"Due \S+ \S+ UTC\+08:00\s*23 h \d+ min left"))
    week.get_by_role("link", name="Battle City").click()
    expect(page.locator(".sample .map > svg").first).to_be_visible()

    # The list says C, but the file knows better.
    page.get_by_label("Or send files").set_input_files(BRICKS_COST_ONE)
    button(page, "Submit").click()
    expect(page.locator("#verdict")).to_contain_text("Wrong answer")
    example = page.locator("#counterexample")
    expect(example.locator(".hint")).to_contain_text("brick")
    given = text_box(example, "Input").text_content()
    turns = int(text_box(example, "Expected").text_content())
    assert int(text_box(example, "Your output").text_content()) < turns

    caption = example.locator("output")
    button(example, "Next step").click()
    expect(caption).to_contain_text(f"Step 1 of {turns}: ")
    page.keyboard.press("ArrowLeft")
    expect(caption).to_have_text("At the start")
    start = example.locator(".walker-place").first.get_attribute("style")
    button(example, "Play").click()
    expect(caption).to_contain_text(f"Step {turns} of {turns}: move")
    assert example.locator(".walker-place").first.get_attribute("style") != start
    assert_fits_phone(page)

    page.get_by_role("link", name="Edit and resubmit").click()
    expect(editor(page)).to_contain_text(BRICKS_COST_ONE.read_text().splitlines()[0])
    expect(page.get_by_label("Input", exact=True)).to_have_value(given)
    write_program(page, **ACCEPTED)
    button(page, "Run").click()
    expect(text_box(page.locator("#trial"), "Your output")).to_have_text(str(turns))
    assert_fits_phone(page)
    editor(page).press("Control+Enter")
    expect(page.locator("#verdict")).to_contain_text("Accepted")

    page.get_by_role("link", name="My submissions").click()
    expect(page.locator("tbody .badge")).to_have_text(["✓ AC", "✗ WA"])
    assert_fits_phone(page)
    page.get_by_role("link", name="Home").click()
    expect(week.locator(".score")).to_have_text("100")
    assert_fits_phone(page)


@pytest.mark.slow
def test_a_trial_run_is_no_submission_and_the_draft_lasts_until_logout(student, browse):
    page = browse(student)
    page.goto(f"/problems/{SLUG}")
    page.get_by_text("Try it on your own input").click()
    expect(page.get_by_label("Input", exact=True)).to_have_value(CLASSIC_MAP)
    button(page, "Run").click()
    expect(page.locator("#trial")).to_have_text("The source is empty.")
    write_program(page, **BROKEN)
    button(page, "Run").click()
    expect(page.locator("#trial")).to_contain_text(re.compile("Compile error.*missing", re.S))
    assert student.api.get("/submissions").json()["items"] == []

    button(page, "中文").click()
    expect(page.get_by_role("heading", name="你的程序")).to_be_visible()
    expect(editor(page)).to_contain_text("return missing")
    page.once("dialog", lambda question: question.accept())
    button(page, "退出登录").click()
    page.wait_for_url("/login")
    assert "missing" not in page.evaluate("JSON.stringify(localStorage)")


@pytest.mark.slow
def test_tab_indents_but_catches_nobody(student, browse):
    page = browse(student)
    page.goto(f"/problems/{SLUG}")
    files = page.get_by_label("Or send files")
    expect(editor(page)).to_be_visible()

    editor(page).focus()
    page.keyboard.press("Tab")
    expect(files).to_be_focused()
    for key in ("Shift+Tab", "x", "Tab", "Escape", "Tab"):
        page.keyboard.press(key)

    expect(files).to_be_focused()
    expect(page.locator("#source")).to_have_value("    x")


@pytest.mark.slow
def test_each_case_shows_as_it_finishes(site, student, browse):
    packages.imported(site.admin, "slow-sums", packages.modern(limits="{time_limit: 30}"))
    page = browse(student)
    page.goto("/problems/slow-sums")
    write_program(page, "python", GATED_SUM)
    button(page, "Submit").click()
    waiting = gated_program(site)

    marks = page.locator(".case-marks li")
    expect(marks).to_have_text(["✓Accepted", "2", "3"])
    expect(page.locator("#state")).to_have_text("Judging")
    release(waiting)

    expect(marks).to_have_text(["✓Accepted"] * 3)
    expect(page.locator("#announcer")).to_contain_text("Accepted")


@pytest.mark.slow
def test_the_map_follows_the_line_that_is_being_answered(student, browse):
    page = browse(student)
    page.goto(f"/problems/{SLUG}/answers")
    case = page.locator(".open-case").first

    case.locator("textarea").press_sequentially("R R\n")

    expect(case.locator("img")).to_have_attribute("src", re.compile(r"\?map=2&"))
    assert_fits_phone(page)
    button(page, "Submit the answers").click()
    expect(page.locator("#verdict")).to_contain_text("Wrong answer")
    page.get_by_role("link", name="Edit and resubmit").click()
    expect(case.locator("textarea")).to_have_value("R R\n")
