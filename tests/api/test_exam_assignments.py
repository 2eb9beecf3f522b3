"""Exams: the clock, second sittings, what is hidden when, and the invigilator's view."""

import pytest

from app.http import arrival
from tests.support.api import all_items, refusal
from tests.support.exams import at, extend, minute, sees, set_exam
from tests.support.packages import imported, modern
from tests.support.term import ok, plain

pytestmark = pytest.mark.in_process
TIMED = {"duration_minutes": 60, "hide_problems": True, "text": "Secret paper"}


def sitting(term, path, student):
    [row] = [
        each
        for each in all_items(term.admin, f"{path}/sittings")
        if each["user"] == student.username
    ]
    return row


def test_the_paper_is_unseen_until_a_student_starts(term):
    problem, student, classmate, outsider = term.problem(), *map(term.member, "AAB")
    path = set_exam(term, problem, opens=10, sections=["A"], **TIMED)
    refusal(student.post(f"{path}/start"), 409)
    at(term, 20)
    waiting = ok(student.get(path))
    assert (waiting["can_start"], waiting["problems"], waiting["text"], waiting["scores"]) == (
        True,
        [],
        "",
        [],
    )
    assert not sees(student, problem)
    refusal(student.post(f"{path}/regrade-requests", json={"problem": problem, "text": "?"}), 409)
    started = ok(student.post(f"{path}/start"))
    assert (started["problems"], started["text"], started["seconds_left"]) == (
        [problem],
        "Secret paper",
        3600,
    )
    assert [sees(each, problem) for each in (student, classmate, outsider)] == [True, False, False]
    at(term, 50)
    assert ok(student.post(f"{path}/start"))["seconds_left"] == 1800
    refusal(outsider.post(f"{path}/start"), 404)
    at(term, 181)
    refusal(classmate.post(f"{path}/start"), 409)
    assert [sees(each, problem) for each in (student, classmate, outsider)] == [True] * 3


def test_only_what_is_sent_on_a_student_s_clock_counts(term):
    problem, student, late = term.problem(), term.member(), term.member()
    path = set_exam(term, problem, duration_minutes=60)
    before = term.send(student, problem, 100)
    assert term.total(student, path) == (0, 100)
    assert "without starting" in " ".join(ok(term.admin.get(path))["warnings"])
    at(term, 10)
    student.post(f"{path}/start")
    at(term, 69)
    term.send(student, problem, 40)
    at(term, 70)
    after = term.send(student, problem, 90)
    assert term.total(student, path) == (40, 100)
    assert "had not started" in ok(student.get(f"/submissions/{before}"))["counts_message"]
    assert ok(student.get(f"/submissions/{after}"))["counts_for"] == []
    at(term, 150)
    assert ok(late.post(f"{path}/start"))["seconds_left"] == 30 * 60


def test_extra_minutes_lengthen_the_clock_and_the_window_even_if_it_moves(term):
    problem, student, outsider = term.problem(), term.member("A"), term.member("B")
    path = set_exam(term, problem, due=60, sections=["A"], **TIMED)
    extend(term, path, student, extra_minutes=30)
    term.change(path, due_at=minute(70))
    at(term, 10)
    assert ok(student.post(f"{path}/start"))["seconds_left"] == 90 * 60
    at(term, 99)
    term.send(student, problem, 100)
    assert (term.total(student, path), sees(outsider, problem)) == ((100, 100), False)
    at(term, 101)
    assert sees(outsider, problem)


@pytest.mark.parametrize("settings", [TIMED, {"hide_problems": True, "text": "Secret paper"}])
def test_a_make_up_student_cannot_read_the_paper_early(term, settings):
    problem, student = term.problem(), term.member()
    path = set_exam(term, problem, opens=5, **settings)
    extend(term, path, student, opens_at=minute(4000), due_at=minute(4100))
    for moment in (10, 3999):
        at(term, moment)
        view = ok(student.get(path))
        assert (sees(student, problem), view["state"], view["text"], view["problems"]) == (
            False,
            "upcoming",
            "",
            [],
        )
    at(term, 4000)
    student.post(f"{path}/start")
    assert sees(student, problem)
    term.send(student, problem, 70)
    assert term.total(student, path) == (70, 100)


