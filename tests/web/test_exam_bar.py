"""What open pages ask by themselves, and requests that span an exam's start or end."""

import pytest

from app.http import arrival
from app.services.core import news_marks
from tests.support.api import all_items
from tests.support.exams import at, extend, minute, set_exam
from tests.support.term import ok, running_term
from tests.web.support import Reader

pytestmark = pytest.mark.in_process


@pytest.fixture
def term(site, monkeypatch):
    # Without the second for which a server keeps the marks.
    monkeypatch.setattr(news_marks, "_read", news_marks._read.__wrapped__)
    with running_term(site, monkeypatch) as running:
        yield running


def logged_in(term, *sections, **role):
    person = term.member(*sections, **role)
    password = ok(term.admin.post(f"/users/{person.username}/password-reset"))["password"]
    return Reader(term.server, person, password).log_in()


def watcher(reader, **watch):
    """A function that tells whether the bar has changed since now."""
    [news] = reader.page("/exam-clock", params=watch).find(id="news")
    known = {"topics": news["data-topics"], "stamp": news["data-stamp"]}
    return lambda: ok(reader.get("/exam-clock/changed", params=known))


def test_a_page_hears_only_of_what_its_reader_may_read(term):
    problem, student, classmate = term.problem(), logged_in(term, "A"), logged_in(term, "A")
    path = set_exam(term, problem, duration_minutes=60, hide_problems=True)
    watch = {"course": term.slug, "assignment": path.rpartition("/")[2], "problem": problem}
    unstarted = watcher(student, **watch)
    ok(term.admin.post(f"{path}/announcements", json={"text": "Secret", "problem": problem}))
    assert not unstarted()
    assert "Secret" not in student.page("/exam-clock", params=watch).text + student.page(path).text
    for each in (student, classmate):
        ok(each.api.post(f"{path}/start"))
    assert unstarted()
    assert "Secret" in student.page("/exam-clock").text

    assistants = [logged_in(term, section, role="assistant") for section in "AB"]
    watchers = [watcher(student), watcher(classmate), watcher(assistants[0], course=term.slug)]
    asked = ok(student.api.post(f"{path}/questions", json={"text": "Why?"}))
    assert [each() for each in watchers] == [False, False, True]
    told = [each.page("/exam-clock", params=watch).text for each in (*assistants, classmate)]
    assert ["wait for an answer: 1" in each for each in told] == [True, False, False]
    ok(term.admin.put(f"{path}/questions/{asked['id']}/answer", json={"text": "Because"}))
    assert [each() for each in watchers] == [True, False, True]
    extend(term, path, classmate, extra_minutes=5)
    assert watchers[1]()


def test_a_refused_question_or_answer_keeps_its_text(term):
    student, staff = logged_in(term), logged_in(term, role="instructor")
    path = set_exam(term, term.problem(), hide_until_release=True)
    asked = ok(student.api.post(f"{path}/questions", json={"text": "Why?"}))
    ok(
        term.admin.put(
            f"{path}/questions/{asked['id']}/answer", json={"text": "So", "public": True}
        )
    )
    at(term, 181)
    board = path.replace("/assignments", "/teach/assignments") + "/announcements"
    for response in (
        student.send_form(f"{path}/questions", {"question": "Typed at length"}),
        staff.send_form(
            f"{board}/answers/{asked['id']}", {f"answer-{asked['id']}": "Typed at length"}
        ),
    ):
        assert (response.status_code, "Typed at length" in response.text) == (409, True)


def test_a_tab_that_was_left_open_takes_no_session(term):
    student, path = logged_in(term), set_exam(term, term.problem(), one_session=True)
    assert student.page("/exam-clock").find(role="timer")
    [row] = all_items(term.admin, f"{path}/sittings")
    assert (row["state"], row["holds_session"], row["visits"]) == ("not_started", False, [])


def test_an_edit_of_the_times_keeps_the_drafts_of_a_lock_down(term):
    student, path = logged_in(term), set_exam(term, term.problem(), lock_down=True)
    [before] = student.page("/exam-clock").find(id="exam-bar")
    term.change(path, opens_at=minute(-5), due_at=minute(200))
    assert before["data-lock"]
    assert student.page("/exam-clock").find(id="exam-bar") == [before]


def test_extra_minutes_that_leave_no_time_say_so(term):
    student, staff = term.member(), logged_in(term, role="assistant")
    path = set_exam(term, term.problem(), duration_minutes=60)
    # It no longer adds time, which must not refuse the minutes.
    extend(term, path, student, due_at=minute(190))
    term.change(path, due_at=minute(200))
    ok(student.post(f"{path}/start"))
    at(term, 68)
    more = (
        path.replace("/assignments", "/teach/assignments")
        + f"/sittings/{student.username}/more-time"
    )
    assert "need over 3 more minutes" in staff.send_form(more, follow_redirects=True).text
    assert "still up" not in staff.send_form(more, follow_redirects=True).text
    assert round(ok(student.get(path))["seconds_left"]) == 120


def test_a_form_that_was_opened_before_a_lock_down_does_not_get_past_it(term, monkeypatch):
    homework, student = term.problem(), logged_in(term)
    set_exam(term, term.problem(), opens=10, lock_down=True)
    form = {"csrf_token": student.csrf_token(), "language": "python", "source": ""}
    assert student.post(f"/problems/{homework}", data=form).status_code == 422
    # The first is asked for with the headers, and the rest once the body has come.
    moments = iter([minute(9)])
    monkeypatch.setattr(arrival, "received_at", lambda _: next(moments, minute(11)))
    at(term, 11)
    assert student.post(f"/problems/{homework}", data=form).status_code == 404
