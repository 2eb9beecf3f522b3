"""Personal maps."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.api import CASES, SUBMIT, all_items, finished_judgings, refusal, right_answers
from tests.support.course import OTHER, assign, cell, change, delete_assignments, new_student
from tests.support.in_process import InProcessServer
from tests.support.programs import SLUG, WRONG
from tests.support.server import Server, wait_until

PERSONAL = {"personal_maps": True, "accepts": ["source", "answers"], "sections": ["P"]}


@pytest.fixture
def server(own_server):
    yield own_server
    delete_assignments(own_server)


@pytest.fixture(scope="module")
def pair(own_server):
    return [new_student(own_server, section="P") for _ in range(2)]


def open_ids(student, cases=CASES):
    return [case["id"] for case in all_items(student, cases) if case["visibility"] == "open"]


def solved(server, student):
    return {
        str(each): server.admin.get(f"/cases/{each}/expected").text for each in open_ids(student)
    }


def test_each_student_has_maps_that_nobody_else_can_read(server, pair):
    shared, problem = open_ids(pair[0]), server.admin.get(f"/problems/{SLUG}").json()
    assign(server, **PERSONAL)

    first, second = map(open_ids, pair)
    inputs = {server.admin.get(f"/cases/{each}/input").text for each in shared + first + second}

    assert len(inputs) == 3 * len(shared)
    assert open_ids(server.admin) == open_ids(server.new_user()) == shared
    assert open_ids(server.admin, f"/problems/{SLUG}/personal-cases/{pair[0].username}") == first
    assert server.admin.get(f"/problems/{SLUG}").json() == problem
    assert pair[0].get(f"/cases/{first[0]}/input").text in inputs
    refusal(pair[0].get(f"/cases/{first[0]}/expected"), 404)
    refusal(pair[1].get(f"/cases/{first[0]}/input"), 404)


def test_copied_answers_earn_nothing(server, pair):
    author, copier = pair
    copier.judged(SLUG, answers=right_answers(server))
    path = assign(server, **PERSONAL)
    answers = solved(server, author)

    own = author.judged(SLUG, answers=answers)

    assert (own["verdict"], [str(each["case_id"]) for each in own["cases"]]) == ("AC", [*answers])
    assert [each["expected"] for each in own["cases"]] == [None] * len(answers)
    for copied in (answers, right_answers(server)):
        detail = refusal(copier.post(SUBMIT, json={"answers": copied}), 422)
        assert str(open_ids(copier)[0]) in detail
    copier.judged(SLUG, answers=dict(zip(solved(server, copier), answers.values(), strict=True)))
    assert [cell(server, path, each)["score"] for each in pair] == [100, 0]


def test_a_rejudge_uses_the_maps_that_were_answered(server, pair):
    student = pair[0]
    on_shared = student.judged(SLUG, answers=right_answers(server))
    path = assign(server, **PERSONAL)
    on_personal = student.judged(SLUG, answers=solved(server, student))

    for submission in (on_shared, on_personal):
        server.admin.post(f"/submissions/{submission['id']}/rejudge")
        before, after = finished_judgings(student, submission["id"])
        assert (after["verdict"], after["cases"]) == ("AC", before["cases"])
        change(server, path, personal_maps=False)


def test_programs_run_on_the_same_cases_for_everybody(server, pair):
    assign(server, **PERSONAL)
    open_ids(pair[0])

    cases = pair[0].judged(SLUG, **WRONG)["cases"]

    assert [each["case_id"] for each in cases] == [e["id"] for e in all_items(server.admin, CASES)]


def test_the_class_gets_its_maps_ahead_and_a_newcomer_gets_one_set(server, pair):
    assign(server, problems=[OTHER], **PERSONAL)
    made = f"/problems/{OTHER}/personal-cases"
    wait_until(lambda: open_ids(server.admin, f"{made}/{pair[1].username}"), "the class's maps")
    newcomer = new_student(server, section="P")

    with ThreadPoolExecutor(4) as pool:
        lists = list(pool.map(open_ids, [newcomer] * 4, [f"/problems/{OTHER}/cases"] * 4))

    assert len(lists[0]) == 4
    assert lists == [open_ids(server.admin, f"{made}/{newcomer.username}")] * 4


def test_a_class_s_maps_are_queued_with_the_assignment_and_made_by_a_worker(tmp_path):
    with InProcessServer(tmp_path) as without_workers:
        for _ in range(11):
            new_student(without_workers, section="P")
        assign(without_workers, **PERSONAL)
        assert without_workers.sql("SELECT count(*) FROM personal_map_jobs") == [(2,)]
        assert without_workers.sql("SELECT count(*) FROM personal_cases") == [(0,)]
    with Server(tmp_path) as server:
        waiting = "SELECT id FROM personal_map_jobs WHERE finished_at IS NULL"
        wait_until(lambda: not server.sql(waiting))
        assert server.sql("SELECT count(DISTINCT user_id) FROM personal_cases") == [(11,)]
