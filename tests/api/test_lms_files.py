"""From an LMS's export to a gradebook that its importer takes."""

import itertools

import pytest
from sqlalchemy import select, update

from app.db.models import Judging, Submission
from app.db.models.courses import Membership
from app.db.models.marks import Snapshot
from tests.support.api import all_items, refusal
from tests.support.lms_importers import into_canvas, into_moodle
from tests.support.term import ok

pytestmark = pytest.mark.in_process

CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n"
MOODLE = "First name,Last name,ID number,Email address\n"
_numbers = itertools.count(1)


@pytest.fixture
def ids():
    """User names with a leading zero, which no other test has."""
    return [f"0{next(_numbers)}77" for _ in range(3)]


def import_roster(term, text, **options):
    return ok(
        term.admin.post(
            f"{term.path}/users/import", params=options, files={"file": ("class.csv", text)}
        )
    )


def download(term, lms, path=None, **options):
    address = path if path and "snapshots" in path else f"{path or term.path}/gradebook"
    response = term.admin.get(address, params={"format": lms, **options})
    assert response.status_code == 200, response.text
    return response.content


def preview(term, lms, **options):
    return ok(term.admin.get(f"{term.path}/gradebook/lms", params={"format": lms, **options}))


def member(term, username):
    return ok(term.admin.get(f"{term.path}/members/{username}"))


def correct(term, username, **ids):
    return term.admin.put(f"{term.path}/members/{username}", json={"lms_ids": ids})


def override(term, path, username, problem, points):
    ok(
        term.admin.put(
            f"{path}/grades/{username}/{problem}", json={"points": points, "reason": "R"}
        )
    )


def told(term, student, path=None):
    """The student's grades in Canvas, by title. Moodle must get the same, with none for EX."""
    known = {name: {"login": name, "username": name} for name in term.rows()}
    canvas = into_canvas(download(term, "canvas", path), known).grades
    moodle = into_moodle(download(term, "moodle", path), known, "Username", "username").grades
    own = {title: grades[student.username] for title, grades in canvas.items()}
    assert [grades[student.username] for grades in moodle.values()] == [
        None if grade == "EX" else grade for grade in own.values()
    ]
    return own


def test_ids_last_through_later_rosters_until_the_course_is_anonymised(term, ids):
    one, other = ids[0], term.another()
    export = CANVAS + f"One,4711,{one},login{one},A\n"
    kept = {"canvas_id": "4711", "sis_user_id": one, "sis_login_id": f"login{one}"}
    import_roster(term, f"id,name,section\n{one},One,A\n")
    import_roster(other, f"id\n{one}\n")

    [item] = import_roster(term, export, dry_run=True)["items"]
    assert (item["action"], item["lms_ids"], item["changed"]) == ("updated", kept, list(kept))
    assert member(term, one)["lms_ids"] == {}
    import_roster(term, export)
    for later in (export, f"id,name\n{one},One\n", CANVAS + f"One,,{one},,A\n"):
        assert import_roster(term, later)["unchanged"] == 1
    ok(term.admin.delete(f"{term.path}/members/{one}"))
    import_roster(term, f"id\n{one}\n")
    assert (member(term, one)["lms_ids"], member(other, one)["lms_ids"]) == (kept, {})
    [item] = import_roster(term, export.replace("4711", "4712"))["items"]
    assert item["previous"] == {"canvas_id": "4711"}
    renamed = import_roster(term, export, dry_run=True, column="id=SIS Login ID")
    assert any(f"second account: {one}" in note for note in renamed["notes"])

    term.change(term.path, archived=True)
    refusal(correct(term, one, canvas_id="1"), 409)
    ok(term.admin.post(f"{term.path}/anonymise"))
    with term.database.read() as session:
        assert one not in str(session.scalars(select(Membership.lms_ids)).all())
    trail = all_items(term.admin, f"{term.path}/audit", action="member.identified")
    assert trail[0]["after"] == {"lms_ids": ["canvas_id"]}
    assert preview(term, "canvas")["students"] == 0


def test_an_id_can_be_corrected_and_deleted(term):
    name = term.member().username
    seen = member(term, name)["version"]
    ok(correct(term, name, canvas_id=" 12 ", sis_login_id="one"))

    assert "Canvas ID" in refusal(correct(term, name, canvas_id="12ab"), 422)
    assert "canvas_id" in refusal(correct(term, name, id="1"), 422)
    stale = {"version": seen, "lms_ids": {"canvas_id": ""}}
    refusal(term.admin.put(f"{term.path}/members/{name}", json=stale), 409)
    assert ok(correct(term, name, sis_login_id=""))["lms_ids"] == {"canvas_id": "12"}


