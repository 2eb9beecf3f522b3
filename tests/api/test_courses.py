"""Several courses over one problem bank: who reaches what, and a course's next term and its end."""

import pytest

from app.services.accounts.users import OPERATOR
from app.services.core.context import Context
from app.services.submissions import rejudge_reports
from tests.support import packages
from tests.support.api import all_items, refusal
from tests.support.programs import ACCEPTED, SLUG
from tests.support.term import day, ok, plain

pytestmark = pytest.mark.in_process


def test_courses_keep_their_own_assignments_and_a_submission_counts_in_both(term):
    other, problem = term.another(), term.problem()
    both, only = term.member(), other.member()
    other.place(both)
    term.assign(problem, slug="week-1")
    other.assign(problem, slug="week-1", points={problem: 10})

    sent = term.send(both, problem, 50)

    assert (term.total(both), other.total(both), other.total(only)) == ((50, 100), (5, 10), (0, 10))
    assert only.username not in term.rows() | term.another("main").rows()
    assert [each["slug"] for each in all_items(only, "/courses")] == [other.slug]
    assert all_items(only, "/assignments") == []

    def courses_told(reader):
        return [each["course"] for each in ok(reader.get(f"/submissions/{sent}"))["counts_for"]]

    assert courses_told(both) == [term.slug, other.slug]
    assert courses_told(other.member(role="assistant")) == [other.slug]


def test_the_released_routes_mean_the_main_course(term):
    student = term.server.new_user()
    term.change(f"/users/{student.username}", section="A")
    assert ok(term.admin.get(f"/courses/main/members/{student.username}"))["sections"] == ["A"]

    term.another("main").place(student, "A", "B")

    assert ok(student.get("/me"))["section"] == "A and B"
    assert term.change(f"/users/{student.username}", section="A and B")["section"] == "A and B"
    assert student.username in [
        each["username"] for each in all_items(term.admin, "/users", section="B")
    ]
    assert all_items(term.admin, "/gradebook") == all_items(term.admin, "/courses/main/gradebook")


def test_a_removed_student_comes_back_with_their_grades(term):
    student, problem = term.member("A"), term.problem(hidden=True)
    term.assign(problem, sections=["A"])
    term.send(student, problem, 100)
    before, address = term.rows(), f"{term.path}/members/{student.username}"

    ok(term.admin.delete(address))
    assert term.rows() == {}
    refusal(student.get(f"/problems/{problem}"), 404)

    ok(term.admin.put(address, json={}))
    assert term.rows() == before


def test_staff_read_only_their_own_students_work_for_their_own_course(term):
    other, ours, theirs, practice = term.another(), term.problem(), term.problem(), term.problem()
    in_a, in_b, stranger = term.member("A"), term.member("B"), other.member()
    other.place(in_a)
    term.assign(ours)
    other.assign(ours, theirs)
    sent = [
        term.send(*each, 100)
        for each in ((in_a, ours), (in_a, practice), (in_b, ours), (in_a, theirs), (stranger, ours))
    ]

    for reader, count in (
        (term.member("A", role="assistant"), 2),
        (term.member(role="instructor"), 3),
    ):
        assert [each["id"] for each in all_items(reader, "/submissions")] == sent[:count][::-1]
        found = [reader.get(f"/submissions/{each}/source").status_code for each in sent]
        assert found == [200] * count + [404] * (5 - count)
    assert [
        each["id"] for each in all_items(term.admin, "/submissions", course=term.slug, section="B")
    ] == [sent[2]]


