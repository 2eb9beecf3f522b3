"""Scoreboards: their rules, what they follow, who reads them, the freeze and its reveal."""

import time
from contextlib import closing

import pytest

from app.domain.permissions import Actor, Role
from app.services.grading.scoreboards import keeping
from app.services.operations import startup
from app.settings import Settings
from tests.support.api import all_items, refusal
from tests.support.contests import board, rejudge, reveal, send, set_contest, sheet_of, summary
from tests.support.exams import at, extend, minute
from tests.support.term import ok, plain

pytestmark = pytest.mark.in_process


def totals(reader, path, *students, **query):
    rows = board(reader, path, **query)
    return [
        tuple(rows[it.username][key] for key in ("rank", "solved", "penalty")) for it in students
    ]


def cell(reader, path, student, *keys, **query):
    """Of the first problem."""
    found = board(reader, path, **query)[student.username]["cells"][0]
    return tuple(found[key] for key in keys)


def code(response):
    refusal(response, 403, 404, 409, 422)
    return response.json()["code"]


def test_icpc_counts_whole_minutes_and_only_rejections_before_a_solve(term):
    one, other, ann, bob = term.problem(), term.problem(), term.member(), term.member()
    path = set_contest(term, one, other, opens=10, closes_at=minute(999))
    send(term, 9, bob, one, "AC")
    for when, verdict in enumerate(("WA", "CE", "JE", "TLE"), 11):
        send(term, when, ann, one, verdict)
    send(term, 20, ann, one, "AC", 99)
    send(term, 40.999, ann, one, "AC")
    send(term, 41, ann, one, "WA")
    send(term, 42, ann, other, "WA", 100)
    send(term, 300, bob, other, "AC")
    send(term, 300.01, bob, one, "AC")
    send(term, 310, term.member(role="assistant"), one, "AC")
    assert totals(term.admin, path, ann, bob) == [(1, 1, 30 + 3 * 20), (2, 1, 290)]
    assert len(board(ann, path)) == 2


def test_ties_go_by_the_last_solve_and_true_ties_share_a_rank(term):
    problems = [term.problem() for _ in range(3)]
    path = set_contest(term, *problems)
    solves = [(20, 30, 40), (20, 20, 50), (10, 30, 50), (30.9, 50.9, 10.9), (10, 20, 60), ()]
    students = [term.member() for _ in solves]
    for student, minutes in zip(students, solves, strict=True):
        for problem, when in zip(problems, minutes, strict=False):
            send(term, when, student, problem, "AC")
    assert [rank for rank, *_ in totals(term.admin, path, *students)] == [1, 2, 2, 2, 5, 6]


def test_ioi_adds_the_best_of_each_subtask_where_the_score_is_their_sum(term):
    problem, (ann, bob, cat) = term.problem(), (term.member() for _ in range(3))
    path = set_contest(term, problem, scoreboard="ioi", points={problem: 50})
    for scores in ((20, 0, 0), (0, 30, 0), (10, 0, 0)):
        send(term, 5, ann, problem, "WA", sum(scores), sheet_of(scores, (20, 30, 50)))
    send(term, 9, bob, problem, "WA", 50)
    # This problem takes its best group, so the groups must not be added.
    for scores in ((40, 0), (0, 30)):
        send(term, 9, cat, problem, "WA", max(scores), sheet_of(scores, (100, 100)))
    rows = board(ann, path).values()
    assert [(row["rank"], row["score"]) for row in rows] == [(1, 25), (1, 25), (3, 20)]
    assert term.total(ann, path) == (15, 50)
    send(term, 30, ann, problem, "WA", 50, sheet_of((0, 0, 50), (20, 30, 50)))
    assert cell(bob, path, ann, "score", "minute", "first") == (50, 30, True)
    term.change(path, partial_credit=False)
    assert {row["score"] for row in board(ann, path).values()} == {0}


def test_a_first_solve_waits_for_earlier_submissions_and_follows_rejudges(term):
    problem, ann, bob = term.problem(), term.member(), term.member()
    path = set_contest(term, problem)
    slow = send(term, 5.1, ann, problem, None)
    send(term, 5.2, bob, problem, "AC")
    assert cell(bob, path, bob, "solved", "first") == (True, False)
    for verdict, first in (("AC", [ann]), ("WA", [bob]), ("JE", [])):
        rejudge(term, slow, verdict)
        assert [it for it in (ann, bob) if cell(bob, path, it, "first")[0]] == first


