"""The pages that list problems, with more than fit on one."""

import pytest

from tests.support.packages import SUM, imported, modern
from tests.web.support import MARKUP, assert_stays_text

pytestmark = pytest.mark.in_process


@pytest.fixture(scope="module", autouse=True)
def bank(site):
    for number in range(12):
        keywords = f"keywords: [{'odd' if number % 2 else 'even'}]\n"
        imported(
            site.admin, f"bank-{number}", modern({"submissions/accepted/sum.py": None}, keywords)
        )
    site.admin.patch("/problems/bank-7", json={"title": "七巧板", "statement_language": "zh"})


def listed(page):
    links = (each.get("href", "").removeprefix("/teach") for each in page.find("a"))
    return [
        link[10:] for link in links if link.startswith("/problems/bank") and "/" not in link[10:]
    ]


def test_a_student_searches_and_turns_pages(student, monkeypatch):
    monkeypatch.setattr("app.web.pages.home.PROBLEMS_ON_A_PAGE", 4)
    first = student.page("/?tag=odd")
    assert listed(first) == ["bank-1", "bank-3", "bank-5", "bank-7"]
    assert "Problems found: 6" in first.text
    assert listed(student.page(first.find("a", rel="next")[0]["href"])) == ["bank-9", "bank-11"]
    assert listed(student.page("/?q=七巧&tag=")) == ["bank-7"]
    assert "No problem matches." in student.page("/?tried=on").text
    student.api.submit("bank-10", language="python", source=SUM)
    assert listed(student.page("/?tried=on")) == ["bank-10"]


def test_an_instructor_sets_tags_and_finds_them(instructor):
    instructor.send_form("/teach/problems/bank-2/settings", {"tags": f"even，{MARKUP[-30:]}"})
    assert listed(instructor.page("/teach/problems?q=injected")) == ["bank-2"]
    for path in ("/", "/teach/problems", "/teach/assignments/_new"):
        assert_stays_text(instructor.get(path))
    instructor.send_form("/teach/problems/bank-2/settings", {"hidden": "no"})
    assert len(instructor.api.get("/problems/bank-2").json()["tags"]) == 2
    instructor.send_form("/teach/problems/bank-2/settings", {"tags": ""})
    assert instructor.api.get("/problems/bank-2").json()["tags"] == []
