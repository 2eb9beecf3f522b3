"""Moving between sections, several at once, their own deadlines, and rosters that respell them."""

from datetime import datetime

import pytest

from tests.support.api import all_items, refusal
from tests.support.term import day, ok, plain

pytestmark = pytest.mark.in_process


@pytest.fixture
def twins(term):
    """A student of A with 170, and each section's homework of the same problems."""
    student, problems = term.member("A"), (term.problem(), term.problem())
    paths = [term.assign(*problems, sections=[name], due=due) for name, due in (("A", 7), ("B", 9))]
    term.go_to(1)
    term.send(student, problems[0], 100)
    term.send(student, problems[1], 70)
    return student, problems, *paths


def slugs(row):
    return [each["assignment"] for each in row["assignments"]]


@pytest.mark.parametrize("extended", [None, 0, 1])
def test_work_counts_once_and_a_move_there_and_back_changes_nothing(term, twins, extended):
    student, _, *paths = twins
    if extended is not None:
        term.extend(paths[extended], student, 10)
    before = [term.rows(path) for path in (None, *paths)]
    assert term.total(student) == (170, 200)

    term.place(student, "B")
    assert term.total(student) == (170, 200)
    [line] = all_items(student, "/submissions", limit=1)[:1]
    assert [each["points"] for each in line["counts_for"]] == [70]

    term.place(student, "A")
    assert [term.rows(path) for path in (None, *paths)] == before


def test_work_counts_once_if_the_old_section_s_has_closed(term, twins):
    student, problems, old, new = twins
    term.go_to(8)

    term.place(student, "B")
    assert (term.total(student), term.total(student, old)) == ((170, 200), (170, 200))
    assert term.row(student, new)["scores"][0]["counts_in"] == old.rpartition("/")[2]

    term.send(student, problems[1], 100)
    assert term.total(student) == (200, 200)


def test_a_move_is_no_way_around_an_override(term, twins):
    student, problems, old, _ = twins
    ok(
        term.admin.put(
            f"{old}/grades/{student.username}/{problems[0]}", json={"points": 0, "reason": "Copied"}
        )
    )

    term.place(student, "B")

    assert term.total(student) == (70, 200)


def test_a_later_exam_on_the_same_problems_is_no_counterpart(term, twins):
    student, problems, *_ = twins
    exam = term.assign(*problems, sections=["B"], opens=60, due=61)
    term.go_to(30)
    term.place(student, "B")
    term.go_to(62)

    assert (term.total(student), term.total(student, exam)) == ((170, 400), (0, 200))


def test_a_move_rewrites_no_closed_assignment_unless_it_corrects_a_mistake(term):
    student = term.member("A")
    for name in "AB":
        term.assign(term.problem(), slug=f"quiz-{name}", sections=[name], due=1)
    term.go_to(2)

    assert term.place(student, "B")["notes"] == []
    assert slugs(term.row(student)) == ["quiz-A"]
    assert [each["slug"] for each in all_items(student, f"{term.path}/assignments")] == ["quiz-A"]

    assert (
        "No longer has these assignments: quiz-A."
        in term.place(student, "B", from_the_start=True)["notes"]
    )
    assert slugs(term.row(student)) == ["quiz-B"]


def test_a_student_of_two_sections_has_the_work_of_both(term):
    student, problem = term.member("Lecture", "Lab"), term.problem()
    for name in ("Lecture", "Lab"):
        term.assign(problem, sections=[name])
    term.send(student, problem, 100)

    assert term.total(student) == (200, 200)
    assert term.row(student)["section"] == "Lecture and Lab"


def test_each_section_has_its_own_due_time(term):
    early, late, usual = term.member("Lecture", "A"), term.member("A", "B"), term.member("Lecture")
    own = {"A": {"due_at": day(3)}, "B": {"due_at": day(9), "closes_at": day(9)}}
    path = term.assign(term.problem(), closes=8, section_times=own)

    def times(student):
        view = ok(student.get(path))
        return [
            (datetime.fromisoformat(view[name]) - day(0)).days for name in ("due_at", "closes_at")
        ]

    assert [times(each) for each in (early, late, usual)] == [[3, 4], [9, 9], [7, 8]]
    term.go_to(5)
    term.place(early, "B")
    term.place(late, "A")
    assert [times(each) for each in (early, late)] == [[3, 4], [9, 9]]
    assert "not for it" in refusal(
        term.admin.patch(path, json=plain({"sections": ["C"], "section_times": own})), 422
    )


