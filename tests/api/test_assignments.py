"""Making assignments, extending them, and what they show or withhold."""

from datetime import datetime

import pytest

from tests.support.api import CASES, SUBMIT, all_items, case_ids, refusal
from tests.support.course import (
    OTHER,
    as_json,
    assign,
    assignment_body,
    change,
    delete_assignments,
    extend,
    in_days,
    new_student,
    upcoming,
)
from tests.support.programs import BROKEN, CLASSIC_MAP, SLUG

pytestmark = pytest.mark.in_process


@pytest.fixture
def server(own_server):
    yield own_server
    delete_assignments(own_server)


def sees(client, slug=SLUG):
    listed = slug in [problem["slug"] for problem in all_items(client, "/problems")]
    assert client.get(f"/problems/{slug}").status_code == (200 if listed else 404)
    return listed


def test_an_assignment_comes_back_as_it_was_given(server):
    body = {
        "slug": "week-3",
        "title": "第三周",
        "problems": [OTHER, SLUG],
        "opens_at": "2020-03-01T08:00:00+08:00",
        "due_at": "2020-03-08T00:00:00Z",
        "closes_at": "9999-12-31T23:59:59Z",
        "late_penalty_percent_per_day": 10,
    }
    view = server.admin.post("/assignments", json=body).json()

    expected = body | {"opens_at": "2020-03-01T00:00:00Z", "accepts": ["source"], "sections": []}
    assert {name: view[name] for name in expected} == expected
    assert (view["state"], view["max_total"]) == ("late", 200)
    assert all_items(server.admin, "/assignments") == [view]
    assert "already" in refusal(server.admin.post("/assignments", json=body), 409)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"due_at": "2030-03-01T08:00:00"}, "zone"),
        ({"opens_at": "2020-03-01"}, "zone"),
        ({"opens_at": 20200301}, "zone"),
        ({"closes_at": "9999-12-31T23:59:59-08:00"}, "out of range"),
        ({"due_at": in_days(-11)}, "is before `opens_at`"),
        ({"closes_at": in_days(4)}, "is before `due_at`"),
        ({"problems": ["missing\0"]}, "no problem"),
        ({"problems": [SLUG, SLUG]}, "more than once"),
        ({"problems": []}, "problems"),
        ({"late_penalty_percent_per_day": 101}, "late_penalty"),
        ({"accepts": []}, "accepts"),
        ({"sections": [" "]}, "cannot be empty"),
        ({"title": " \n"}, "cannot be empty"),
        ({"deadline": "soon"}, "deadline"),
    ],
)
def test_a_bad_field_is_named_and_nothing_is_stored(server, fields, cause):
    path = assign(server)
    before = all_items(server.admin, "/assignments")

    assert cause in refusal(server.admin.post("/assignments", json=assignment_body(**fields)), 422)
    assert cause in refusal(server.admin.patch(path, json=as_json(**{"title": "X"} | fields)), 422)
    assert all_items(server.admin, "/assignments") == before


@pytest.mark.parametrize("slug", ["", "a/b", "..", 'a"b', "a\n", "a" * 65])
def test_a_slug_is_safe_in_a_path_and_a_file_name(server, slug):
    response = server.admin.post("/assignments", json=assignment_body(slug=slug))
    assert "slug" in refusal(response, 422)


def test_a_change_keeps_what_it_leaves_out(server):
    path = assign(server, sections=["A", "B"], problems=[SLUG, OTHER], explanations=False)
    before = server.admin.get(path).json()

    after = change(server, path, problems=[OTHER, SLUG], sections=["B", " C ", "C"], title="a\0")

    changed = {"problems": [OTHER, SLUG], "sections": ["B", "C"], "title": "a\ufffd"}
    assert after == before | changed | {
        name: after[name] for name in ("students", "version", "warnings")
    }


def test_without_a_closing_time_it_closes_when_it_is_due(server):
    view = change(server, assign(server, closes_at=None), due_at=in_days(20))
    assert view["closes_at"] == view["due_at"]


def test_a_student_has_the_assignments_of_their_section(server):
    student = new_student(server, section="一班")
    paths = [assign(server, sections=each) for each in ([], ["一班", "二班"], ["二班"])]

    listed = all_items(student, "/assignments", limit=1)

    assert [f"/assignments/{each['slug']}" for each in listed] == paths[:2]
    assert "no assignment" in refusal(student.get(paths[2]), 404)


def test_an_extension_moves_one_students_times(server):
    student, other = server.new_user(), server.new_user()
    path = assign(server, due_at=in_days(-3), closes_at=in_days(-1))

    def times(client):
        view = client.get(path).json()
        moments = [datetime.fromisoformat(view[name]) for name in ("due_at", "closes_at")]
        return view["state"], view["extended"], *moments

    usual = times(other)
    extend(server, path, student, due_at=(due := in_days(-2)))
    assert times(student) == ("closed", True, due, usual[3])
    extend(server, path, student, due_at=due, closes_at=(closes := in_days(1)))
    assert times(student) == ("late", True, due, closes)
    granted = extend(server, path, student, due_at=(due := in_days(2)), reason="ill")
    assert times(student) == ("open", True, due, due)
    assert "ill" not in student.get(path).text
    assert all_items(server.admin, f"{path}/extensions") == [granted]
    assert times(other) == usual

    assert server.admin.delete(f"{path}/extensions/{student.username}").status_code == 204
    assert times(student) == usual


