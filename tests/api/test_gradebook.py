"""Scores of really judged submissions, their files, and rejudges."""

import csv
import io
from datetime import datetime, timedelta

import pytest
from openpyxl import load_workbook

from tests.support.api import all_items, refusal, right_answers, upload
from tests.support.course import (
    OTHER,
    assign,
    cell,
    change,
    delete_assignments,
    extend,
    in_days,
    new_student,
    rows,
)
from tests.support.programs import ACCEPTED, SLUG, WRONG, corridor
from tests.support.server import wait_until

TICK, DAY = timedelta(microseconds=1), timedelta(days=1)


@pytest.fixture
def server(own_server):
    yield own_server
    delete_assignments(own_server)


@pytest.fixture(scope="module")
def solver(own_server):
    """A student with one accepted submission, and the time at which it was received."""
    student = own_server.new_user()
    submission = student.judged(SLUG, **ACCEPTED)
    assert submission["verdict"] == "AC"
    return student, datetime.fromisoformat(submission["created_at"])


@pytest.mark.parametrize(
    ("opens", "due", "closes", "score", "attempts"),
    [
        (0 * DAY, DAY, DAY, 100, 1),
        (TICK, DAY, DAY, 0, 0),
        (-DAY, 0 * DAY, 0 * DAY, 100, 1),
        (-DAY, -TICK, 0 * DAY, 70, 1),
        (-DAY, -TICK, -TICK, 0, 0),
        (-9 * DAY, -DAY, DAY, 70, 1),
        (-9 * DAY, -DAY - TICK, DAY, 40, 1),
        (-9 * DAY, -4 * DAY, DAY, 0, 1),
    ],
)
def test_the_time_of_receipt_decides(server, solver, opens, due, closes, score, attempts):
    student, at = solver
    times = {"opens_at": at + opens, "due_at": at + due, "closes_at": at + closes}
    path = assign(server, late_penalty_percent_per_day=30, **times)

    earned = cell(server, path, student)

    assert (earned["score"], earned["attempts"]) == (score, attempts)
    assert student.get(path).json()["scores"] == [earned]


def test_one_submission_counts_for_each_assignment_and_follows_edits(server, solver):
    student, at = solver
    idle = server.new_user()
    first = assign(server, problems=[SLUG, OTHER])
    second = assign(server, due_at=at - 2 * DAY, closes_at=at - DAY)

    def totals():
        return [rows(server, path)[student.username]["total"] for path in (first, second, "")]

    assert totals() == [100, 0, 100]
    change(server, second, closes_at=at, late_penalty_percent_per_day=12.5)
    assert totals() == [100, 75, 175]
    extend(server, second, student, due_at=at)
    assert totals() == [100, 100, 200]
    assert rows(server, first)[idle.username]["total"] == 0
    assert "admin" not in rows(server, first)
    assert rows(server, "")[idle.username]["max_total"] == 300
    for path in (first, ""):
        paged = all_items(server.admin, f"{path}/gradebook", limit=1)
        assert paged == list(rows(server, path).values())


def test_answers_count_only_where_they_are_accepted(server):
    student = server.new_user()
    paths = assign(server), assign(server, accepts=["source", "answers"])
    student.judged(SLUG, answers=right_answers(server))

    assert [cell(server, path, student)["score"] for path in paths] == [0, 100]


def test_a_student_who_moves_keeps_what_was_earned_before(server):
    student, idle = new_student(server, section="A"), new_student(server, section="A")
    old = assign(server, sections=["A"], accepts=["answers"])
    new = assign(server, sections=["B"], accepts=["answers"], problems=[OTHER])
    answers = right_answers(server)
    half = student.judged(SLUG, answers=dict(list(answers.items())[:2]))

    for each in (student, idle):
        change(server, f"/users/{each.username}", section="B")
    student.judged(SLUG, answers=answers)

    [row] = rows(server, old).values()
    assert (row["user"], row["moved"], row["total"]) == (student.username, True, half["score"])
    assert [each["total"] for each in all_items(student, "/assignments")] == [50, 0]
    assert rows(server, new)[idle.username]["total"] == 0
    both = rows(server, "")[student.username]["assignments"]
    assert [(each["total"], each["moved"]) for each in both] == [(50, True), (0, False)]
    assert "of a former section" in server.admin.get("/gradebook?format=csv").text
    refusal(idle.get(old), 404)
    extend(server, old, student, due_at=in_days(6))
    assert cell(server, old, student)["score"] == 100


