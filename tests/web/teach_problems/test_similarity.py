"""Ranked pairs, and a pair side by side."""

from tests.support import packages
from tests.support.programs import ACCEPTED
from tests.web.support import MARKUP
from tests.web.teach_problems.support import PROBLEMS, words

REPORT = f"{PROBLEMS}/copied/similarity"


def test_a_copy_is_listed_and_its_lines_are_marked_as_text(workshop, author):
    packages.imported(workshop.admin, "copied", packages.modern())
    for source in (ACCEPTED["source"], f"// {MARKUP}\n" * 3 + ACCEPTED["source"]):
        student = workshop.new_user()
        workshop.admin.patch(f"/users/{student.username}", json={"name": MARKUP})
        student.judged("copied", language="c", source=source)

    report = author.page(REPORT)
    [link] = [each["href"] for each in report.find("a") if "/pair?" in each["href"]]
    pair = author.page(link)

    assert f"100% {MARKUP}" in words(report)
    assert f"// {MARKUP}" in pair.text
    assert not report.find(id="injected") + pair.find(id="injected")
    marked = [line["id"].split("-") for line in pair.find("li") if "data-match" in line]
    left, right = ([int(n) for key, _, n in marked if key == side] for side in ("left", "right"))
    assert len(left) > 30
    assert right == [line + 3 for line in left]
    assert "No pair is that similar" in author.page(f"{REPORT}?since=2999-01-01").text
    assert '"soon" is not a time' in author.page(f"{REPORT}?since=soon", 422).text


def test_a_packages_own_solution_is_compared_too(workshop, author):
    own = {"submissions/wrong_answer/published.c": ACCEPTED["source"]}
    packages.imported(workshop.admin, "published", packages.modern(own))
    workshop.new_user().judged("published", **ACCEPTED)

    report = author.page(f"{PROBLEMS}/published/similarity")

    assert "wrong_answer/published.c" in report.text
    [link] = [each["href"] for each in report.find("a") if "/pair?" in each["href"]]
    assert author.page(link).text.count("int main(void)") == 2