def test_a_bad_extension_is_refused(server):
    name, path = server.new_user().username, f"{assign(server)}/extensions"

    def put(username, **fields):
        return server.admin.put(f"{path}/{username}", json=as_json(**fields))

    assert "zone" in refusal(put(name, due_at="2099-01-01T00:00:00"), 422)
    assert "before the assignment" in refusal(put(name, due_at=in_days(1)), 422)
    assert "closes_at" in refusal(put(name, due_at=in_days(7), closes_at=in_days(6)), 422)
    assert "not a student" in refusal(put("admin", due_at=in_days(7)), 422)
    assert "no user" in refusal(put("nobody", due_at=in_days(7)), 404)
    assert "no extension" in refusal(server.admin.delete(f"{path}/{name}"), 404)


def test_an_unseen_problem_is_like_a_missing_one_on_every_route(server):
    student = server.new_user()
    upcoming(server, hide_problems=True)
    case_id = str(case_ids(server, "sample")[0])
    paths = server.admin.get(f"{server.url}/openapi.json").json()["paths"]
    bodies = [{}, {"json": BROKEN}, {"json": BROKEN | {"input": "1"}}, {"content": CLASSIC_MAP}]

    def answers(method, path, slug, case):
        url = server.url + path.replace("{slug}", slug).replace("{case_id}", case)
        texts = [student.request(method, url, **body).text for body in bodies]
        return [text.replace(slug, "").replace(f"case {case}", "") for text in texts]

    for path, methods in paths.items():
        if path.startswith(("/api/v1/problems/{slug}", "/api/v1/cases/")):
            for method in methods:
                unseen = answers(method, path, SLUG, case_id)
                missing = answers(method, path, "no-such-one", case_id * 9)
                assert unseen == missing, (method, path)
    refusal(student.post(SUBMIT, json={"answers": {case_id: "8"}}), 404)


def test_problems_are_named_once_the_assignment_opens(server):
    student = server.new_user()
    path, other = upcoming(server, hide_problems=True), upcoming(server, problems=[SLUG, OTHER])

    assert SLUG not in student.get("/assignments").text
    assert student.get(path).json()["problem_count"] == 1
    assert student.get(other).json()["problems"] == [OTHER]
    assert (sees(student), sees(student, OTHER), sees(server.admin)) == (False, True, True)

    change(server, path, opens_at=in_days(-1))
    assert student.get(path).json()["problems"] == [SLUG]
    assert sees(student)
    assert all_items(student, CASES)


def test_sections_that_open_at_different_times(server):
    students = [new_student(server, section=each) for each in ("early", "later", "neither")]
    early = upcoming(server, hide_problems=True, sections=["early"])
    later = upcoming(server, hide_problems=True, sections=["later"])

    assert [sees(each) for each in students] == [False, False, False]
    change(server, early, opens_at=in_days(-1))
    assert [sees(each) for each in students] == [True, False, False]
    change(server, later, opens_at=in_days(-1))
    assert [sees(each) for each in students] == [True, True, True]


def test_a_problem_that_was_given_before_stays_but_is_not_named(server):
    student = server.new_user()
    assign(server, due_at=in_days(-2), closes_at=in_days(-1))
    exam = upcoming(server, hide_problems=True)

    assert sees(student)
    assert student.get(exam).json()["problems"] == []


def test_explanations_are_off_while_any_such_assignment_is_open_to_the_student(own_process):
    server = own_process
    student = server.new_user()
    explanation = f"/submissions/{student.judged(SLUG, **BROKEN)['id']}/explanation"

    def are_off(client=student):
        return client.get(explanation).json()["state"] == "turned_off"

    assign(server)
    assign(server, explanations=False, sections=["another"])
    assert not are_off()
    exam = assign(server, explanations=False)
    assert are_off()
    assert not are_off(server.admin)
    change(server, exam, due_at=in_days(-2), closes_at=in_days(-1))
    assert not are_off()
    extend(server, exam, student, due_at=in_days(1))
    assert are_off()


def test_a_hidden_problem_appears_only_to_those_whose_assignment_has_opened(server):
    early, later = (new_student(server, section=each) for each in ("early", "later"))
    path = f"/problems/{SLUG}"

    def seen_by():
        return [each.get(path).status_code == 200 for each in (early, later)]

    assert server.admin.patch(path, json={"hidden": True}).json()["hidden"] is True
    try:
        coming = upcoming(server)
        assert (seen_by(), early.get(coming).json()["problems"]) == ([False, False], [])
        assign(server, sections=["early"])
        assert seen_by() == [True, False]
    finally:
        server.admin.patch(path, json={"hidden": False})
    assert seen_by() == [True, True]