def test_a_deactivated_student_stays_except_in_later_assignments(server):
    student = server.new_user()
    path = assign(server, accepts=["answers"])
    student.judged(SLUG, answers=right_answers(server))
    change(server, f"/users/{student.username}", active=False)

    row = rows(server, path)[student.username]
    assert (row["active"], row["total"]) == (False, 100)
    assert student.username not in rows(server, assign(server, opens_at=in_days(1)))


def test_the_files_keep_students_text_as_text(server):
    details = {"username": "00123", "name": '=HYPERLINK("x","学生甲")', "section": "+1"}
    student = server.client(server.admin.post("/users", json=details).json()["token"])
    path = assign(server, slug="files", sections=["+1"], accepts=["answers"])
    assign(server, slug="others", sections=["elsewhere"])
    student.judged(SLUG, answers=right_answers(server))

    def download(path, format):
        return server.admin.get(f"{path}/gradebook", params={"format": format, "limit": 1})

    def lines(path, format):
        return list(csv.reader(io.StringIO(download(path, format).content.decode("utf-8"))))

    header, row = lines(path, "csv")
    assert header[:5] == ["\ufeffuser", "name", "section", SLUG, "total"]
    assert row == ["00123", f"'{details['name']}", "'+1", "100", "100", "100", "0", ""]
    assert lines(path, "excel-csv")[1][0] == '="00123"'
    assert [*row[:3], "100", "", "100", "100", ""] in lines("", "csv")
    response = download(path, "xlsx")
    assert response.headers["content-disposition"] == 'attachment; filename="files-gradebook.xlsx"'
    cells = load_workbook(io.BytesIO(response.content)).active[2][:5]
    assert [each.value for each in cells] == [*details.values(), 100, 100]
    assert [each.data_type for each in cells] == list("sssnn")
    assert "format" in refusal(download(path, "pdf"), 422)


def test_a_rejudge_shows_what_changed_and_the_gradebook_follows(server, solver):
    student, admin = server.new_user(), server.admin
    path = assign(server, accepts=["source", "answers"])
    answered = student.judged(SLUG, answers=right_answers(server))
    student.judged(SLUG, **WRONG)
    case = upload(server, corridor(5), "open")
    assert cell(server, path, student)["older_revision"]
    assert "older revision" in admin.get(f"{path}/gradebook?format=csv").text

    started = admin.post(f"/problems/{SLUG}/rejudge").json()
    url = f"/rejudges/{started['id']}"
    wait_until(lambda: admin.get(url).json()["finished"], "the rejudge")

    report, changes = admin.get(url).json(), all_items(admin, f"{url}/changes", limit=1)
    assert report["total"] == report["queued"] == report["done"] == started["queued"]
    assert (report["changed"], report["judge_errors"]) == (len(changes), 0)
    assert all_items(admin, f"/problems/{SLUG}/rejudges") == [report]
    assert solver[0].username not in [each["user"] for each in changes]
    [own] = [each for each in changes if each["user"] == student.username]
    assert own["submission_id"] == answered["id"]
    assert own["before"] == {"verdict": "AC", "score": 100, "revision": report["revision"] - 1}
    assert own["after"] == {"verdict": "WA", "score": 80, "revision": report["revision"]}
    earned = cell(server, path, student)
    assert (earned["score"], earned["older_revision"], earned["attempts"]) == (80, False, 2)
    admin.delete(f"/cases/{case['id']}")