def test_it_follows_edits_moves_and_removals(term):
    problem, ann, bob, cat = term.problem(), *map(term.member, "AAA")
    path = set_contest(term, problem, sections=["A"])
    send(term, 30, ann, problem, "AC")
    send(term, 40, bob, problem, "WA")
    assert len(board(term.admin, path)) == 3
    for student in (bob, cat):
        term.place(student, "B")
    send(term, 50, bob, problem, "AC")
    term.change(path, opens_at=minute(10))
    assert totals(term.admin, path, ann, bob) == [(1, 1, 20), (2, 0, 0)]
    term.change(path, languages=["c"])
    assert totals(term.admin, path, ann) == [(1, 0, 0)]
    ok(term.admin.delete(f"{term.path}/members/{ann.username}"))
    assert list(board(term.admin, path)) == [bob.username]
    assert term.change(path, title="Still one")["scoreboard"] == "icpc"
    assert term.change(path, scoreboard=None)["scoreboard"] is None
    assert code(bob.get(f"{path}/scoreboard")) == "no-scoreboard"
    assert code(cat.get(f"{path}/scoreboard")) == "no-assignment"
    assert code(term.admin.patch(path, json={"scoreboard": "acm"}))


def test_minutes_run_from_a_student_s_own_start_and_the_paper_stays_unseen(term):
    problem, ann, bob = term.problem(), term.member(), term.member()
    path = set_contest(term, problem, duration_minutes=60, hide_problems=True)
    extend(term, path, bob, opens_at=minute(1000), due_at=minute(1100))
    at(term, 100)
    ok(ann.post(f"{path}/start"))
    send(term, 130, ann, problem, "AC")
    assert problem in ann.get(f"{path}/scoreboard").text
    at(term, 1010)
    for tail in ("", "/summary"):
        assert problem not in bob.get(f"{path}/scoreboard{tail}").text
    assert cell(ann, path, ann, "first") == (True,)
    ok(bob.post(f"{path}/start"))
    send(term, 1020, bob, problem, "AC")
    assert totals(bob, path, bob, ann) == [(1, 1, 10), (2, 1, 30)]
    term.change(path, hide_until_release=True)
    assert problem not in ann.get(f"{path}/scoreboard").text
    term.change(path, allowed_networks=["10.0.0.0/8"])
    assert code(bob.get(f"{path}/scoreboard")) == "network-not-allowed"


def test_an_assistant_learns_no_unopened_problem_and_reads_only_their_sections_truly(term):
    problem, ann, _ = term.problem(), term.member("A"), term.member("B")
    assistant = term.member("A", role="assistant")
    path = set_contest(term, problem, opens=10, hide_problems=True)
    assert summary(assistant, path)["problems"] == summary(ann, path)["problems"] == []
    at(term, 10)
    assert summary(assistant, path)["problems"][0]["problem"] == problem
    assert list(board(assistant, path)) == [ann.username]
    assert board(assistant, path, view="public") == board(ann, path)


def test_classmates_never_see_a_user_name_with_a_name(term):
    ann, bob = term.member(), term.member()
    path = set_contest(term, term.problem())
    ok(term.admin.patch(f"/users/{bob.username}", json={"name": "Bo Lin"}))
    assert board(ann, path)[bob.username]["name"] == ""
    for naming, is_named in (("names", True), ("aliases", False)):
        term.change(path, scoreboard_names=naming)
        text = ann.get(f"{path}/scoreboard").text
        assert (bob.username in text, "Bo Lin" in text) == (False, is_named)
        assert summary(bob, path)["own"]["user"] in board(ann, path)
        assert board(term.admin, path)[bob.username]["name"] == "Bo Lin"