def test_withdrawing_a_second_sitting_brings_back_the_first(term):
    problem, student = term.problem(), term.member()
    path = set_exam(term, problem, hide_until_release=True, **TIMED)
    student.post(f"{path}/start")
    first = term.send(student, problem, 80)
    extend(term, path, student, opens_at=minute(1000), due_at=minute(1100))
    at(term, 1010)
    assert ok(student.post(f"{path}/start"))["seconds_left"] == 3600
    refusal(student.get(f"/submissions/{first}"), 404)
    term.send(student, problem, 30)
    assert term.total(student, path) == (30, 100)
    ok(term.admin.delete(f"{path}/extensions/{student.username}"))
    assert term.total(student, path) == (80, 100)


def test_extra_minutes_alone_keep_a_second_sitting(term):
    student, path = term.member(), set_exam(term, term.problem(), **TIMED)
    extend(term, path, student, opens_at=minute(1000), due_at=minute(1100), reason="Ill")
    at(term, 1010)
    ok(student.post(f"{path}/start"))
    assert extend(term, path, student, extra_minutes=10)["reason"] == "Ill"
    assert ok(student.get(path))["seconds_left"] == 70 * 60


def test_the_paper_and_answers_are_hidden_again_until_the_release(term):
    problem, student, outsider = term.problem(), term.member("A"), term.member("B")
    path = set_exam(term, problem, hide_until_release=True, sections=["A"], **TIMED)
    student.post(f"{path}/start")
    sent = term.send(student, problem, 80)
    for moment in (61, 500):
        at(term, moment)
        assert "It is stored" in refusal(student.get(f"/submissions/{sent}/source"), 404)
        assert all_items(student, "/submissions") == []
        assert (sees(student, problem), sees(outsider, problem), ok(student.get(path))["text"]) == (
            False,
            False,
            "",
        )
    term.change(path, feedback_released=True)
    assert (sees(student, problem), ok(student.get(f"/submissions/{sent}"))["score"]) == (True, 80)


def test_a_withheld_result_is_in_no_list_filter_or_total(term):
    problem, student, other = term.problem(), term.member(), term.another(drop_lowest={"": 1})
    other.place(student)
    homework = other.assign(problem)
    other.assign(term.problem())
    path = set_exam(term, problem, withhold_results=True)
    sent = term.send(student, problem, 100)
    at(term, 500)
    term.send(student, problem, 100)
    for view in (
        *all_items(student, "/submissions"),
        *all_items(student, f"/submissions/{sent}/judgings"),
    ):
        assert (view["withheld"], view["status"], view["verdict"], view["score"]) == (
            True,
            "done",
            None,
            None,
        )
        assert all(each["points"] is None for each in view.get("counts_for", ()))
    assert (
        all_items(student, "/submissions", verdict="AC")
        == all_items(student, "/submissions", verdict="WA")
        == []
    )
    assert ok(student.get(f"/submissions/{sent}/explanation"))["state"] == "turned_off"
    for each in (path, homework):
        view = ok(student.get(each))
        assert (view["total"], view["scores"][0]["score"], view["scores"][0]["submission_id"]) == (
            None,
            0,
            None,
        )
    for course in (term, other):
        row = ok(student.get(f"{course.path}/grades"))
        assert (row["total"], any(each["dropped"] for each in row["assignments"])) == (0, False)
    assert term.total(student, path) == (100, 100)
    term.change(path, feedback_released=True)
    assert ok(student.get(path))["total"] == ok(student.get(f"/submissions/{sent}"))["score"] == 100


def test_handing_in_ends_it_until_an_invigilator_reopens_it(term):
    problem, homework, student = term.problem(), term.problem(), term.member()
    path = set_exam(term, problem, lock_down=True, **TIMED)
    refusal(student.post(f"{path}/hand-in"), 409)
    student.post(f"{path}/start")
    assert not sees(student, homework)
    at(term, 20)
    assert ok(student.post(f"{path}/hand-in"))["handed_in_at"]
    term.send(student, problem, 100)
    assert (sees(student, homework), term.total(student, path)) == (True, (0, 100))
    assert sitting(term, path, student)["state"] == "handed_in"
    reopened = ok(
        term.member(role="assistant").patch(
            f"{path}/sittings/{student.username}", json={"reopen": True}
        )
    )
    assert (reopened["state"], round(reopened["seconds_left"]), sees(student, homework)) == (
        "running",
        2400,
        False,
    )
    assert all_items(term.admin, f"{term.path}/audit", action="sitting.reopened")


