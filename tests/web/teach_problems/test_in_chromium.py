"""The painter, and the way from weak cases to a rejudge, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.support.islands import EIGHT_DIRECTIONS
from tests.support.programs import CLASSIC_MAP, SLUG
from tests.web.browsing import end_session, log_in_again
from tests.web.teach_problems.support import PROBLEMS, cases_of, files_of

pytestmark = pytest.mark.slow

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


def open_painter(page, slug, *numbers):
    page.goto(f"{PROBLEMS}/{slug}/paint")
    expect(page.locator("#answer")).to_be_visible()
    for position, number in enumerate(numbers):
        page.fill(f"#number-{position}", str(number))


def centre(page, row, column):
    board = page.locator("#board")
    board.scroll_into_view_if_needed()
    box = board.bounding_box()
    cell = box["width"] / int(page.input_value("#number-1"))
    return box["x"] + (column + 0.5) * cell, box["y"] + (row + 0.5) * cell


def drag(page, brush, start, end=None):
    page.locator(".brush", has_text=brush).click()
    page.mouse.move(*centre(page, *start))
    page.mouse.down()
    page.mouse.move(*centre(page, *(end or start)))
    page.mouse.up()


def test_a_map_is_painted_by_mouse_answered_and_saved(workshop, author, browse):
    page = browse(author)
    open_painter(page, SLUG, 3, 4)
    expect(page.locator("#answer")).to_have_text("5")

    drag(page, "brick", (0, 0), (0, 1))
    drag(page, "brick", (0, 3))
    drag(page, "target", (0, 1), (2, 2))
    drag(page, "steel", (2, 0), (2, 1))
    drag(page, "river", (1, 0), (1, 3))
    expect(page.locator("#answer")).to_have_text("-1")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#answer")).to_have_text("4")
    expect(page.locator("#board .walked")).to_have_attribute(
        "d", "M0 0L0 1M0 1L1 1M1 1L2 1M2 1L2 2"
    )
    drag(page, "river", (1, 2))
    expect(page.locator("#answer")).to_have_text("8")
    page.get_by_label("Name of the case").fill("by mouse")
    page.get_by_role("button", name="Save as a case").click()

    expect(page.locator(".maps .answer")).to_have_text("Answer 8")
    assert files_of(workshop, cases_of(workshop, SLUG)["by mouse"]) == [CLASSIC_MAP, "8\n"]
    page.reload()
    expect(page.locator(".case-list").get_by_role("link", name="by mouse")).to_have_count(1)


def test_a_map_with_its_own_number_is_painted_by_keyboard_and_typed(author, browse):
    page = browse(author)
    open_painter(page, "tempter-of-the-bone", 2, 3, 3)
    expect(page.locator("#solution")).to_contain_text("Route: 3 steps")

    page.locator("#board").focus()
    for key in ("ArrowRight", "x", "Shift+ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator("#place")).to_have_text("Row 2, column 2: wall")
    expect(page.locator("#answer")).to_have_text("NO")
    for key in ("Control+z", "ArrowLeft", "Space"):
        page.keyboard.press(key)
    expect(page.locator("#map")).to_have_value("2 3 3\nSX.\nX.D\n")

    page.get_by_text("The map as text").click()
    page.fill("#map", "2 2 1\nSD\n...")
    expect(page.locator("#solution")).to_contain_text("line 3: has 3 cells, not 2")
    page.fill("#map", "2 2 1\ns d\n. .")
    expect(page.locator("#answer")).to_have_text("YES")
    expect(page.get_by_label("T", exact=True)).to_have_value("1")


def test_a_number_out_of_range_is_not_saved_as_another(workshop, author, browse):
    page = browse(author)
    open_painter(page, "tempter-of-the-bone", 2, 3, 3)
    page.get_by_label("Name of the case").fill("out of range")
    page.get_by_label("T", exact=True).select_text()
    page.keyboard.type("50")
    drag(page, "wall", (0, 1))

    page.get_by_role("button", name="Save as a case").click()

    expect(page.locator("#number-faults")).to_contain_text("T must be a whole number from 1 to 49")
    expect(page.get_by_label("T", exact=True)).to_be_focused()
    expect(page.locator("#map")).to_have_value("2 3 3\nSX.\n..D\n")
    page.get_by_label("T", exact=True).fill("49")
    page.get_by_role("button", name="Save as a case").click()
    expect(page.locator(".maps")).to_be_visible()
    stored = cases_of(workshop, "tempter-of-the-bone")["out of range"]
    assert files_of(workshop, stored)[0].startswith("2 3 49\n")


def test_painting_goes_on_after_a_new_login(author, browse):
    page = browse(author)
    open_painter(page, SLUG, 3, 4)
    expect(page.locator("#answer")).to_have_text("5")
    end_session(author)

    drag(page, "river", (1, 0), (1, 3))
    log_in_again(page, author.password)

    expect(page.locator("#answer")).to_have_text("-1")
    expect(page.locator("#map")).to_have_value("3 4\nYEEE\nRRRR\nEEET\n")


def test_another_problem_is_painted_by_touch_in_chinese(author, browse):
    page = browse(author, locale="zh-CN", **PHONE)
    open_painter(page, "islands", 3, 3)

    page.touchscreen.tap(*centre(page, 2, 2))
    touches = page.context.new_cdp_session(page)
    for kind, column in (("touchStart", 0), ("touchMove", 1), ("touchMove", 2)):
        x, y = centre(page, 0, column)
        touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    touches.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    expect(page.locator("#map")).to_have_value("3 3\n###\n...\n..#\n")
    expect(page.locator("#answer")).to_have_text("2")
    expect(page.locator("#place")).to_have_text("第 1 行第 3 列：陆地")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    # Typing 20 passes through 2.
    page.get_by_label("行数 R").select_text()
    page.keyboard.type("20")
    expect(page.locator("#map")).to_have_value("20 3\n###\n...\n..#\n" + "...\n" * 17)


def test_weak_cases_are_found_strengthened_and_rejudged(workshop, author, browse):
    student = workshop.new_user()
    wrong = student.judged("islands", language="c", source=EIGHT_DIRECTIONS)
    page = browse(author)
    page.on("dialog", lambda dialog: dialog.accept())

    page.goto(f"{PROBLEMS}/islands/strength")
    expect(page.locator(".coverage", has_text="corners-join")).to_contain_text("Gets through")
    page.get_by_role("link", name="Stress").click()
    page.get_by_role("button", name="Start a stress run").click()
    expect(page.locator("#progress:not([data-live])")).to_contain_text("1 of 1 done")
    expect(page.get_by_role("heading", name="Submission")).to_have_text(f"Submission {wrong['id']}")
    page.get_by_role("button", name="Adopt all inputs").click()
    expect(page.locator("#timings")).to_contain_text("corners.c gets WA on it")
    page.get_by_role("button", name="Rejudge all submissions").click()

    expect(page.locator("#progress:not([data-live]) #changed")).to_have_text("1")
    expect(page.locator("tbody td")).to_have_text(
        [f"#{wrong['id']}", "✓ AC 100", "✗ WA 50", student.username]
    )
    student.get(f"/submissions/{wrong['id']}/explanation?wait=true")
    page.goto(f"{PROBLEMS}/islands")
    expect(page.locator("#mistakes tr", has_text="corners-join")).to_contain_text("100%")
    page.get_by_role("link", name="Test strength").click()
    expect(page.locator("#strength")).to_contain_text("The cases catch 1 of 1 known mistakes")
