"""Overrides, manual points, comments, regrades, frozen grades, and their audit trail."""

import io
import zipfile
from types import SimpleNamespace

import pytest

from tests.support.api import all_items, refusal
from tests.support.term import SOURCE, day, ok

pytestmark = pytest.mark.in_process


@pytest.fixture
def work(term):
    """A student has 60 of 80 automatic points, and a grader can add 20."""
    student, problem = term.member("A"), term.problem()
    path = term.assign(problem, slug="essay", points={problem: 80}, manual_points={problem: 20})
    cell = f"{path}/grades/{student.username}/{problem}"
    sent, grader = term.send(student, problem, 75), term.member(role="assistant")
    return SimpleNamespace(
        student=student, problem=problem, path=path, cell=cell, sent=sent, grader=grader
    )


def test_an_override_holds_everywhere_until_it_is_removed(term, work):
    ok(work.grader.put(work.cell, json={"points": 90, "reason": "A faulty test"}))
    term.rejudge(work.sent, 50)
    other = term.problem()
    for problems in ([other], [work.problem]):
        term.change(
            work.path, problems=problems, points={problems[0]: 80}, manual_points={problems[0]: 20}
        )

    own = work.student.get(work.path)
    assert term.total(work.student) == term.total(work.student, work.path) == (90, 100)
    assert (own.json()["total"], "faulty" in own.text) == (90, False)
    assert "a grader has set" in ok(work.student.get(f"/submissions/{work.sent}"))["counts_message"]
    assert ",90,90,40,0," in term.admin.get(f"{work.path}/gradebook?format=csv").text

    ok(work.grader.delete(work.cell))
    assert term.total(work.student) == (40, 100)
    refusal(work.grader.delete(work.cell), 404)
    restored, overridden = all_items(term.admin, f"{term.path}/audit", action="grade.")
    assert (restored["before"], restored["after"]) == ({"points": 90}, None)
    assert (overridden["actor"], overridden["user"]) == (
        work.grader.username,
        work.student.username,
    )
    assert overridden["after"] == {"points": 90, "reason": "A faulty test"}


def test_a_wrong_or_stale_grade_stores_nothing(term, work):
    seen = term.row(work.student, work.path)["scores"][0]["version"]
    ok(work.grader.put(work.cell, json={"points": 1, "reason": "First", "version": seen}))
    before = term.rows(work.path), all_items(term.admin, f"{term.path}/audit")

    for body in (
        {"points": -1},
        {"points": True},
        {"points": 100.5},
        {"points": "nan"},
        {},
        {"points": 5, "excused": True},
        {"points": 5, "reason": " "},
    ):
        refusal(work.grader.put(work.cell, json={"reason": "Why", **body}), 422)
    refusal(work.grader.put(work.cell + "/manual", json={"points": 21}), 422)
    good = {"points": 5, "reason": "Why"}
    refusal(work.grader.put(work.cell, json=good | {"version": seen}), 409)
    refusal(work.grader.put(f"{work.path}/grades/nobody/{work.problem}", json=good), 404)
    refusal(work.grader.put(f"{work.path}/grades/{work.student.username}/other", json=good), 404)

    assert (term.rows(work.path), all_items(term.admin, f"{term.path}/audit")) == before


def test_excused_work_leaves_the_total_and_its_maximum(term, work):
    term.change(work.path, problems=[work.problem, term.problem()])
    ok(work.grader.put(work.cell, json={"excused": True, "reason": "Ill"}))
    assert term.total(work.student) == (0, 100)
    ok(work.grader.delete(work.cell))

    excusal = f"{work.path}/excused/{work.student.username}"
    ok(work.grader.put(excusal, json={"reason": "Ill"}))
    term.change(work.path, problems=[work.problem, term.problem()])
    assert term.total(work.student) == (0, 0)
    assert ",,0,0,essay: excused" in term.admin.get(f"{term.path}/gradebook?format=csv").text

    assert ",,,," in term.admin.get(f"{work.path}/gradebook?format=csv").text
    refusal(work.grader.put(work.cell, json={"points": 90, "reason": "Make-up"}), 409)

    ok(work.grader.delete(excusal))
    assert term.total(work.student) == (60, 200)


