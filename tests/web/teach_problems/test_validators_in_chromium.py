"""A checker's way through the forms, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.support.checkers import HUSTOJ_CHECKER, NEGATED_SUM
from tests.support.packages import SUM, outcome
from tests.web.teach_problems.support import PROBLEMS

pytestmark = pytest.mark.slow

PICKY = "import sys\nsys.exit(int(open(sys.argv[3]).read()) > 9)\n"


def files(texts):
    return [
        {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
        for name, text in texts.items()
    ]


def test_a_checker_is_sent_replaced_after_a_warning_and_removed(workshop, author, browse):
    page = browse(author)
    page.on("dialog", lambda dialog: dialog.accept())

    def choose_checker(name, source):
        page.get_by_label("Checker", exact=True).set_input_files(files({name: source}))
        page.get_by_label("How the checker is called").select_option("hustoj")

    page.goto(f"{PROBLEMS}/new")
    page.get_by_label("Problem title").fill("Either sign")
    page.get_by_label("Slug of the problem").fill("either-sign")
    page.get_by_label("Statement", exact=True).fill("Add them.")
    page.get_by_label("Tests: one zip").set_input_files(files({"1.in": "1 2", "2.in": "20 22"}))
    page.get_by_label("Reference program").set_input_files(files({"sum.py": SUM}))
    page.get_by_text("Checker and validators (optional)").click()
    choose_checker("spj.py", HUSTOJ_CHECKER)
    page.get_by_role("button", name="Create the problem").click()
    expect(page.locator("#file-roles")).to_contain_text("spj.py")
    assert outcome(workshop.admin, "either-sign", NEGATED_SUM) == ("AC", 100)

    page.goto(f"{PROBLEMS}/either-sign/settings")
    page.get_by_role("link", name="Add, replace or remove").click()
    choose_checker("picky.py", PICKY)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("disagrees with the answer of 2")
    expect(page.locator("#validators")).to_contain_text("spj.py")
    choose_checker("picky.py", PICKY)
    page.get_by_label("Make the change anyway").check()
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#validators")).to_contain_text("picky.py")
    expect(page.get_by_role("button", name="Rejudge all submissions")).to_be_visible()

    page.get_by_role("button", name="Remove").click()
    expect(page.locator("#validators")).to_contain_text("The problem has none.")
    assert outcome(workshop.admin, "either-sign", NEGATED_SUM) == ("WA", 0)