def test_canvas_gives_no_student_another_s_grade(term, ids):
    rows = zip(["Lee", "Lee", "=Points Possible"], ids, strict=True)
    import_roster(term, CANVAS + "".join(f"{name},9{id},{id},l{id},A\n" for name, id in rows))
    by_hand, problem = term.member("A").username, term.problem()
    path = term.assign(problem, title='作业; 1, "a"')
    for points, username in enumerate([*ids, by_hand], start=1):
        override(term, path, username, problem, points + 0.25)
    # The second Lee has left the course in Canvas.
    known = {"Lee": {"id": f"9{ids[0]}"}, "Third": {"sis": ids[2]}, "New": {"login": by_hand}}

    result = into_canvas(download(term, "canvas"), known)

    assert result.grades == {'作业; 1, "a"': {"Lee": 1.25, "Third": 3.25, "New": 4.25}}
    assert result.strangers == [f"Lee ({ids[1]})"]
    assert b"\n'=Points" in download(term, "canvas")
    assert preview(term, "canvas")["assumed"] == [by_hand]
    ok(correct(term, ids[1], canvas_id=f"9{ids[0]}", sis_user_id="", sis_login_id=""))
    assert preview(term, "canvas")["left_out"] == [ids[1]]


def test_moodle_s_file_has_no_gap_in_a_column_of_ids(term, ids):
    import_roster(term, MOODLE + "".join(f'S,"Lee, \\",{id},{id}@example.edu\n' for id in ids))
    by_hand, problem = term.member().username, term.problem()
    override(term, term.assign(problem, title="Week 1"), ids[1], problem, 72.5)
    known = {id: {"idnumber": id, "email": f"{id}@example.edu"} for id in ids}
    expected = {"Week 1": {ids[0]: None, ids[1]: 72.5, ids[2]: None}}

    for column, by in (("ID number", "idnumber"), ("Email address", "email")):
        assert into_moodle(download(term, "moodle"), known, column, by).grades == expected
    assert preview(term, "moodle")["left_out"] == [by_hand]

    term.change(f"/users/{by_hand}", email="new@example.edu")
    shown = preview(term, "moodle")
    assert (shown["match"], shown["left_out"], shown["assumed"]) == ("email", [], [by_hand])
    assert download(term, "moodle").decode("utf-8-sig").startswith("Email address,Full name,")
    assert preview(term, "moodle", match="id_number")["left_out"] == [by_hand]


def test_a_class_without_ids_is_matched_by_user_name_or_email(term, ids):
    import_roster(term, f"id,email\n{ids[0]},one@example.edu\n")
    term.assign(term.problem(), title="Week 1")
    expected = {"Week 1": {"One": None}}

    for known in ({"sis": ids[0]}, {"login": ids[0]}):
        assert into_canvas(download(term, "canvas"), {"One": known}).grades == expected
    by_email = download(term, "canvas", match="email")
    assert into_canvas(by_email, {"One": {"login": "one@example.edu"}}).grades == expected
    assert into_canvas(by_email, {"Other": {"id": ids[0]}}).strangers == [ids[0]]
    known = {"One": {"idnumber": ids[0], "username": ids[0], "email": "one@example.edu"}}
    for column, by in zip(("ID number", "Username", "Email address"), known["One"], strict=True):
        assert into_moodle(download(term, "moodle"), known, column, by).grades == expected
    refusal(term.admin.get(f"{term.path}/gradebook?format=canvas&match=id_number"), 422)


def test_each_assignment_gets_a_column_of_its_own_whatever_its_title(term):
    headings = [
        ("Week 1", "Week 1"),
        ("Week 1", "Week 1 [w1]"),
        ("Homework (2)", "Homework [2]"),
        ("Final Score of the project", "Final-Score of the project"),
        ("ID", "ID [w4]"),
        ("Notes", "Notes [w5]"),
        ("1.2.3", "1.2.3 [w6]"),
        ("=1+1", "'=1+1"),
        ("Lab (read only)", "Lab (read only)"),
    ]
    student, problem, paths = term.member(), term.problem(), []
    for number, (title, _) in enumerate(headings):
        paths.append(term.assign(problem, slug=f"w{number}", title=title, due=20 - number))
        override(term, paths[-1], student.username, problem, number)

    assert told(term, student) == {each: number for number, (_, each) in enumerate(headings)}
    assert told(term, student, paths[1]) == {"Week 1 [w1]": 1}


