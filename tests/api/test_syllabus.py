"""Points, weights, dropping, late days and languages, and what students are told of them."""

from datetime import datetime

import pytest

from tests.support.api import all_items, refusal
from tests.support.term import day, ok, plain

pytestmark = pytest.mark.in_process

LATE = {"closes": 12, "late_penalty_percent_per_day": 30}


def told(student, submission_id):
    view = ok(student.get(f"/submissions/{submission_id}"))
    return [(each["points"], each["late_days"]) for each in view["counts_for"]], view[
        "counts_message"
    ]


def test_points_and_all_or_nothing(term):
    student, first, second = term.member(), term.problem(), term.problem()
    path = term.assign(first, second, points={first: 12.5})
    term.send(student, first, 100)
    term.send(student, second, 60)
    assert term.total(student) == (72.5, 112.5)

    assert term.change(path, problems=[second, first], partial_credit=False)["points"] == {
        first: 12.5,
        second: 100,
    }
    assert term.total(student) == (12.5, 112.5)
    assert type(term.change(path, points={})["max_total"]) is int


@pytest.mark.parametrize(
    "fields",
    [
        {"points": {"nothing": 5}},
        {"weight": -1},
        {"weight": "NaN"},
        {"languages": ["klingon"]},
        {"section_times": {"A": {"due_at": day(-1)}}},
    ],
    ids=str,
)
def test_a_wrong_setting_changes_nothing(term, fields):
    path = term.assign(term.problem())
    before = ok(term.admin.get(path))

    refusal(term.admin.patch(path, json=plain({"title": "Half stored", **fields})), 422)

    assert ok(term.admin.get(path)) == before


def test_weights_dropping_and_the_total_so_far(term):
    student = term.member()
    term.change(term.path, drop_lowest={"homework": 1})
    for score in (100, 20, 50):
        term.assign(problem := term.problem(), category="homework", weight=10)
        term.send(student, problem, score)
    term.assign(term.problem(), category="homework", weight=10, opens=20, due=21)
    exam = term.assign(term.problem(), weight=60, opens=30, due=31)

    row = ok(student.get(f"{term.path}/grades"))

    assert row == term.row(student)
    assert [row[name] for name in ("total_so_far", "max_so_far", "total", "max_total")] == [
        15,
        20,
        15,
        90,
    ]
    assert [each["dropped"] for each in row["assignments"]] == [False, True, False, False, False]
    line = term.admin.get(f"{term.path}/gradebook?format=csv").text.splitlines()[1]
    assert ",10,2,5,0,0,15,90," in line
    assert line.endswith(": dropped")
    term.change(exam, weight=None)
    assert term.total(student) == (15, 130)


def test_free_late_days_are_spent_in_order_and_only_where_they_help(term):
    student, problems = term.member(), [term.problem() for _ in range(4)]
    term.change(term.path, late_days=3)
    for number, problem in enumerate(problems):
        term.assign(problem, due=7 + number / 100, uses_late_days=number != 1, **LATE)
    term.send(student, problems[0], 100)
    term.go_to(8.5)
    assert "100 of 100" in ok(student.get(f"/problems/{problems[2]}/worth"))["message"]

    sent = [term.send(student, problem, 100) for problem in problems]

    row = term.row(student)
    assert [(each["total"], each["late_days_spent"]) for each in row["assignments"]] == [
        (100, 0),
        (40, 0),
        (100, 2),
        (70, 1),
    ]
    assert row["late_days_left"] == 0
    credits, message = told(student, sent[3])
    assert credits == [(70, 2)]
    assert message.endswith("70 of 100 · 2 days late · using 1 free late day.")


@pytest.mark.parametrize(("calendar_days", "late_days"), [(True, 1), (False, 2)])
def test_the_hour_that_autumn_adds_costs_no_day(term, calendar_days, late_days):
    term.change(term.path, time_zone="Europe/Berlin")
    student, problem = term.member(), term.problem()
    times = {"due_at": "2031-10-25T23:59:00+02:00", "closes_at": "2031-10-30T00:00:00Z"}
    term.assign(problem, calendar_days=calendar_days, **times)
    term.clock.moment = datetime.fromisoformat("2031-10-26T23:30:00+01:00")

    assert told(student, term.send(student, problem, 100))[0] == [(100, late_days)]


def test_a_submission_says_what_it_counts_for_or_why_not(term):
    student, problem = term.member(), term.problem()
    assert told(student, term.send(student, problem, 100)) == (
        [],
        "Practice: it counts for no assignment.",
    )
    path = term.assign(
        problem, slug="week", opens=1, languages=["Python"], points={problem: 50}, **LATE
    )

    for at, language, credits, words in [
        (0.5, "python", [], "before week opens"),
        (2, "c", [], "week does not take this language"),
        (7.5, "python", [(35, 1)], "week: 35 of 50 · 1 day late"),
        (13, "python", [], "after week closed"),
    ]:
        term.go_to(at)
        worth = ok(student.get(f"/problems/{problem}/worth", params={"language": language}))
        found, message = told(student, term.send(student, problem, 100, language))
        assert (found, words in message) == (credits, True), message
        assert [(each["points"], each["late_days"]) for each in worth["counts_for"]] == credits
        assert len(worth["deadlines"]) == (at < 12)

    assert term.total(student, path) == (35, 50)
    listed = all_items(term.admin, "/submissions", course=term.slug, assignment="week")
    assert [len(each["counts_for"]) for each in listed] == [1, 0]


def test_nothing_tells_a_student_what_is_in_an_unopened_exam(term):
    student, problem = term.member(), term.problem()
    term.assign(problem, due=1)
    exam = term.assign(
        problem,
        slug="secret-exam",
        opens=3,
        hide_problems=True,
        text="About trees",
        points={problem: 7},
    )
    term.go_to(2.9)

    for response in (
        student.get(f"/submissions/{term.send(student, problem, 100)}"),
        student.get(f"/problems/{problem}/worth"),
    ):
        assert "secret-exam" not in response.text
    view = student.get(exam).text
    assert (f'"{problem}"' in view, "trees" in view) == (False, False)


def test_settings_that_do_nothing_get_a_warning(term):
    student, problem = term.member("A"), term.problem()
    given = term.assign(problem, slug="given")
    assert ok(term.admin.get(given))["warnings"] == []

    path = term.assign(
        problem, opens=1, hide_problems=True, late_penalty_percent_per_day=10, sections=["A", "a"]
    )

    penalty, section, hiding = ok(term.admin.get(path))["warnings"]
    assert ("does nothing" in penalty, '"a"' in section, "through given" in hiding) == (True,) * 3
    assert "adds no time" in term.extend(path, student, 7)["warnings"][0]
    assert term.extend(path, student, 8)["warnings"] == []
    assert "through given" in term.change(f"/problems/{problem}", hidden=True)["warnings"][0]


def test_a_later_attempt_takes_no_free_days_from_an_earlier_one(term):
    student, first, second = term.member(), term.problem(), term.problem()
    term.change(term.path, late_days=2)
    term.assign(first, due=6.9, **LATE)
    term.assign(second, **LATE)
    term.send(student, first, 90)
    term.go_to(8.5)
    assert "free" not in told(student, term.send(student, first, 0))[1]
    term.send(student, second, 100)

    assert "earns 40 of 100" in ok(student.get(f"/problems/{first}/worth"))["message"]
    term.send(student, first, 100)

    assert term.total(student) == (190, 200)
