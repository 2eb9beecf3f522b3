"""The pages of an assignment that reveals a failed case, from its form to the student's view."""

from datetime import UTC, datetime

from tests.support import packages
from tests.web.support import assign, submitted

# An open assignment of another test would hold back a case that it has too.
OWN_CASES = packages.NO_SECRET | packages.sums("secret", (3, 4), (7019, 3023))


def test_a_student_sees_the_case_and_the_instructor_is_told(site, student, instructor):
    packages.imported(site.admin, "revealing", packages.modern(OWN_CASES))
    slug = assign(site, student, problems=["revealing"], reveal_failed_case=True)["slug"]
    address = submitted(student, "revealing", {"language": "python", "source": packages.SMALL_SUMS})
    assert "the first hidden case" in student.page(f"/assignments/{slug}").text
    assert "7019 3023" not in student.page(address).text

    site.admin.patch(f"/assignments/{slug}", json={"due_at": datetime.now(UTC).isoformat()})

    page = student.page(address)
    assert "you can see this hidden case" in page.text
    assert "7019 3023" in page.text
    links = [each["href"] for each in page.find("a") if each["href"].startswith("/cases/")]
    assert [student.get(link).text for link in links] == ["7019 3023\n", "10042\n"]
    assert "you can see this hidden case" not in instructor.page(address).text
    form = instructor.page(f"/teach/assignments/{slug}/settings")
    assert "checked" in form.find("input", name="reveal_failed_case")[0]
    for shown in (form, instructor.page(f"/teach/assignments/{slug}/extensions")):
        assert "shown a hidden case: 1" in shown.text