def test_manual_points_and_comments_wait_for_their_release(term, work):
    def seen():
        comments = all_items(work.student, f"/submissions/{work.sent}/comments")
        return ok(work.student.get(f"{term.path}/grades"))["total"], [
            (each["line"], each["text"]) for each in comments
        ]

    comment = {"submission_id": work.sent, "line": 2, "text": "Why twice?"}
    ok(work.grader.post(f"{work.path}/comments", json=comment))
    assert "its last is 3" in refusal(
        work.grader.post(f"{work.path}/comments", json=comment | {"line": 4}), 422
    )
    ok(work.grader.put(work.cell + "/manual", json={"points": 15}))
    assert (term.total(work.student), seen()) == ((75, 100), (60, []))

    term.change(work.path, feedback_released=True)

    assert seen() == (75, [(2, "Why twice?")])
    ok(term.admin.delete(work.path))
    assert all_items(work.student, f"/submissions/{work.sent}/comments") == []


def test_a_better_submission_returns_to_the_grading_queue(term, work):
    def queue():
        return [each["submission_id"] for each in all_items(work.grader, f"{work.path}/ungraded")]

    assert queue() == [work.sent]
    better = term.send(work.student, work.problem, 100)
    ok(work.grader.put(work.cell + "/manual", json={"points": 5, "submission_id": work.sent}))
    assert queue() == [better]
    ok(work.grader.put(work.cell + "/manual", json={"points": 5}))
    assert queue() == []


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (
            "user,problem,points,reason\n{a},{p},72.5,Fair\n{b},{p},excused,Ill\n{c},{p},,\n",
            "utf-8",
        ),
        (
            "Noten;;;\r\nStudent ID;Name;Score;Reason\r\n"
            '{a};x;72,5;Prüfung\r\n{b};y;EX;"a;b"\r\n{c};z;;\r\n',
            "utf-8-sig",
        ),
        ("学号\t分数\t理由\n{a}\t７２.５\t重新评分\n{b}\t免做\t病假\n{c}\t\t\n", "utf-16"),
    ],
    ids=["plain", "German Excel", "Chinese"],
)
def test_grades_come_from_a_sheet(term, work, text, encoding):
    excused, untouched = term.member(), term.member()
    names = {"a": work.student.username, "b": excused.username, "c": untouched.username}
    sheet = text.format(p=work.problem, **names).encode(encoding)

    preview = ok(work.grader.post(f"{work.path}/grades?dry_run=true", content=sheet))
    assert [(each["before"], each["after"]) for each in preview["items"]] == [(60, 72.5), (0, None)]
    assert (preview["skipped"], term.total(work.student)) == (1, (60, 100))
    assert all_items(term.admin, f"{term.path}/audit", action="grade.") == []

    ok(work.grader.post(f"{work.path}/grades", content=sheet))
    assert [term.total(each) for each in (work.student, excused, untouched)] == [
        (72.5, 100),
        (0, 0),
        (0, 100),
    ]


def test_one_faulty_row_stops_a_sheet_and_all_are_named(term, work):
    names = [work.student.username, *(term.member().username for _ in range(4))]
    rows = [
        "{0},50,Good",
        "nobody,50,R",
        "{1},ten,R",
        "{2},101,R",
        "{3},50,",
        "{0},40,R",
        "{4},7,5,R",
    ]

    response = work.grader.post(
        f"{work.path}/grades", content="\n".join(["user,points,reason", *rows]).format(*names)
    )

    assert response.status_code == 422
    assert [each["row"] for each in response.json()["errors"]] == [3, 4, 5, 6, 7, 8]
    assert term.total(work.student) == (60, 100)
    refusal(work.grader.post(f"{work.path}/grades?dryrun=true", content="user,points\n"), 422)


def test_a_regrade_request_gets_one_answer(term, work):
    asking, listing = f"{work.path}/regrade-requests", f"{term.path}/regrade-requests"
    body = {"problem": work.problem, "text": "Line 2 is right."}
    request = ok(work.student.post(asking, json=body))
    refusal(work.student.post(asking, json=body), 409)
    assert (
        all_items(term.member("A"), listing)
        == all_items(term.member("B", role="assistant"), listing)
        == []
    )
    assert all_items(work.grader, listing, answered=False) == [request]

    answering = f"{listing}/{request['id']}/answer"
    ok(work.grader.put(answering, json={"text": "It is."}))
    refusal(term.admin.put(answering, json={"text": "It is not."}), 409)

    assert [each["answer"] for each in all_items(work.student, listing)] == ["It is."]
    ok(work.student.post(asking, json=body))


