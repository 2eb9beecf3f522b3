"""From an import to a counterexample that runs in the editor, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.support.packages import NO_SECRET, imported, modern, zipped
from tests.web.support import new_reader, submitted
from tests.web.teach_problems.support import PROBLEMS

pytestmark = pytest.mark.slow

READ = "import sys\nn, *ends = map(int, sys.stdin.read().split())\n"
DEGREES = READ + "print(*(ends.count(v) for v in range(1, n + 1)))\n"
AT_MOST_TWO = DEGREES.replace("ends.count(v)", "min(2, ends.count(v))")
TREE = "n: int(2..9)\nrepeat n-1:\n    u: int(1..n), v: int(1..n)\nrequire tree(u, v)\n"
TREES = {
    **NO_SECRET,
    "input_validators/numbers.py": None,
    "submissions/accepted/sum.py": DEGREES,
    "data/sample/1.in": "3\n1 2\n2 3\n",
    "data/sample/1.ans": "1 2 1\n",
    "data/secret/1.in": "6\n1 2\n2 3\n4 2\n5 4\n2 6\n",
    "data/secret/1.ans": "1 4 1 2 1 1\n",
}


def test_from_an_import_to_running_the_counterexample(workshop, author, browse):
    teacher = browse(author)
    teacher.goto(f"{PROBLEMS}/import")
    package = {"name": "degrees.zip", "mimeType": "application/zip"}
    teacher.set_input_files("#file", package | {"buffer": zipped(modern(TREES))})
    teacher.click("main button.primary")
    teacher.get_by_role("link", name="Review the model").click()
    teacher.get_by_role("button", name="Approve").click()
    expect(teacher.locator("#model-state")).to_contain_text("In use")
    teacher.fill("#text", TREE)
    teacher.get_by_role("button", name="Save the model").click()
    expect(teacher.locator("#model-state")).to_contain_text("Your model")

    student = new_reader(workshop)
    page = browse(student)
    page.goto(submitted(student, "degrees", {"language": "python", "source": AT_MOST_TWO}))
    expect(page.locator("#counterexample mark")).to_have_text(["3", "2"])
    expect(page.locator(".input-figure .vertex")).to_have_count(4)
    shown, expected, output = page.locator("#counterexample pre").all_text_contents()

    page.get_by_role("link", name="Run it in the editor").click()
    expect(page.locator("#trial pre")).to_have_text(output)
    expect(page.locator("#trial-expected pre")).to_have_text(expected)
    expect(page.locator("#input")).to_have_value(shown)
    page.fill("#input", "2\n1 2\n")
    expect(page.locator("#trial-expected")).to_be_hidden()
    student.close()


def test_learning_ends_without_taking_what_is_typed(workshop, author, browse):
    imported(workshop.admin, "typing", modern())
    page = browse(author)
    # Slow, so that the page opens while it is still being learned.
    upload = {
        "language": "python",
        "source": "import sys, time\ntime.sleep(0.2)\nprint(sys.argv[1], 1)",
    }
    workshop.admin.put("/problems/typing/input-model/generator", json=upload).raise_for_status()
    page.goto(f"{PROBLEMS}/typing/input-model")
    expect(page.locator("#model-state")).to_contain_text("Learning")
    page.fill("#text", "half a thou")
    expect(page.locator("#examples")).to_be_visible()
    expect(page.locator("#text")).to_have_value("half a thou")
