"""Languages, problems and their lists of cases."""

import pytest

from tests.support.api import CASES, all_items, case_ids, refusal
from tests.support.programs import CLASSIC_ANSWER, CLASSIC_MAP, SLUG

pytestmark = pytest.mark.in_process


def test_languages(shared_process):
    languages = all_items(shared_process.new_user(), "/languages", limit=2)
    assert [each["id"] for each in languages] == ["c", "cpp", "python"]
    assert all(each["name"] and each["version"][0].isdigit() for each in languages)


def test_problems(student):
    problems = all_items(student, "/problems", limit=1)
    assert [each["slug"] for each in problems] == [SLUG, "tempter-of-the-bone"]
    problem = student.get(f"/problems/{SLUG}").json()
    assert problem == problems[0]
    assert problem["title"] == "Battle City"
    assert "tank" in problem["statement"]
    assert (problem["time_limit_ms"], problem["memory_limit_mb"]) == (1000, 64)


@pytest.mark.parametrize(
    ("query", "accepted", "title"),
    [
        ("?lang=zh", "en", "坦克大战"),
        ("", "zh-CN,zh;q=0.9", "坦克大战"),
        ("", "fr", "Battle City"),
    ],
)
def test_the_readers_language(student, query, accepted, title):
    response = student.get(f"/problems/{SLUG}{query}", headers={"Accept-Language": accepted})
    assert response.json()["title"] == title


def test_students_get_all_but_the_hidden_cases(server, student):
    every = all_items(server.admin, CASES, limit=3)
    assert {case["visibility"] for case in every} == {"sample", "open", "hidden"}
    assert all(case["name"] for case in every)
    public = [case | {"warnings": None} for case in every if case["visibility"] != "hidden"]
    assert all_items(student, CASES, limit=2) == public


def test_a_case_is_plain_text(server, student):
    case_id = case_ids(server, "sample")[0]
    for part, text in (("input", CLASSIC_MAP), ("expected", CLASSIC_ANSWER)):
        response = student.get(f"/cases/{case_id}/{part}")
        assert response.headers["content-type"].startswith("text/plain")
        assert response.text == text


@pytest.mark.parametrize(
    "route", ["GET ", "GET /cases", "POST /cases", "POST /rejudge", "POST /submissions"]
)
def test_an_unknown_problem_is_named(server, route):
    method, rest = route.split(" ")
    response = server.admin.request(method, f"/problems/nope{rest}", json={"answers": {"1": "1"}})
    assert "nope" in refusal(response, 404)


def test_unknown_routes_and_methods(student):
    assert "/openapi.json" in refusal(student.get("/nothing"), 404)
    assert "PUT" in refusal(student.put("/problems"), 405)
    assert student.put("/cases/1").headers["allow"] == "DELETE, PATCH"