def test_a_frozen_copy_stays_as_it_was(term, work):
    frozen = ok(term.admin.post(f"{term.path}/gradebook/snapshots", json={"label": "Handed in"}))
    address = f"{term.path}/gradebook/snapshots/{frozen['id']}"
    handed_in = term.admin.get(f"{term.path}/gradebook?format=csv").content

    ok(term.admin.delete(work.path))

    [row] = all_items(term.admin, address)
    assert (row["total"], row["total_now"], row["problem_scores"]) == (
        60,
        0,
        {"essay": {work.problem: 60}},
    )
    assert term.admin.get(f"{address}?format=csv").content == handed_in
    refusal(term.admin.get(f"/gradebook/snapshots/{frozen['id']}"), 404)


def test_the_zip_holds_the_sources_that_count(term, work):
    term.send(work.student, work.problem, 10)
    term.send(term.member("B"), work.problem, 100)

    response = term.member("A", role="assistant").get(f"{work.path}/sources")

    with zipfile.ZipFile(io.BytesIO(response.content)) as archive:
        source, index = archive.namelist()
        assert (source, archive.read(source).decode()) == (
            f"{work.student.username}/{work.problem}/main.py",
            SOURCE,
        )
        assert f",{work.problem},{work.sent}," in archive.read(index).decode()


def test_the_audit_trail_has_every_change_to_grades_and_access(term, work):
    name, problem, admin = work.student.username, f"/problems/{work.problem}", term.admin
    term.change(term.path, late_days=2)
    term.change(work.path, due_at=day(8))
    term.change(work.path, due_at=day(8))
    term.extend(work.path, work.student, 9)
    ok(admin.delete(f"{work.path}/extensions/{name}"))
    term.place(work.student, "B")
    term.change(problem, time_limit_ms=2000, hidden=True)
    ok(admin.post(f"/submissions/{work.sent}/rejudge"), 202)
    ok(admin.post(f"{problem}/rejudge"), 202)
    password = ok(admin.post(f"/users/{name}/password-reset"))["password"]
    token = ok(admin.post(f"/users/{name}/tokens"))
    ok(admin.delete(f"/users/{name}/tokens/{token['id']}"))
    term.change(f"/users/{name}", active=False)
    ok(admin.delete(f"{term.path}/members/{name}"))

    entries = all_items(admin, f"{term.path}/audit")[14::-1]

    assert [each["action"] for each in entries] == [
        *(
            "member.added",
            "course.changed",
            "assignment.changed",
            "extension.granted",
            "extension.withdrawn",
        ),
        *(
            "member.changed",
            "problem.revised",
            "problem.changed",
            "submission.rejudged",
            "problem.rejudged",
        ),
        *("password.reset", "token.added", "token.revoked", "account.changed", "member.removed"),
    ]
    assert (entries[5]["before"], entries[5]["after"]) == ({"sections": ["A"]}, {"sections": ["B"]})
    assert entries[6]["after"] == {"revision": 2, "time_ms": 2000}
    everything = admin.get("/audit?limit=200").text
    assert (password in everything, token["token"] in everything) == (False, False)
    assert all_items(admin, f"{term.another().path}/audit")[0]["action"] == "course.created"


@pytest.mark.parametrize(
    "statement", ["DELETE FROM audit_entries", "UPDATE audit_entries SET actor_id = NULL"]
)
def test_the_database_refuses_to_change_the_audit_trail(term, statement):
    with pytest.raises(Exception, match="append-only"):
        term.server.sql(statement)


def test_a_sheet_s_manual_points_grade_the_submission_and_overwrite_nothing_newer(term, work):
    def send(cells, **options):
        return work.grader.post(
            f"{work.path}/grades",
            params=options,
            content=f"Student,Email,manual_points,points\n{work.student.username},a@example.edu,{cells}",
        )

    assert send("5,50", reason="Both").json()["errors"][0]["message"].endswith("Keep one.")
    seen = ok(send("5,", dry_run=True))["version"]
    ok(send("7,", version=seen))
    refusal(send("5,", version=seen), 409)

    assert term.total(work.student) == (67, 100)
    assert all_items(work.grader, f"{work.path}/ungraded") == []
