"""An instructor sets a function exercise, and a student solves it."""

import pytest
from playwright.sync_api import expect

from tests.support.exercises import PYTHON, SECRET, C
from tests.support.packages import zipped
from tests.web.browsing import assert_fits_phone, button, editor, text_box, write_program

pytestmark = pytest.mark.slow

STARTERS = {"c": "int add(int a, int b) {}\n", "python": "def add(a, b): ...  # </textarea>\n"}


@pytest.fixture(scope="module")
def address(instructor):
    texts = {f"{part}:python3": text for part, text in PYTHON.texts(STARTERS["python"]).items()}
    fields = {"slug": "function", "title": "Add", "statement": "Write `add`.", **texts}
    files = {"file": ("t.zip", zipped({"1.in": "1 2"})), "reference": ("add.py", PYTHON.right)}
    assert instructor.send_form("/teach/problems/new", fields, files=files).status_code == 200
    return "/problems/function"


def assert_shows(page, text):
    expect(page.locator("#source")).to_have_value(text)
    expect(editor(page)).to_contain_text(text.split("\n")[0])


def test_from_the_form_to_a_trial_run(address, instructor, student, browse):
    form = browse(instructor)
    form.goto(f"/teach{address}/settings")
    form.get_by_role("link", name="Edit the starter code and drivers").click()
    form.get_by_text("C (GNU C17)").click()
    for part, text in (C.texts(STARTERS["c"]) | {"reference": C.misnamed}).items():
        form.fill(f"[name='{part}:c']", text)
    button(form, "Save").click()
    expect(form.get_by_role("alert")).to_contain_text("does not compile with its driver")
    form.fill("textarea[name='reference:c']", C.right)
    button(form, "Save").click()
    expect(form.get_by_text("The exercise is saved.")).to_be_visible()
    assert_fits_phone(form)

    page = browse(student)
    page.goto(address)
    assert SECRET not in page.content()
    assert_shows(page, STARTERS["c"])
    page.get_by_label("Language").select_option("python")
    assert_shows(page, STARTERS["python"])
    page.reload()
    assert_shows(page, STARTERS["python"])
    expect(button(page, "Restore the draft")).to_have_count(0)

    write_program(page, "python", PYTHON.right)
    for language in ("c", "python"):
        page.get_by_label("Language").select_option(language)
        page.reload()
        assert_shows(page, PYTHON.right)
    button(page, "Back to the starter code").click()
    assert_shows(page, STARTERS["python"])
    page.reload()
    assert_shows(page, STARTERS["python"])
    button(page, "Restore the draft").click()
    page.get_by_text("Try it on your own input").click()
    page.fill("#input", "20 22")
    button(page, "Run").click()
    expect(text_box(page.locator("#trial"), "Your output")).to_have_text("42")
    assert_fits_phone(page)
