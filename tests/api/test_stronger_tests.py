"""An instructor finds the gaps in a problem's cases, and closes them."""

import pytest

from tests.support import faulty
from tests.support.api import CASES, all_items, finished_judgings, refusal, sql
from tests.support.explaining import (
    explanation_of,
    finished_stress_run,
    retire_all_but_the_first_sample,
)
from tests.support.programs import ACCEPTED, BROKEN, SLUG

PROBLEM = f"/problems/{SLUG}"
TEMPTER = "/problems/tempter-of-the-bone"
MAZE = {"kind": "maze", "rows": 9, "columns": 11, "maps": 3, "seed": 1}


@pytest.fixture
def weak_server(own_server):
    retire_all_but_the_first_sample(own_server)
    return own_server


def generated_input(server, **changes):
    response = server.admin.post(f"{CASES}/generate", json=MAZE | changes)
    assert response.status_code == 201, response.text
    [case] = response.json()["items"]
    assert case["expected_output"] == server.admin.get(f"/cases/{case['id']}/expected").text
    return server.admin.get(f"/cases/{case['id']}/input").text


def test_the_bundled_cases_let_no_known_mistake_through(own_server):
    report = own_server.admin.get(f"{TEMPTER}/strength").json()
    assert report["let_through"] == []
    assert {item["caught"] for item in report["items"]} == {True}


def test_the_report_names_what_weak_cases_let_through(weak_server):
    def coverage(code):
        report = weak_server.admin.get(f"{PROBLEM}/strength").json()
        [item] = (each for each in report["items"] if each["code"] == code)
        assert (code in report["let_through"]) != item["caught"]
        return item["caught"], item["caught_only_openly"], item["case_ids"]

    assert coverage("bricks-cost-three") == (True, 1, [1])
    assert coverage("unreachable-not-minus-one") == (False, 0, [])
    made = weak_server.admin.post(f"{CASES}/generate", json=MAZE | {"kind": "cut-off"})
    assert coverage("unreachable-not-minus-one") == (True, 0, [made.json()["items"][0]["id"]])


def test_cases_are_generated_by_kind_size_and_seed(own_server):
    assert "maze" in [each["kind"] for each in all_items(own_server.admin, f"{PROBLEM}/generators")]
    first = generated_input(own_server)
    assert first.count("9 11\n") == 3
    assert generated_input(own_server) == first
    first_map = first[: first.index("9 11\n", 1)]
    for change in ({"seed": 2}, {"visibility": "open"}, {"maps": 1}):
        assert first_map not in generated_input(own_server, **change)


@pytest.mark.parametrize(
    ("change", "status", "cause"),
    [
        ({"kind": "castle"}, 422, "maze"),
        ({"rows": 301}, 422, "from 2 to 300"),
        ({"columns": 0}, 422, "from 2 to 300"),
        ({"size": 5}, 422, "size"),
        ({"rows": 300, "columns": 300, "maps": 5000}, 413, "16 MiB"),
    ],
)
def test_a_refused_generation_stores_nothing(own_server, change, status, cause):
    before = all_items(own_server.admin, CASES)
    assert cause in refusal(own_server.admin.post(f"{CASES}/generate", json=MAZE | change), status)
    assert all_items(own_server.admin, CASES) == before


