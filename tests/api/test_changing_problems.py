"""What changed cases and limits do to results, old and new."""

import pytest

from tests.support.api import (
    CASES,
    SUBMIT,
    all_items,
    finished_judgings,
    refusal,
    upload,
)
from tests.support.programs import ACCEPTED, ECHO, SLUG, WRONG, corridor


@pytest.fixture
def student(own_server):
    return own_server.new_user()


def result_on(client, submission, case):
    results = client.get(f"/submissions/{submission['id']}").json()["cases"]
    return next((each for each in results if each["case_id"] == case["id"]), None)


def test_a_retired_case_is_still_named_by_old_results(own_server, student):
    admin, case = own_server.admin, upload(own_server, corridor(4), "open")
    old = student.judged(SLUG, **ACCEPTED)
    assert admin.delete(f"/cases/{case['id']}").status_code == 204

    assert result_on(student, old, case)["name"] == case["name"]
    assert result_on(student, student.judged(SLUG, **ACCEPTED), case) is None
    assert case["id"] not in [each["id"] for each in all_items(admin, CASES)]
    assert admin.get(f"/cases/{case['id']}/input").text == corridor(4)
    refusal(student.get(f"/cases/{case['id']}/input"), 404)
    refusal(admin.delete(f"/cases/{case['id']}"), 404)
    refusal(admin.patch(f"/cases/{case['id']}", json={"visibility": "open"}), 404)


def test_hiding_a_case_hides_it_in_old_results_for_good(own_server, student):
    case = upload(own_server, corridor(5), "sample")
    old = student.judged(SLUG, **ECHO)
    assert result_on(student, old, case)["output"] == corridor(5)

    changed = own_server.admin.patch(f"/cases/{case['id']}", json={"visibility": "hidden"})
    assert changed.json()["visibility"] == "hidden"
    refusal(student.get(f"/cases/{case['id']}/input"), 404)
    hidden = result_on(student, old, case)
    assert hidden["input"] is hidden["output"] is hidden["expected"] is None
    own_server.admin.delete(f"/cases/{case['id']}")
    assert result_on(student, old, case) == hidden


def test_opening_a_case_does_not_show_runs_made_while_it_was_hidden(own_server, student):
    case = upload(own_server, corridor(6))
    old = student.judged(SLUG, **ECHO)
    own_server.admin.patch(f"/cases/{case['id']}", json={"visibility": "sample"})
    assert student.get(f"/cases/{case['id']}/expected").text == "6\n"
    assert result_on(student, old, case)["output"] is None
    visibilities = [each["visibility"] for each in student.judged(SLUG, **ECHO)["cases"]]
    assert visibilities == sorted(visibilities, key=["sample", "open", "hidden"].index)


def test_renaming(own_server):
    path = f"/cases/{upload(own_server, corridor(7))['id']}"
    assert own_server.admin.patch(path, json={"name": " week  3 "}).json()["name"] == "week 3"
    refusal(own_server.admin.patch(path, json={"name": " ", "visibility": "open"}), 422)
    assert own_server.admin.patch(path, json={}).json()["visibility"] == "hidden"


def test_a_rejudge_uses_new_limits_and_keeps_the_old_judging(own_server, student):
    admin = own_server.admin
    hungry = ACCEPTED["source"].replace(
        "int main(void) {",
        "volatile char table[30 << 20];\n"
        "int main(void) { for (int i = 0; i < 30 << 20; i += 4096) table[i] = 1;",
    )
    old = student.judged(SLUG, language="c", source=hungry)
    changed = admin.patch(f"/problems/{SLUG}", json={"memory_limit_mb": 16}).json()
    assert (changed["memory_limit_mb"], changed["time_limit_ms"]) == (16, 1000)
    assert student.get(f"/submissions/{old['id']}").json()["verdict"] == "AC"

    response = admin.post(f"/problems/{SLUG}/rejudge")
    admin.patch(f"/problems/{SLUG}", json={"memory_limit_mb": 64})
    assert response.json()["queued"] == len(all_items(admin, "/submissions", problem=SLUG))
    judgings = finished_judgings(student, old["id"])
    assert [(each["verdict"], each["current"]) for each in judgings] == [
        ("AC", False),
        ("MLE", True),
    ]
    assert [each["revision"] for each in judgings] == [old["revision"], changed["revision"]]
    assert [each["id"] for each in all_items(student, "/submissions", verdict="MLE")] == [old["id"]]


@pytest.mark.parametrize("change", [{"time_limit_ms": 0}, {"memory_limit_mb": 10**30}, {"x": 1}])
def test_a_bad_limit_is_named(own_server, change):
    assert min(change) in refusal(own_server.admin.patch(f"/problems/{SLUG}", json=change), 422)


def test_a_problem_without_cases_accepts_nothing(own_server, student):
    slug, admin = "tempter-of-the-bone", own_server.admin
    old = student.judged(slug, **WRONG)
    for case in all_items(admin, f"/problems/{slug}/cases"):
        admin.delete(f"/cases/{case['id']}")
    assert "no test case" in refusal(student.post(SUBMIT.replace(SLUG, slug), json=WRONG), 409)

    admin.post(f"/submissions/{old['id']}/rejudge")
    assert [each["verdict"] for each in finished_judgings(student, old["id"])] == ["WA", "JE"]
    assert student.get(f"/submissions/{old['id']}").json() == old