def test_an_assistant_sees_no_unopened_exam(term):
    assistant, student, problem = term.member(role="assistant"), term.member(), term.problem()
    exam = term.assign(problem, opens=1, hide_problems=True, text="About trees")
    cell = f"{exam}/grades/{student.username}"

    for path in (
        exam,
        f"{term.path}/assignments",
        f"{term.path}/gradebook?format=csv",
        "/problems?limit=200",
    ):
        response = assistant.get(path)
        assert (
            response.status_code,
            f'"{problem}"' in response.text,
            "trees" in response.text,
        ) == (200, False, False)
    refusal(assistant.get(f"/problems/{problem}"), 404)
    for path in (
        f"{exam}/gradebook",
        f"{exam}/gradebook?format=csv",
        f"{exam}/sources",
        f"{exam}/ungraded",
        cell,
    ):
        refusal(assistant.get(path), 403)
    ok(assistant.put(f"{exam}/extensions/{student.username}", json=plain({"due_at": day(9)})))

    term.go_to(1)
    assert ok(assistant.get(exam))["problems"] == [problem]


def test_an_instructor_manages_only_accounts_that_are_wholly_theirs(term):
    teacher, other = term.member(role="instructor"), term.another()
    own, shared, colleague = term.member(), other.member(), other.member(role="instructor")
    for person in (shared, colleague):
        ok(teacher.put(f"{term.path}/members/{person.username}", json={}))

    ok(teacher.post(f"/users/{own.username}/password-reset"))
    refusal(teacher.patch(f"/users/{own.username}", json={"role": "instructor"}), 403)
    for name in (shared.username, colleague.username, "admin"):
        refusal(teacher.post(f"/users/{name}/password-reset"), 403)
        refusal(teacher.patch(f"/users/{name}", json={"active": False}), 403)
    refusal(teacher.put(f"{term.path}/members/admin", json={}), 409)
    refusal(teacher.delete(f"{term.path}/members/{teacher.username}"), 409)
    refusal(teacher.post("/users", json={"username": "in-main"}), 403)

    roster = f"id,name\n{shared.username},Taken Over\n{term.slug}-new,New\n"
    kept, new = ok(teacher.post(f"{term.path}/users/import?reissue=true", content=roster))["items"]
    assert (kept["name"], kept["password"], bool(new["password"])) == (
        f"Name {shared.username}",
        None,
        True,
    )


def test_an_instructor_s_rights_on_a_problem_follow_who_uses_it(term):
    teacher, other = term.member(role="instructor"), term.another()
    slug = f"{term.slug}-sums"
    made = packages.imported(
        teacher,
        slug,
        packages.modern({"submissions/accepted/sum.py": None, "input_validators/numbers.py": None}),
    )
    hidden = f"/cases/{packages.cases_of(teacher, slug)['secret/1']['id']}/expected"
    colleague = other.member(role="instructor")

    def rights(person):
        return person.get(hidden).status_code, person.patch(
            f"/problems/{slug}", json={"explanations": True}
        ).status_code

    assert (made["course"], rights(teacher), rights(colleague)) == (
        term.slug,
        (200, 200),
        (404, 403),
    )
    refusal(packages.send_package(colleague, slug, packages.modern()), 409)

    borrowing = plain(
        {"slug": "lent", "title": "Lent", "problems": [slug], "opens_at": day(0), "due_at": day(1)}
    )
    assert "another course" in refusal(
        colleague.post(f"{other.path}/assignments", json=borrowing), 422
    )
    path = other.assign(slug)
    assert (rights(teacher), rights(colleague)) == ((200, 403), (200, 403))
    assert rights(other.member(role="assistant")) == (404, 403)

    ok(term.admin.delete(path))
    term.change(f"/problems/{slug}", course=other.slug, hidden=True)
    assert (rights(teacher), rights(colleague)) == ((404, 403), (200, 200))
    body = plain(
        {"slug": "peek", "title": "Peek", "problems": [slug], "opens_at": day(0), "due_at": day(1)}
    )
    assert "no problem" in refusal(teacher.post(f"{term.path}/assignments", json=body), 422)


