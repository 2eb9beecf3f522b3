"""Announcements and questions: who reads which, and when."""

import pytest

from tests.support.api import all_items, refusal
from tests.support.exams import at, extend, minute, set_exam
from tests.support.term import ok

pytestmark = pytest.mark.in_process
TIMED = {"duration_minutes": 60, "hide_problems": True}


def announce(person, path, text="Loops are allowed", **fields):
    return ok(person.post(f"{path}/announcements", json={"text": text, **fields}))


def ask(student, path, text="Are loops allowed?", **fields):
    return student.post(f"{path}/questions", json={"text": text, **fields})


def answer(person, path, asked, text="Yes", **fields):
    return person.put(f"{path}/questions/{asked['id']}/answer", json={"text": text, **fields})


def texts(person, path, kind="announcements", **filters):
    return [each["text"] for each in all_items(person, f"{path}/{kind}", **filters)]


def test_an_announcement_is_corrected_and_withdrawn(term):
    problem, student, admin = term.problem(), term.member(), term.admin
    path = term.assign(problem)
    made = announce(admin, path, problem=problem)
    own = f"{path}/announcements/{made['id']}"
    assert ok(admin.patch(own, json={"text": made["text"]})) == made
    ok(admin.patch(own, json={"text": "No loops\0", "version": made["version"]}))
    refusal(admin.patch(own, json={"text": "From an older tab", "version": made["version"]}), 409)
    [read] = all_items(student, f"{path}/announcements")
    assert (read["text"], read["problem"], read["can_change"]) == ("No loops\ufffd", problem, False)
    assert read["corrected_at"]
    for _ in range(2):
        ok(admin.delete(own))
    assert (texts(student, path), texts(admin, path)) == ([""], ["No loops\ufffd"])
    refusal(admin.patch(own, json={"text": "Back"}), 409)


def test_an_answer_goes_to_the_asker_or_without_their_name_to_everybody(term):
    student, classmate, admin = term.member(), term.member(), term.admin
    path = term.assign(term.problem())
    asked = ok(ask(student, path, "My idea is a heap. Loops?"))
    refusal(answer(admin, path, asked, question="Loops?"), 422)
    ok(answer(admin, path, asked, version=asked["version"]))
    refusal(answer(admin, path, asked, "No", version=asked["version"]), 409)
    assert all_items(student, f"{path}/questions")[0]["answer"] == "Yes"
    assert texts(classmate, path) == texts(classmate, path, "questions") == []

    public = ok(answer(admin, path, asked, public=True, question="Loops?"))
    told = classmate.get(f"{path}/announcements")
    assert [(each["question"], each["text"]) for each in told.json()["items"]] == [
        ("Loops?", "Yes")
    ]
    assert student.username not in told.text
    refusal(answer(admin, path, asked, public=True), 409)
    own = f"{path}/announcements/{public['announcement_id']}"
    ok(admin.patch(own, json={"text": "No"}))
    assert all_items(student, f"{path}/questions")[0]["answer"] == "No"
    ok(admin.delete(own))
    assert all_items(student, f"{path}/questions", answered=False) == [asked]
    assert "Loops" not in classmate.get(f"{path}/announcements").text


def test_questions_are_checked_and_bounded(term, monkeypatch):
    monkeypatch.setattr("app.services.grading.questions.MOST_IN_ALL", 6)
    student, path = term.member(), term.assign(term.problem())
    for fields in ({"text": " \n"}, {"text": "?" * 2001}, {"problem": term.problem()}):
        refusal(ask(student, path, **fields), 422)
    asked = [ok(ask(student, path, f"Question {number}")) for number in range(5)]
    assert ok(ask(student, path, "Question 0")) == asked[0]
    assert "no answer yet" in refusal(ask(student, path), 409)
    for each in asked:
        ok(answer(term.admin, path, each))
    ok(ask(student, path))
    assert "6 questions" in refusal(ask(student, path, "More"), 409)