def test_one_session_at_a_time(term):
    problem, student = term.problem(), term.member()
    token = ok(term.admin.post(f"/users/{student.username}/tokens", json={"label": "second"}))
    second = term.server.client(token["token"], student.username)
    path = set_exam(term, problem, one_session=True, lock_down=True, **TIMED)
    ok(second.get(path))
    ok(student.post(f"{path}/start"))
    sent = term.send(student, problem, 50)
    assert "another browser" in refusal(second.get(f"/problems/{problem}"), 403)
    refusal(second.post(f"{path}/start"), 403)
    refusal(second.post(f"{path}/hand-in"), 403)
    refusal(second.get(f"/submissions/{sent}"), 404)
    assert (ok(second.get(path))["text"], all_items(second, "/problems")) == ("", [])
    visits = sitting(term, path, student)["visits"]
    assert [(each["session"], each["refused"]) for each in visits] == [
        (1, False),
        (2, False),
        (1, True),
    ]
    ok(term.admin.patch(f"{path}/sittings/{student.username}", json={"free_session": True}))
    assert (sees(second, problem), sees(student, problem)) == (True, False)
    ok(term.admin.delete(f"/users/{student.username}/tokens/{token['id']}"))
    assert sees(student, problem)


def test_the_invigilator_sees_each_student_s_state(term):
    problem, running, idle = term.problem(), term.member("A"), term.member("B")
    path = set_exam(term, problem, **TIMED)
    running.post(f"{path}/start")
    at(term, 15)
    sent = term.send(running, problem, 50)
    row = sitting(term, path, running)
    assert (row["state"], round(row["seconds_left"]), row["last_submission"]["id"]) == (
        "running",
        2700,
        sent,
    )
    assistant = term.member("B", role="assistant")
    assert [(each["user"], each["state"]) for each in all_items(assistant, f"{path}/sittings")] == [
        (idle.username, "not_started")
    ]
    at(term, 181)
    assert [sitting(term, path, each)["state"] for each in (running, idle)] == ["time_up", "absent"]


def test_an_exam_is_copied_anonymised_and_deleted(term):
    problem, student, other = term.problem(), term.member(), term.another()
    other.place(student)
    settings = {
        "allowed_networks": ["127.0.0.0/8"],
        "max_attempts": 3,
        "withhold_results": True,
        **TIMED,
    }
    path = set_exam(term, problem, **settings)
    student.post(f"{path}/start")
    term.send(student, problem, 60)
    ok(
        term.admin.post(
            f"{term.path}/copy", json={"slug": f"{term.slug}-b", "title": "Next", "shift_days": 364}
        )
    )
    copy = path.replace(term.slug, f"{term.slug}-b")
    assert settings.items() <= ok(term.admin.get(copy)).items()
    cleared = term.change(copy, duration_minutes=None, max_attempts=None, allowed_networks=[])
    assert (cleared["is_exam"], cleared["max_attempts"]) == (False, None)
    at(term, 500)
    ok(term.admin.patch(term.path, json={"archived": True}))
    assert ok(student.get(path))["total"] == 60
    ok(term.admin.post(f"{term.path}/anonymise"))
    [row] = all_items(term.admin, f"{path}/sittings")
    assert (row["visits"], term.rows(path)[row["user"]]["total"]) == ([], 60)
    ok(term.admin.patch(term.path, json={"archived": False}))
    ok(term.admin.delete(path))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"allowed_networks": ["10.0.0.7/24"]}, "no network"),
        ({"allowed_networks": ["lab"]}, '"lab"'),
        ({"duration_minutes": 0}, "duration_minutes"),
        ({"max_attempts": True}, "max_attempts"),
    ],
)
def test_a_bad_setting_is_named(term, fields, cause):
    path = set_exam(term, term.problem())
    assert cause in refusal(term.admin.patch(path, json=fields), 422)


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"opens_at": minute(5)},
        {"opens_at": minute(-1), "due_at": minute(200)},
        {"extra_minutes": -1},
    ],
)
def test_a_bad_extension_is_refused(term, fields):
    path, student = set_exam(term, term.problem()), term.member()
    refusal(term.admin.put(f"{path}/extensions/{student.username}", json=plain(fields)), 422)