def test_without_a_limit_all_rows_come_and_an_unchanged_board_is_not_sent_again(term):
    problem, students = term.problem(), [term.member() for _ in range(53)]
    path = set_contest(term, problem)
    address = f"{path}/scoreboard"
    whole = term.admin.get(address)
    assert whole.json() == {"items": all_items(term.admin, address, limit=20), "next": None}
    assert (len(whole.json()["items"]), whole.headers["content-encoding"]) == (53, "gzip")
    assert term.admin.get(address, headers={"Accept-Encoding": "identity"}).text == whole.text
    assert code(term.admin.get(f"{address}?cursor=x")) == "bad-cursor"
    assert "section" in ok(term.admin.get(f"{address}?section=A"))["notes"][0]
    seen = {"If-None-Match": whole.headers["etag"]}
    assert term.admin.get(address, headers=seen).status_code == 304
    send(term, 1, students[0], problem, "WA")
    assert term.admin.get(address, headers=seen).status_code == 200


def test_a_crowd_shares_one_check_for_a_while_and_another_server_needs_no_notice(term, monkeypatch):
    problem, crowd = term.problem(), [term.member() for _ in range(keeping.CROWD + 2)]
    path, settings = set_contest(term, problem), term.server.settings
    monkeypatch.setattr(keeping, "SHARED_SECONDS", 600)
    monkeypatch.setattr(keeping, "CROWD_SECONDS", 600)
    staff = Actor(0, "", Role.INSTRUCTOR, course=term.slug)
    elsewhere = Settings(data_dir=term.server.data_dir, database_url=settings["database_url"])
    with closing(startup.connect(elsewhere)) as database:

        def solved_there():
            found = keeping.current(database, staff, path.rpartition("/")[2], time.monotonic())
            return sum(each.true.solved for each in found.contestants.values())

        for student in crowd:
            board(student, path)
        assert solved_there() == 0
        send(term, 7, crowd[0], problem, "AC")
        assert solved_there() == 1
    assert totals(crowd[1], path, crowd[0]) == [(1, 0, 0)]
    assert totals(term.admin, path, crowd[0]) == totals(crowd[1], path, crowd[0]) == [(1, 1, 7)]


@pytest.fixture
def frozen(term):
    """It is minute 290. Ann leads with one problem, and the others' results are frozen."""
    one, other, ann, bob, cat = term.problem(), term.problem(), *map(term.member, "AAA")
    path = set_contest(term, one, other, freeze_minutes=60)
    send(term, 100, cat, one, "WA")
    send(term, 239.99, ann, one, "AC")
    send(term, 240, bob, one, "WA")
    send(term, 250, cat, one, "AC")
    send(term, 260, cat, one, "CE")
    send(term, 270, cat, other, "AC")
    send(term, 290, ann, one, "WA")
    return path, one, ann, bob, cat


def test_a_freeze_shows_later_submissions_as_pending_except_to_their_author(term, frozen):
    path, _, ann, bob, cat = frozen
    assert totals(bob, path, ann, bob, cat) == [(1, 1, 239), (2, 0, 0), (2, 0, 0)]
    assert [cell(bob, path, it, "attempts", "pending") for it in (ann, bob, cat)] == [
        (1, 0),
        (0, 1),
        (1, 2),
    ]
    assert totals(term.admin, path, cat) == [(1, 2, 540)]
    assert board(term.admin, path, view="public") == board(bob, path) == board(cat, path)
    own = summary(cat, path)["own"]
    assert (own["rank"], own["solved"], own["cells"][1]["first"]) == (2, 2, False)


def test_the_reveal_goes_from_the_bottom_and_can_be_undone(term, frozen):
    path, _, ann, bob, cat = frozen
    before = board(bob, path)
    assert code(reveal(term, path, "next")) == "contest-running"
    at(term, 301)
    assert code(reveal(term, path, "undo")) == "nothing-revealed"
    lowest_first = sorted((bob, cat), key=lambda it: it.username, reverse=True)
    steps = [ok(reveal(term, path, "next"))["last_revealed"] for _ in range(3)]
    assert steps[0]["user"] == lowest_first[0].username
    assert [
        (it["user"], it["label"], it["rank"]) for it in steps if it["user"] != bob.username
    ] == [
        (cat.username, "A", 2),
        (cat.username, "B", 1),
    ]
    assert code(reveal(term, path, "next")) == "nothing-frozen"
    assert totals(bob, path, cat, ann, bob) == totals(term.admin, path, cat, ann, bob)
    assert not summary(bob, path)["frozen"]
    assert ok(reveal(term, path, "undo"))["frozen_cells"] == 1
    assert totals(bob, path, cat) == [(2, 1, 270)]
    ok(reveal(term, path, "reset"))
    assert board(bob, path) == before
    assert ok(reveal(term, path, "all"))["frozen_cells"] == 0
    ok(reveal(term, path, "undo"))
    assert board(bob, path) == before
    entries = all_items(term.admin, f"{term.path}/audit", action="scoreboard.revealed")
    assert [it["after"]["revealed"] for it in entries] == ["nothing", "all", "nothing", "in steps"]
    ok(reveal(term, path, "next"))
    ok(term.admin.delete(path))