def test_nothing_reaches_a_student_who_may_not_read_the_paper(term):
    problem, student, make_up = term.problem(), term.member(), term.member()
    path = set_exam(term, problem, opens=5, hide_until_release=True, **TIMED)
    extend(term, path, make_up, opens_at=minute(4000), due_at=minute(4100))
    announce(term.admin, path, "Secret", problem=problem)
    ok(term.admin.delete(f"{path}/announcements/{announce(term.admin, path)['id']}"))
    refusal(term.member(role="assistant").get(f"{path}/announcements"), 403)

    def assert_unseen(person, status=409):
        assert texts(person, path) == texts(person, path, "questions") == []
        # Alike, or asking would tell which problems it has.
        assert (
            len({refusal(ask(person, path, problem=each), status) for each in (problem, "no")}) == 1
        )

    for moment in (0, 10):
        at(term, moment)
        assert_unseen(student)
    ok(student.post(f"{path}/start"))
    ok(ask(student, path))
    assert texts(student, path) == ["Secret"]
    assert_unseen(make_up)
    term.change(path, allowed_networks=["10.0.0.0/8"])
    assert_unseen(student, 403)
    term.change(path, allowed_networks=[])
    at(term, 500)
    assert_unseen(student)
    term.change(path, feedback_released=True)
    assert (texts(student, path), len(texts(student, path, "questions"))) == (["Secret"], 1)
    assert_unseen(make_up)


def test_homework_is_announced_before_it_opens_unless_its_problems_are_unseen(term):
    student, problem, dropped = term.member(), term.problem(), term.problem()
    public, unseen = (
        term.assign(problem, dropped, opens=1),
        term.assign(term.problem(True), opens=1),
    )
    for path in (public, unseen):
        announce(term.admin, path, "Soon")
    announce(term.admin, public, "Now in the exam", problem=dropped)
    term.change(public, problems=[problem])
    assert (texts(student, public), texts(student, unseen)) == (["Soon"], [])


def test_an_assistant_keeps_to_their_sections(term):
    own, other, assistant = term.member("A"), term.member("B"), term.member("A", role="assistant")
    path = term.assign(term.problem())
    theirs, foreign = ok(ask(own, path, "From A")), ok(ask(other, path, "From B"))
    assert texts(assistant, path, "questions") == ["From A"]
    refusal(answer(assistant, path, foreign), 404)
    assert "outside your sections" in refusal(answer(assistant, path, theirs, public=True), 403)
    assert texts(assistant, path, "questions", answered=False) == ["From A"]
    term.change(path, sections=["A"])
    ok(answer(assistant, path, theirs, public=True))
    assert texts(own, path) == ["Yes"]


def test_they_are_archived_anonymised_and_deleted_but_not_copied(term):
    student, admin, path = term.member(), term.admin, term.assign(term.problem())
    asked = ok(ask(student, path, "I am ill"))
    made = ok(answer(admin, path, ok(ask(student, path)), public=True))["announcement_id"]
    ok(admin.post(f"{term.path}/copy", json={"slug": f"{term.slug}-b", "title": "Next"}))
    copy = path.replace(term.slug, f"{term.slug}-b")
    assert texts(admin, copy) == texts(admin, copy, "questions") == []
    ok(answer(admin, copy, ok(ask(term.another(f"{term.slug}-b").member(), copy)), public=True))
    ok(admin.delete(copy))

    term.go_to(30)
    ok(admin.patch(term.path, json={"archived": True}))
    for response in (
        ask(student, path),
        answer(admin, path, asked),
        admin.post(f"{path}/announcements", json={"text": "Late"}),
        admin.delete(f"{path}/announcements/{made}"),
    ):
        assert "archived" in refusal(response, 409)
    assert texts(student, path) == ["Yes"]
    ok(admin.post(f"{term.path}/anonymise"))
    assert (texts(admin, path), texts(admin, path, "questions")) == (["Yes"], [])