def roster(term, text, **options):
    return ok(
        term.admin.post(f"{term.path}/users/import", params=options, content=f"id,section\n{text}")
    )


@pytest.mark.parametrize(
    ("cell", "options", "sections"),
    [
        ("Lecture 1 and Lab A", {}, ["Lecture 1", "Lab A"]),
        ('"A, B, and C"', {}, ["A", "B", "C"]),
        ("Sets and Maps", {}, ["Sets and Maps"]),
        ("Sets and Maps and Lab A", {}, ["Sets and Maps", "Lab A"]),
        ("Sets and Maps", {"split_sections": True}, ["Sets", "Maps"]),
        ("A and B", {"split_sections": False}, ["A and B"]),
    ],
)
def test_a_roster_s_cell_can_name_several_sections(term, cell, options, sections):
    student = term.member("Sets and Maps")

    roster(term, f"{student.username},{cell}", **options)

    assert sorted(term.row(student)["sections"]) == sorted(sections)


def test_a_roster_that_respells_a_section_says_what_is_lost_and_can_rename_it(term):
    student, assistant, problem = (
        term.member("A"),
        term.member("A", role="assistant"),
        term.problem(hidden=True),
    )
    exam = term.assign(problem, slug="exam", sections=["A"], explanations=False)
    text = f"{student.username},Sec A"

    preview = roster(term, text, dry_run=True)
    [item] = preview["items"]
    assert (item["previous"], item["section"], item["loses"]) == (
        {"section": "A"},
        "Sec A",
        ["exam"],
    )
    assert preview["respelled"] == {"A": "Sec A"}
    assert "hints come on" in preview["notes"][0]

    assert roster(term, text, rename_sections=True)["items"][0]["loses"] == []
    assert ok(student.get(exam))["sections"] == ["Sec A"]
    assert not ok(student.get(f"/problems/{problem}"))["explanations"]
    assert [row["sections"] for row in all_items(assistant, f"{exam}/gradebook")] == [["Sec A"]]


def test_renaming_a_section_changes_no_grade(term, twins):
    student, _, old, _ = twins
    term.change(old, section_times={"A": {"due_at": day(6)}})
    term.go_to(8)
    term.place(student, "B")
    before = term.rows()

    def rename(name, new_name):
        return term.admin.post(
            f"{term.path}/sections/rename", json={"name": name, "new_name": new_name}
        )

    refusal(rename("A", "B"), 409)
    refusal(rename("Z", "Y"), 404)
    ok(rename("A", "Lab A"))

    assert term.rows() == before
    assert list(ok(term.admin.get(old))["section_times"]) == ["Lab A"]


@pytest.mark.parametrize("closes", [10, 12])
def test_moving_back_restores_a_later_due_time(term, closes):
    student = term.member("A")
    path = term.assign(
        term.problem(), slug="work", due=10, closes=closes, section_times={"B": {"due_at": day(5)}}
    )
    before = term.row(student, path)
    term.go_to(4)
    assert roster(term, f"{student.username},B", dry_run=True)["items"][0]["retimed"] == ["work"]
    assert term.place(student, "B")["notes"] == ["Now has other times for these assignments: work."]
    term.go_to(6)

    term.place(student, "A")

    assert term.row(student, path) == before


def test_manual_points_in_the_old_section_block_no_better_work(term, twins):
    student, problems, *paths = twins
    for path in paths:
        term.change(path, manual_points={problems[1]: 20})
    ok(
        term.admin.put(
            f"{paths[0]}/grades/{student.username}/{problems[1]}/manual", json={"points": 5}
        )
    )
    term.place(student, "B")
    assert term.total(student) == (175, 220)

    term.send(student, problems[1], 100)

    assert term.total(student) == (200, 220)


def test_a_decision_follows_a_student_who_moves_without_having_submitted(term):
    student, problem = term.member("A"), term.problem()
    old, _ = (term.assign(problem, sections=[name]) for name in "AB")
    excusal = f"{old}/excused/{student.username}"
    ok(term.admin.put(excusal, json={"reason": "Ill"}))

    term.place(student, "B")
    assert term.total(student) == (0, 0)

    ok(term.admin.delete(excusal))
    assert term.total(student) == (0, 100)