def test_there_is_no_zero_before_it_is_earned(term):
    student, problem = term.member("A"), term.problem()
    gone = term.member("A")
    term.assign(problem, slug="open", closes=9)
    term.assign(term.problem(), slug="unopened", opens=20, due=30)
    term.assign(term.problem(), slug="of-b", sections=["B"])
    term.extend(term.assign(term.problem(), slug="extended"), student, 15)
    excused = term.assign(term.problem(), slug="excused")
    ok(term.admin.put(f"{excused}/excused/{student.username}", json={"reason": "Ill"}))
    term.go_to(8)
    term.change(f"/users/{gone.username}", active=False)
    expected = {"open": None, "unopened": None, "of-b": "EX", "extended": None, "excused": "EX"}

    assert told(term, student) == expected
    term.go_to(10)
    assert told(term, student) == expected | {"open": 0}
    assert told(term, gone)["open"] is None


@pytest.mark.parametrize("state", [{"verdict": None, "score": None}, {"verdict": "JE"}])
def test_a_grade_that_may_still_rise_is_held_back(term, state):
    waiting, done, problem = term.member(), term.member(), term.problem()
    term.assign(problem, slug="work")
    term.send(done, problem, 100)
    sent = [term.send(each, problem, 0) for each in (waiting, done)]
    with term.database.write() as session:
        session.execute(update(Submission).where(Submission.id.in_(sent)).values(state))
        session.execute(update(Judging).where(Judging.submission_id.in_(sent)).values(state))
    term.go_to(8)

    assert (told(term, waiting), told(term, done)) == ({"work": None}, {"work": 100})
    [note] = preview(term, "canvas")["columns"][0]["notes"]
    assert note.endswith(f"rejudged: {waiting.username}.")
    term.rejudge(sent[0], 40)
    assert told(term, waiting) == {"work": 40}


def test_manual_points_wait_for_their_release(term):
    student, problem = term.member(), term.problem()
    path = term.assign(problem, slug="essay", points={problem: 80}, manual_points={problem: 20})
    term.send(student, problem, 75)
    ok(term.admin.put(f"{path}/grades/{student.username}/{problem}/manual", json={"points": 15}))

    assert told(term, student) == {"essay": None}
    term.change(path, feedback_released=True)
    assert told(term, student) == {"essay": 75}


def test_weights_drops_and_counterparts_add_up_to_our_total(term):
    term.change(term.path, drop_lowest={"home": 1})
    student, (first, second, third) = term.member("A"), (term.problem() for _ in range(3))
    of_a = term.assign(first, slug="a", sections=["A"], weight=10)
    term.assign(first, slug="b", sections=["B"], weight=10)
    low = term.assign(second, slug="low", category="home", weight=4)
    term.assign(third, slug="high", category="home", weight=4)
    for problem, score in ((first, 50), (second, 20), (third, 90)):
        term.send(student, problem, score)
    term.place(student, "B")
    term.send(student, first, 70)
    assert told(term, student)["low"] is None
    term.go_to(8)

    assert told(term, student) == {"a": "EX", "b": 7, "low": "EX", "high": 3.6}
    assert term.total(student) == (10.6, 14)
    assert told(term, student, low) == {"low": "EX"}
    result = into_canvas(download(term, "canvas", of_a), {})
    assert (result.maximums, result.strangers) == ({"a": 10}, [])


def test_an_excused_problem_does_not_lower_the_share(term):
    student, problems = term.member(), (term.problem(), term.problem())
    path = term.assign(*problems, slug="work")
    term.send(student, problems[0], 80)
    cell = f"{path}/grades/{student.username}/{problems[1]}"
    ok(term.admin.put(cell, json={"excused": True, "reason": "Ill"}))

    assert told(term, student) == {"work": 160}
    assert preview(term, "moodle")["columns"][0]["maximum"] == 200


def test_a_frozen_copy_keeps_its_grades(term):
    student, problem = term.member(), term.problem()
    path = term.assign(problem, title="Week 1")
    term.send(student, problem, 60)
    copy = ok(term.admin.post(f"{term.path}/gradebook/snapshots", json={"label": "L"}))["id"]
    frozen = f"{term.path}/gradebook/snapshots/{copy}"
    ok(term.admin.delete(path))

    assert told(term, student, frozen) == {"Week 1": 60}
    refusal(term.member(role="assistant").get(frozen, params={"format": "canvas"}), 403)
    with term.database.write() as session:
        session.execute(update(Snapshot).filter_by(id=copy).values(lms_columns=None))
    assert "earlier version" in refusal(term.admin.get(frozen, params={"format": "canvas"}), 409)


def test_an_assistant_gets_only_their_sections(term):
    own, other, assistant = term.member("A"), term.member("B"), term.member("A", role="assistant")

    for route in ("gradebook", "gradebook/lms"):
        text = assistant.get(f"{term.path}/{route}?format=moodle").text
        assert own.username in text and other.username not in text