def test_a_copy_has_the_assignments_at_the_same_time_of_day_and_no_students(term):
    term.change(term.path, time_zone="Europe/Berlin", late_days=3)
    teacher, student, problem = (
        term.member(role="instructor"),
        term.member("A"),
        term.problem(hidden=True),
    )
    own = {"A": {"due_at": day(8)}}
    path = term.assign(
        problem, slug="week", points={problem: 5}, section_times=own, feedback_released=True
    )
    term.extend(path, student, 9)
    wanted = {"slug": f"{term.slug}-next", "title": "Next", "shift_days": 182}

    assert ok(teacher.post(f"{term.path}/copy", json=wanted))["late_days"] == 3
    refusal(teacher.post(f"{term.path}/copy", json=wanted), 409)

    copy = term.another(wanted["slug"])
    [view] = all_items(teacher, f"{copy.path}/assignments")
    assert (view["due_at"], view["section_times"]["A"]["due_at"]) == (
        "2031-09-08T07:00:00Z",
        "2031-09-09T07:00:00Z",
    )
    assert (view["slug"], view["points"], view["feedback_released"]) == (
        "week",
        {problem: 5},
        False,
    )
    assert copy.rows() == {}
    assert all_items(teacher, f"{copy.path}/assignments/week/extensions") == []


@pytest.fixture
def ended(term):
    student, problem = term.member("A"), term.problem()
    path = term.assign(problem)
    sent = term.send(student, problem, 80)
    assert "has not closed" in refusal(term.admin.patch(term.path, json={"archived": True}), 409)
    term.go_to(30)
    return student, problem, path, sent


def test_an_archived_course_is_read_only_and_never_rejudged(term, ended):
    student, problem, path, sent = ended
    term.change(term.path, archived=True)
    before, name = term.rows(), student.username

    for response in (
        term.admin.patch(term.path, json={"late_days": 5}),
        term.admin.patch(path, json={"title": "New"}),
        term.admin.delete(path),
        term.admin.put(f"{path}/grades/{name}/{problem}", json={"points": 1, "reason": "Late"}),
        term.admin.put(f"{path}/extensions/{name}", json=plain({"due_at": day(40)})),
        term.admin.delete(f"{term.path}/members/{name}"),
        term.admin.post(f"{term.path}/users/import", content="id\nlatecomer\n"),
        term.admin.post(f"/submissions/{sent}/rejudge"),
        student.post(f"{path}/regrade-requests", json={"problem": problem, "text": "Please"}),
    ):
        assert "archived" in refusal(response, 409)
    term.send(student, problem, 100)
    term.change(f"/problems/{problem}", time_limit_ms=500)
    context = Context(None, term.database, queue=None, machine=None, grid_problems={})
    assert rejudge_reports.count_outdated(context, OPERATOR, problem) == 1
    assert ok(term.admin.post(f"/problems/{problem}/rejudge"), 202)["queued"] == 1
    assert term.rows() == before

    term.change(term.path, archived=False)
    term.change(path, title="New")


def test_anonymising_keeps_the_grades_and_leaves_other_courses_alone(term):
    other, problem = term.another(), term.problem()
    sole, goes_on, overlapping = (term.member("A") for _ in range(3))
    path = term.assign(problem)
    other.place(goes_on)
    other.place(overlapping)
    other.assign(problem, opens=5, due=40)
    for student, at, score in (
        (sole, 1, 10),
        (goes_on, 1, 20),
        (overlapping, 6, 30),
        (goes_on, 20, 90),
    ):
        term.go_to(at)
        term.send(student, problem, score)
    ok(
        term.admin.put(
            f"{path}/grades/{sole.username}/{problem}",
            json={"points": 11, "reason": "Was in hospital"},
        )
    )
    frozen = ok(term.admin.post(f"{term.path}/gradebook/snapshots", json={"label": "Final"}))["id"]
    refusal(term.admin.post(f"{term.path}/anonymise"), 409)
    term.change(term.path, archived=True)
    elsewhere = other.rows()

    assert ok(term.admin.post(f"{term.path}/anonymise")) == {
        "anonymised": 2,
        "kept": [overlapping.username],
    }

    assert sorted(row["total"] for row in term.rows().values()) == [11, 20, 30]
    assert other.rows() == elsewhere
    for address in ("/gradebook", "/members", "/audit", f"/gradebook/snapshots/{frozen}"):
        text = term.admin.get(term.path + address).text
        assert not any(
            word in text for word in (f'{sole.username}"', f'{goes_on.username}"', "hospital")
        ), address
    assert (sole.get("/me").status_code, goes_on.get("/me").status_code) == (401, 200)
    assert ok(term.admin.post(f"{term.path}/anonymise"))["anonymised"] == 0

    term.go_to(50)
    other.change(other.path, archived=True)
    assert ok(term.admin.post(f"{term.path}/anonymise")) == {"anonymised": 1, "kept": []}
    assert overlapping.username not in other.rows()