def test_stress_finds_a_wrongly_accepted_program_and_adoption_rejects_it(weak_server):
    admin, student = weak_server.admin, weak_server.new_user()
    right = student.judged(SLUG, **ACCEPTED)
    lucky = student.judged(SLUG, **faulty.wrong_when("answer < 0"))
    assert (right["verdict"], lucky["verdict"]) == ("AC", "AC")

    run = finished_stress_run(weak_server)
    [failure] = run["failures"]
    assert (run["submissions"], run["failed"], run["not_tried"]) == (2, 1, 0)
    assert (failure["submission_id"], failure["user"]) == (lucky["id"], student.username)
    assert (failure["counterexample"]["cells"], failure["counterexample"]["expected"]) == (
        4,
        "-1\n",
    )
    assert all_items(admin, f"{PROBLEM}/stress")[0]["id"] == run["id"]
    assert explanation_of(student, lucky)["counterexample"] is None

    adopt = f"/stress/{run['id']}/adopt"
    assert "did not fail" in refusal(admin.post(adopt, json={"submissions": [right["id"]]}), 422)
    [case] = admin.post(adopt).json()["items"]
    # The random input as it was found: a student may be shown the smallest one tomorrow.
    assert (case["visibility"], case["maps"] > 100) == ("hidden", True)
    again = admin.post(adopt).json()
    assert again["items"] == []
    assert f"is case {case['id']} already" in again["notes"][0]

    admin.post(f"{PROBLEM}/rejudge")
    for submission, verdict in ((right, "AC"), (lucky, "WA")):
        assert finished_judgings(student, submission["id"])[-1]["verdict"] == verdict

    # As if a search for a counterexample had ended on that very input.
    explanation_of(student, lucky)
    sql(weak_server, "UPDATE stress_trials SET adopted_case_id = NULL")
    shown = "UPDATE explanations SET input_sha256 = (SELECT max(input_sha256) FROM stress_trials)"
    sql(weak_server, shown)
    refused = admin.post(adopt).json()
    assert refused["items"] == []
    assert "a student has had its input" in refused["notes"][0]


def test_a_map_too_hard_for_the_accepted_examples_brings_a_warning(own_server):
    # The door is walled in, and no classic cut notices.
    hard = "6 6 30\nS.....\n......\n......\n......\n.....X\n....XD\n"
    easy = own_server.admin.post(f"{TEMPTER}/cases", content="2 2 1\nSD\n..\n").json()
    assert easy["warnings"] == easy["items"][0]["warnings"] == []

    upload = own_server.admin.post(f"{TEMPTER}/cases?name=walled-in", content=hard * 1000).json()
    warning = "The accepted example cuts_at_the_start.c gets TLE on it."
    assert upload["warnings"] == [f"walled-in: {warning}"]
    assert all_items(own_server.admin, f"{TEMPTER}/cases")[-1]["warnings"] == [warning]


def test_the_failures_of_the_class_are_counted_by_hint(own_server):
    def report():
        return own_server.admin.get(f"{TEMPTER}/mistakes").json()

    assert report() == {"rejected": 0, "without_hint": 0, "items": []}
    silent = {"language": "c", "source": "int main(void) { return 0; }"}
    first, second = own_server.new_user(), own_server.new_user()
    sent = [(first, BROKEN), (first, BROKEN), (second, BROKEN), (second, silent)]
    for client, program in [*sent, (own_server.admin, BROKEN)]:
        explanation_of(client, client.judged("tempter-of-the-bone", **program))

    counted = report()
    assert (counted["rejected"], counted["without_hint"]) == (4, 0)
    assert [(each["code"], each["submissions"], each["students"]) for each in counted["items"]] == [
        ("compile-error", 3, 2),
        ("no-output", 1, 1),
    ]


def test_a_hint_counts_only_once_its_student_can_have_it(own_server):
    problem = f"/problems/{SLUG}"

    def hinted():
        report = own_server.admin.get(f"{problem}/mistakes").json()
        counted = sum(each["submissions"] for each in report["items"])
        return counted, report["rejected"] - report["without_hint"]

    def allow(explanations):
        own_server.admin.patch(problem, json={"explanations": explanations}).raise_for_status()

    before, student = hinted(), own_server.new_user()
    allow(False)
    submission = student.judged(SLUG, **BROKEN)
    assert explanation_of(own_server.admin, submission)["hints"]
    assert explanation_of(student, submission)["state"] == "turned_off"
    assert hinted() == before
    allow(True)
    assert hinted() == before
    assert explanation_of(student, submission)["hints"]
    assert hinted() == (before[0] + 1, before[1] + 1)
