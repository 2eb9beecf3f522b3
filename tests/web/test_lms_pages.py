"""The pages of roster sync and grade return."""

import pytest

from tests.support.lms_course import linked_course
from tests.support.term import running_term
from tests.web.support import MARKUP, Document, assert_stays_text

pytestmark = pytest.mark.in_process


@pytest.fixture
def course(site, instructor, monkeypatch):
    with running_term(site, monkeypatch) as term, linked_course(term) as linked:
        # The term's clock is past the end of the session.
        instructor.log_in()
        yield linked


def test_a_roster_is_previewed_and_confirmed(course, instructor):
    term, lms = course.term, course.lms
    address, local = f"{term.path}/teach/people/_sync", term.member()
    assert instructor.page(f"{term.path}/teach/people").find("a", href=address)
    assert "_sync" not in instructor.get("/teach/people").text
    lms.enrol(f"{term.slug}-new", name=MARKUP)
    lms.refuse("members", body=MARKUP, times=1)
    assert_stays_text(instructor.send_form(address))

    preview = instructor.send_form(address)
    assert_stays_text(preview)
    [box] = Document(preview).find("input", name="remove")
    assert (box["value"], "checked" in box) == (local.username, False)
    form = {"version": Document(preview).value_of("version"), "remove": local.username}
    done = instructor.send_form(address, form, follow_redirects=True)
    assert "Added: 1. Removed: 1." in done.text


def test_a_failure_is_shown_and_sent_again(course, instructor):
    term, [student] = course.term, course.students(1)
    path = term.assign(problem := term.problem(), slug="heaps")
    address, column = f"{term.path}/teach/assignments/heaps/lms-grades", course.link(path)
    course.lms.refuse("scores", 422, MARKUP, times=1)
    course.send(student, problem, 75)
    course.deliver()
    assert instructor.page(f"{term.path}/teach/assignments/_lms-grades").find("a", href=address)
    assert instructor.page(address.removesuffix("/lms-grades")).find("a", href=address)
    assert_stays_text(instructor.get(address))
    assert "The LMS answered 422" in instructor.page(address).text

    assert instructor.send_form(address, {"user": student.username}).status_code == 303
    course.deliver()
    assert course.lms.grade(column, student.username) == (75, 100)
    assert instructor.page(address).text.count("75 / 100") == 2