def test_a_change_of_section_does_not_stop_a_running_clock(term):
    problem, student, idle, waiting = term.problem(), *map(term.member, "AAA")
    path = set_exam(term, problem, sections=["A"], lock_down=True, **TIMED)
    for each in (student, idle):
        ok(each.post(f"{path}/start"))
    at(term, 20)
    for each in (student, idle, waiting):
        term.place(each, "B")
    at(term, 30)
    assert (sees(student, problem), round(ok(student.get(path))["seconds_left"])) == (True, 1800)
    refusal(waiting.post(f"{path}/start"), 404)
    term.send(student, problem, 70)
    at(term, 61)
    term.send(student, problem, 100)
    at(term, 500)
    assert {name: row["total"] for name, row in term.rows(path).items()} == {student.username: 70}


def test_a_later_opening_voids_no_start_unless_the_exam_is_held_anew(term):
    problem, student = term.problem(), term.member()
    path = set_exam(term, problem, **TIMED)
    at(term, 5)
    ok(student.post(f"{path}/start"))
    term.send(student, problem, 70)
    shifted = plain({"opens_at": minute(10), "due_at": minute(190)})
    assert "lose their start" in refusal(term.admin.patch(path, json=shifted), 409)
    term.change(path, opens_at=minute(5), due_at=minute(190))
    assert term.total(student, path) == (70, 100)
    term.change(path, opens_at=minute(1000), due_at=minute(1180))
    at(term, 1000)
    assert ok(student.post(f"{path}/start"))["seconds_left"] == 3600


def test_a_submission_of_the_last_second_is_kept_however_long_it_waits(term, monkeypatch):
    student, problem = term.member(), imported(term.admin, f"{term.slug}-paper", modern())["slug"]
    path = set_exam(term, problem, hide_until_release=True, lock_down=True, **TIMED)
    ok(student.post(f"{path}/start"))
    address = f"/problems/{problem}/submissions"
    request = {"json": {"language": "python", "source": "1"}, "headers": {"Idempotency-Key": "k"}}
    at(term, 61)
    with monkeypatch.context() as patch:
        patch.setattr(arrival, "now", lambda: minute(59.99))
        [credit] = ok(student.post(address, **request), 202)["counts_for"]
    assert path.endswith(credit["assignment"])
    assert "It is stored" in refusal(student.post(address, **request), 404)


def test_a_submission_that_was_opened_before_the_exam_tells_no_result(term, monkeypatch):
    student, problem = term.member(), imported(term.admin, f"{term.slug}-paper", modern())["slug"]
    set_exam(term, problem, opens=10, withhold_results=True)
    # The first is asked for with the headers, and the rest once the body has come.
    moments = iter([minute(9)])
    monkeypatch.setattr(arrival, "received_at", lambda _: next(moments, minute(30)))
    at(term, 30)
    assert student.submit(problem, language="python", source="1")["withheld"]


def test_a_request_from_home_that_spans_the_opening_gets_no_paper(term, monkeypatch):
    problem, student = term.problem(), term.member()
    set_exam(term, problem, opens=10, hide_problems=True, allowed_networks=["10.0.0.0/8"])
    at(term, 10.01)
    monkeypatch.setattr(arrival, "now", lambda: minute(9.99))
    refusal(student.get(f"/problems/{problem}"), 403)


def test_the_note_on_a_file_s_encoding_tells_no_withheld_verdict(term):
    student, problem = term.member(), imported(term.admin, f"{term.slug}-paper", modern())["slug"]
    path = set_exam(term, problem, withhold_results=True)

    def send(**params):
        file = {"file": ("a.py", "# 最短路径的长度\nprint(1)\n".encode("gbk"))}
        return ok(student.post(f"/problems/{problem}/submissions", files=file, params=params), 202)

    usual = send()["notes"]
    term.rejudge(send(encoding="latin-1")["id"], 100)
    assert send()["notes"] == usual
    # A file is otherwise read as it was when it got AC.
    term.change(path, feedback_released=True)
    assert send()["notes"] != usual