def test_sources_are_compared_with_earlier_terms(term):
    teacher = term.member(role="instructor")
    term.assign(SLUG)
    ok(teacher.post(f"{term.path}/copy", json={"slug": f"{term.slug}-next", "title": "Next"}))
    copy = term.another(f"{term.slug}-next")
    old, older, new, unrelated = (
        term.member(),
        term.member(),
        copy.member(),
        term.another().member(),
    )
    sent = [each.submit(SLUG, **ACCEPTED)["id"] for each in (old, older, new, unrelated)]

    def pairs(**options):
        report = ok(
            teacher.get(f"/problems/{SLUG}/similarity", params={"course": copy.slug, **options})
        )
        found = ({each["left"]["user"], each["right"]["user"]} for each in report["items"])
        return sorted(sorted(each) for each in found if None not in each)

    assert pairs() == []
    assert pairs(earlier_terms=True) == sorted(
        sorted([each.username, new.username]) for each in (old, older)
    )
    pair = {"course": copy.slug, "left": sent[2]}
    found = [
        teacher.get(f"/problems/{SLUG}/similarity/pair", params=pair | {"right": each})
        for each in (sent[0], sent[3])
    ]
    assert [each.status_code for each in found] == [200, 404]


def test_enrolling_another_course_s_student_opens_none_of_their_earlier_work(term):
    other, problem, teacher = term.another(), term.problem(), term.member(role="instructor")
    student = other.member()
    other.assign(problem, due=9)
    earlier = term.send(student, problem, 100)
    preview = ok(
        teacher.post(f"{term.path}/users/import?dry_run=true", content=f"id\n{student.username}\n")
    )
    assert preview["items"][0]["name"] == ""

    ok(teacher.post(f"{term.path}/users/import", content=f"id\n{student.username}\n"))
    term.assign(problem, opens=1)
    term.go_to(2)
    shared = term.send(student, problem, 100)

    assert [each["id"] for each in all_items(teacher, "/submissions")] == [shared]
    refusal(teacher.get(f"/submissions/{earlier}"), 404)
    refusal(teacher.post(f"/submissions/{shared}/rejudge"), 403)
    assert term.row(student)["name"] == f"Name {student.username}"


def test_a_member_keeps_their_role_and_an_assistant_their_limit(term):
    address = f"{term.path}/members/{term.member('A', role='assistant').username}"

    assert ok(term.admin.put(address, json={"sections": ["B"]}))["role"] == "assistant"
    ok(term.admin.delete(address))

    assert ok(term.admin.put(address, json={"role": "assistant"}))["sections"] == ["B"]


def test_a_removed_student_s_extension_does_not_keep_a_course_open(term, ended):
    student, _, path, _ = ended
    term.extend(path, student, 90)
    refusal(term.admin.patch(term.path, json={"archived": True}), 409)

    ok(term.admin.delete(f"{term.path}/members/{student.username}"))

    assert term.change(term.path, archived=True)["archived"]