def test_more_time_thaws_nothing(term, frozen):
    path, _, _, bob, cat = frozen
    before = board(bob, path)
    extend(term, path, cat, extra_minutes=30)
    assert code(term.admin.patch(path, json=plain({"due_at": minute(330)}))) == "would-unfreeze"
    assert board(bob, path) == before
    term.change(path, due_at=minute(330), freeze_minutes=90)
    assert board(bob, path) == before
    term.change(path, freeze_minutes=None)
    assert totals(bob, path, cat) == [(1, 2, 540)]
    assert code(reveal(term, path, "all")) == "no-freeze"


def test_a_move_to_a_later_section_thaws_nothing(term):
    problem, ann, bob, _ = term.problem(), *map(term.member, "AAB")
    later = {"B": {"due_at": minute(600)}}
    path = set_contest(term, problem, freeze_minutes=60, section_times=later)
    at(term, 100)
    term.place(ann, "B")
    for student in (ann, bob):
        send(term, 250, student, problem, "AC")
    at(term, 260)
    term.place(bob, "B")
    assert totals(ann, path, ann, bob) == [(1, 1, 250), (2, 0, 0)]


def test_a_second_sitting_and_a_copy_are_frozen_anew_and_an_archive_is_not(term, frozen):
    path, one, ann, bob, _ = frozen
    at(term, 301)
    ok(reveal(term, path, "all"))
    extend(term, path, bob, opens_at=minute(1000), due_at=minute(1300))
    send(term, 1239, bob, one, "WA")
    send(term, 1240, bob, one, "AC")
    assert cell(ann, path, bob, "attempts", "pending") == (1, 1)
    ok(term.admin.post(f"{term.path}/copy", json={"slug": f"{term.slug}-2", "title": "Again"}))
    copy = path.replace(term.slug, f"{term.slug}-2")
    assert (ok(term.admin.get(copy))["freeze_minutes"], summary(term.admin, copy)["steps"]) == (
        60,
        0,
    )
    at(term, 1301)
    term.change(term.path, archived=True)
    assert cell(ann, path, bob, "minute") == (240,)


def test_each_personal_clock_has_its_own_freeze_which_handing_in_does_not_move(term):
    problem, ann, bob = term.problem(), term.member(), term.member()
    path = set_contest(term, problem, duration_minutes=60, freeze_minutes=10)
    for student in (ann, bob):
        ok(student.post(f"{path}/start"))
    send(term, 20.5, ann, problem, "AC")
    ok(ann.post(f"{path}/hand-in"))
    send(term, 55, bob, problem, "AC")
    assert totals(ann, path, ann, bob) == [(1, 1, 20), (2, 0, 0)]


def test_another_scoreboard_tells_nothing_that_is_frozen_or_withheld(term, frozen):
    path, one, ann, bob, cat = frozen
    homework = set_contest(term, one, due=9999, scoreboard="ioi")
    assert [cell(bob, homework, it, "score") for it in (ann, cat)] == [(100,), (0,)]
    at(term, 301)
    term.change(path, withhold_results=True)
    assert code(reveal(term, path, "all")) == "results-withheld"
    for each in (path, homework):
        assert {row["solved"] for row in board(ann, each).values()} == {0}
        assert summary(ann, each)["own"]["solved"] == 0
    term.change(path, feedback_released=True)
    assert totals(bob, path, ann, cat) == [(1, 1, 239), (2, 0, 0)]
    ok(reveal(term, path, "all"))
    assert cell(bob, homework, cat, "score") == (100,)
