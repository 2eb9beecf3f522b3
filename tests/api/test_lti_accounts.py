"""Whom a launch logs in, into which course, and with which role."""

from concurrent.futures import ThreadPoolExecutor

import jwt
import pytest

from tests.support.api import all_items
from tests.support.course import assignment_body
from tests.support.launches import (
    api_of,
    arrive,
    assign_in,
    code_on,
    link_of,
    new_course,
    refusal_of,
    registered,
    roles_in,
)
from tests.support.lti_platform import ASSISTANT, CLAIM, INSTRUCTOR, LEARNER
from tests.web.support import Document, Reader, new_reader

pytestmark = pytest.mark.in_process

LIS = "http://purl.imsglobal.org/vocab/lis/v2/"
TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
ADMINISTRATOR = [LIS + "system/person#Administrator", LIS + "institution/person#Administrator"]


@pytest.fixture
def lms(server):
    with registered(server) as platform:
        yield platform


def configure(lms, **settings):
    lms.tool.admin.patch(lms.path, json=settings).raise_for_status()


def relink(client, lms, course, context_id="algorithms"):
    return client.patch(f"/lti/courses/{link_of(lms, context_id)['id']}", json={"course": course})


@pytest.mark.parametrize(
    ("roles", "expected"),
    [
        (["Learner"], "student"),
        ([LEARNER, LIS + "institution/person#Instructor", *ADMINISTRATOR], "student"),
        ([LIS + "membership/Learner#Instructor"], "student"),
        ([INSTRUCTOR, TEST_USER], "student"),
        ([INSTRUCTOR, ASSISTANT], "assistant"),
        ([INSTRUCTOR, LEARNER, *ADMINISTRATOR], "instructor"),
    ],
)
def test_the_first_launch_makes_a_course_and_gives_only_a_role_in_it(server, lms, roles, expected):
    browser = arrive(lms, lms.enrol("ada", *roles, name="Ada"))

    course = link_of(lms)["course"]
    assert roles_in(server, course) == {browser.username: expected}
    assert [each["slug"] for each in all_items(api_of(server, browser.username), "/courses")] == [
        course
    ]
    assert browser.page(browser.landing)
    assert browser.get("/teach/status").status_code == 403


def test_those_without_a_part_in_the_course_are_refused(server, lms):
    for roles in ([LIS + "membership#Mentor"], ADMINISTRATOR, ["https://x.invalid#Instructor"]):
        assert refusal_of(lms, lms.enrol("guest", *roles)) == "lti-role"
    assert all_items(server.admin, "/lti/courses", platform_id=lms.id) == []


@pytest.mark.parametrize("lacking", [{"context": None}, {"roles": []}])
def test_a_launch_without_a_course_or_a_role_only_logs_in(server, lms, lacking):
    changes = {CLAIM + name: value for name, value in lacking.items()}

    browser = arrive(lms, lms.enrol("ada", INSTRUCTOR), changes=changes)

    assert "joined none" in browser.page(browser.landing).text
    assert all_items(api_of(server, browser.username), "/courses") == []
    assert all_items(server.admin, "/lti/courses", platform_id=lms.id) == []
    assert arrive(lms, "ada").username == browser.username
    assert refusal_of(lms, "ada", lms.add_link(chooses=True), changes) in (
        "lti-no-context",
        "lti-role",
    )


def test_a_roster_file_finds_the_accounts_that_launches_made(server, lms):
    teacher = api_of(server, arrive(lms, lms.enrol("grace", INSTRUCTOR)).username)
    number, email = f"00{lms.id}42", f"bo{lms.id}@example.edu"
    ada = arrive(lms, lms.enrol("ada", name="Ada", lis_person_sourcedid=number)).username
    bo = arrive(lms, lms.enrol("bo", email=email)).username
    path = f"/courses/{link_of(lms)['course']}"

    def imported(client, rows, **options):
        files = {"file": ("class.csv", f"id,section,email\n{rows}\n")}
        return client.post(f"{path}/users/import", files=files, params=options).json()

    assert f"{number},Ada" in teacher.get(f"{path}/gradebook?format=moodle").text
    [item] = imported(teacher, f"{number},A,")["items"]
    assert (item["username"], item["action"], item["password"]) == (ada, "updated", None)
    assert teacher.get(f"{path}/members/{ada}").json()["sections"] == ["A"]
    assert imported(teacher, f"{number},A,")["unchanged"] == 1
    notes = imported(server.admin, f"7{number},A,{email}", dry_run=True)["notes"]
    assert any(f"second account: {bo}" in note for note in notes)


def test_a_course_from_the_lms_reaches_no_further_until_it_is_approved(server, lms):
    browser = arrive(lms, lms.enrol("eve", INSTRUCTOR))
    teacher, stranger = api_of(server, browser.username), server.new_user().username
    course = link_of(lms)["course"]
    path, copy = f"/courses/{course}", f"/courses/{course}-copy"
    teacher.post(f"{path}/assignments", json=assignment_body()).raise_for_status()
    teacher.post(f"{path}/copy", json={"slug": f"{course}-copy", "title": "C"}).raise_for_status()
    own = {"username": f"own-{course}", "course": course}
    server.admin.post("/users", json=own).raise_for_status()

    def tries():
        cases = all_items(teacher, "/problems/battle-city/cases")
        answers = [
            teacher.get("/problems/battle-city/export"),
            teacher.put(f"{path}/members/{stranger}", json={}),
            teacher.post("/users", json={"username": f"made-{course}", "course": course}),
            teacher.post(f"{path}/users/import", files={"file": ("a.csv", f"id\nnew-{course}\n")}),
            teacher.post(f"/users/{own['username']}/password-reset"),
        ]
        sees_hidden = any(each["visibility"] == "hidden" for each in cases)
        return sees_hidden, [each.status_code == 403 for each in answers]

    assert tries() == (False, [True] * 5)
    for setting in ("hide_problems", "hide_until_release", "reveal_failed_case"):
        refused = teacher.post(f"{path}/assignments", json=assignment_body(**{setting: True}))
        assert refused.json()["code"] == "course-unapproved"
    assert teacher.put(f"{path}/members/nobody-at-all", json={}).status_code == 403
    assert teacher.patch(path, json={"approved": True}).status_code == 403
    assert not teacher.get(copy).json()["approved"]
    assert "Not approved" in browser.page(f"{path}/teach/course").text
    assert teacher.get(f"{path}/assignments").json()["items"][0]["problems"] == ["battle-city"]

    admin = new_reader(server, "instructor")
    assert "Not approved" in admin.page(f"/teach/platforms/{lms.id}").text
    assert admin.send_form(f"{path}/teach/course/approve", {}).status_code == 303
    assert tries() == (True, [False] * 5)
    revealing = assignment_body(reveal_failed_case=True)
    assert teacher.post(f"{path}/assignments", json=revealing).status_code == 201
    trail = all_items(teacher, f"{path}/audit", action="course.changed")
    assert trail[0]["after"] == {"approved": True}


def test_an_instructor_still_resets_a_student_whom_a_launch_has_matched(server, lms):
    configure(lms, match_claim="sub")
    teacher = api_of(server, arrive(lms, lms.enrol(f"grace{lms.id}", INSTRUCTOR)).username)
    course, name = new_course(server, instructor=teacher.username), f"listed{lms.id}"
    relink(teacher, lms, course).raise_for_status()
    teacher.post(f"/courses/{course}/users/import", files={"file": ("a.csv", f"id\n{name}\n")})

    assert arrive(lms, lms.enrol(name)).username == name
    assert teacher.post(f"/users/{name}/password-reset").is_success


def test_a_launch_neither_takes_an_exam_s_session_nor_ends_its_lock_down(server, lms):
    browser = arrive(lms, lms.enrol("ada"))
    course = link_of(lms)["course"]
    other = lms.add_link(custom={"assignment": assign_in(server, course)})
    slug = assign_in(server, course, one_session=True, lock_down=True)
    exam = lms.add_link(custom={"assignment": slug})

    for _ in range(2):
        assert arrive(lms, "ada", exam, browser=browser).get("/problems/battle-city").is_success
    assert arrive(lms, "ada", exam).get("/problems/battle-city").status_code == 403
    assert browser.get(arrive(lms, "ada", other, browser=browser).landing).status_code == 404
    assert browser.get("/problems/battle-city").is_success


def test_a_class_that_launches_together_gets_one_course(server, lms):
    link, people = lms.add_link(), [lms.enrol(f"s{n}", name="Wang Wei") for n in range(6)]

    with ThreadPoolExecutor(6) as pool:
        names = set(pool.map(lambda each: arrive(lms, each, link).username, people))

    assert len(names) == 6
    assert roles_in(server, link_of(lms)["course"]).keys() == names


def test_by_default_no_name_or_id_leads_to_an_existing_account_or_course(server, lms):
    told = dict.fromkeys(("name", "preferred_username", "lis_person_sourcedid"), "admin")
    context = {CLAIM + "context": {"id": "algorithms", "label": "main", "title": "Main course"}}

    browser = arrive(lms, lms.enrol("admin", INSTRUCTOR, **told), changes=context)

    assert browser.username.startswith("admin-")
    assert link_of(lms)["course"].startswith("main-")
    assert arrive(lms, "admin").username == browser.username


def test_the_same_ids_elsewhere_are_other_people_and_courses(server, lms):
    first = arrive(lms, lms.enrol("2"))
    configure(lms, deployment_ids=[lms.deployment_id, "second"])
    arrive(lms, "2", changes={CLAIM + "deployment_id": "second"})
    with registered(server) as other:
        other.issuer, other.client_id = lms.issuer, "another"
        server.admin.post("/lti/platforms", json=other.registration).raise_for_status()

        assert arrive(other, other.enrol("2")).username != first.username
    assert len({each["course"] for each in all_items(server.admin, "/lti/courses")[-3:]}) == 3


def test_a_platform_that_is_registered_again_finds_its_people(server, lms):
    name = arrive(lms, lms.enrol("ada")).username

    assert server.admin.delete(lms.path).status_code == 204
    server.admin.post("/lti/platforms", json=lms.registration).raise_for_status()

    assert arrive(lms, "ada").username == name


def test_a_launch_ends_another_persons_session_and_keeps_ones_own(server, lms):
    browser, stale = new_reader(server), Reader(server)
    stale.cookies.update(browser.cookies)

    assert arrive(lms, lms.enrol("ada", name="Ada"), browser=browser).username.startswith("ada-")
    assert stale.get("/session").json()["user"] is None
    secret = browser.cookies["gridjudge_session"]
    assert arrive(lms, "ada", browser=browser).cookies["gridjudge_session"] == secret


def test_no_launch_opens_an_administrator_or_revives_an_account(server, lms):
    configure(lms, match_claim="lis.person_sourcedid")
    assert refusal_of(lms, lms.enrol("x", lis_person_sourcedid="ADMIN")) == "lti-administrator"
    path = "/users/" + arrive(lms, lms.enrol("ada")).username

    server.admin.patch(path, json={"active": False}).raise_for_status()
    assert refusal_of(lms, "ada") == "deactivated"
    server.admin.patch(path, json={"active": True, "role": "instructor"}).raise_for_status()
    assert refusal_of(lms, "ada") == "lti-administrator"


def test_the_chosen_claim_matches_a_student_once(server, lms):
    configure(lms, match_claim="lis.person_sourcedid")
    name = server.new_user().username

    tester = arrive(lms, lms.enrol("test", LEARNER, TEST_USER, lis_person_sourcedid=name))
    assert tester.username.startswith("test-student-")
    assert arrive(lms, lms.enrol("ada", lis_person_sourcedid=name)).username == name
    assert refusal_of(lms, lms.enrol("eve", lis_person_sourcedid=name)) == "identity-taken"
    assert arrive(lms, lms.enrol("new", lis_person_sourcedid="20260042")).username == "20260042"
    unfilled = lms.enrol("odd", lis_person_sourcedid="$Person.sourcedId")
    assert arrive(lms, unfilled).username.startswith("user-")


def test_an_email_matches_exactly_one_account(server, lms):
    configure(lms, match_claim="email", create_accounts=False)
    names = [server.new_user().username for _ in range(3)]
    for name, email in zip(names, ("Zoe@x.edu", "two@x.edu", "two@x.edu"), strict=True):
        server.admin.patch(f"/users/{name}", json={"email": email}).raise_for_status()

    assert refusal_of(lms, lms.enrol("a", email="zoë@x.edu")) == "lti-no-account"
    assert refusal_of(lms, lms.enrol("b", email="oe@x.edu")) == "lti-no-account"
    assert refusal_of(lms, lms.enrol("c", email="two@x.edu")) == "lti-ambiguous"
    assert arrive(lms, lms.enrol("d", email="zoe@X.edu")).username == names[0]


def test_staff_are_matched_only_while_logged_in(server, lms):
    configure(lms, match_claim="lis.person_sourcedid")
    teacher = new_reader(server)
    name = teacher.username
    new_course(server, instructor=name)
    lms.enrol("grace", INSTRUCTOR, lis_person_sourcedid=name)

    assert refusal_of(lms, "grace") == "lti-unproven"
    assert arrive(lms, "grace", browser=teacher).username == name
    assert arrive(lms, "grace").username == name


def test_a_custom_parameter_opens_no_account_of_another_course(server, lms):
    configure(lms, match_claim="custom.number")
    teacher = api_of(server, arrive(lms, lms.enrol("eve", INSTRUCTOR)).username)
    course, victim = link_of(lms)["course"], server.new_user().username
    server.admin.patch(f"/courses/{course}", json={"approved": True}).raise_for_status()
    teacher.put(f"/courses/{course}/members/{victim}", json={}).raise_for_status()
    teacher.post("/users", json={"username": "only-here", "course": course}).raise_for_status()

    def naming(name):
        return lms.add_link(custom={"number": name})

    assert refusal_of(lms, lms.enrol("accomplice"), naming(victim)) == "lti-unproven"
    assert arrive(lms, "eve", naming(victim)).username == teacher.username
    assert arrive(lms, lms.enrol("ada"), naming("only-here")).username == "only-here"


def test_an_instructor_cannot_give_a_password_to_an_account_from_the_lms(server, lms):
    teacher = api_of(server, arrive(lms, lms.enrol("eve", INSTRUCTOR)).username)
    name = arrive(lms, lms.enrol("ada")).username

    assert teacher.post(f"/users/{name}/password-reset").status_code == 403


def test_changes_by_hand_stand_until_the_lms_changes_the_role(server, lms):
    name = arrive(lms, lms.enrol("ada")).username
    course = link_of(lms)["course"]
    path = f"/courses/{course}/members/{name}"

    server.admin.put(path, json={"role": "assistant", "sections": ["A"]}).raise_for_status()
    arrive(lms, "ada")
    assert server.admin.get(path).json()["sections"] == ["A"]
    server.admin.delete(path).raise_for_status()
    assert refusal_of(lms, "ada") == "lti-removed"
    for role, expected in ((INSTRUCTOR, "instructor"), (LEARNER, "student")):
        arrive(lms, lms.enrol("ada", role))
        assert roles_in(server, course) == {name: expected}


def test_a_link_opens_an_assignment_of_the_linked_course_only(server, lms):
    arrive(lms, lms.enrol("ada"))
    course = link_of(lms)["course"]
    own, foreign = assign_in(server, course), assign_in(server, "main")

    found = arrive(lms, "ada", lms.add_link(custom={"assignment": own}, graded=True))
    lost = arrive(lms, "ada", lms.add_link(custom={"assignment": foreign, "course": "main"}))

    assert found.landing == f"/courses/{course}/assignments/{own}"
    assert "You have no assignment" in lost.page(lost.landing).text
    assert server.admin.delete(f"/courses/{course}/assignments/{own}").status_code == 204


def test_an_instructor_links_only_courses_that_they_teach(server, lms):
    teacher = api_of(server, arrive(lms, lms.enrol("grace", INSTRUCTOR)).username)
    student = api_of(server, arrive(lms, lms.enrol("ada")).username)
    own = new_course(server, instructor=teacher.username)

    assert relink(teacher, lms, "main").status_code == 403
    assert relink(teacher, lms, new_course(server)).status_code == 404
    assert relink(teacher, lms, new_course(server, assistant=teacher.username)).status_code == 403
    assert relink(student, lms, None).status_code == 404
    assert relink(teacher, lms, own).json()["course"] == own
    arrive(lms, "ada")

    assert roles_in(server, own) == {teacher.username: "instructor", student.username: "student"}
    trail = all_items(teacher, f"/courses/{own}/audit")
    assert [(each["action"], each["actor"]) for each in trail[:2]] == [
        ("member.added", "(LMS)"),
        ("lti.course_linked", teacher.username),
    ]


def test_an_unlinked_course_waits_for_its_instructor(server, lms):
    teacher = arrive(lms, lms.enrol("grace", INSTRUCTOR))
    link = link_of(lms)
    page = f"/lti/courses/{link['id']}"
    assert teacher.page(f"/courses/{link['course']}/teach/course").find("a", href=page)
    older_tab = {"version": teacher.page(page).value_of("version")}

    assert teacher.send_form(page, older_tab | {"unlink": "on"}, follow_redirects=True).is_success
    assert refusal_of(lms, lms.enrol("ada")) == "lti-unlinked"
    assert arrive(lms, "grace", browser=teacher).landing == page
    assert teacher.send_form(page, older_tab | {"new": "on"}).status_code == 409
    assert teacher.send_form(page, {"new": "on"}, follow_redirects=True).is_success

    assert link_of(lms)["course"] not in (None, link["course"])
    assert arrive(lms, "ada").username in roles_in(server, link_of(lms)["course"])


def test_where_no_course_may_be_made_an_administrator_links_one(server, lms):
    configure(lms, create_courses=False)
    teacher = arrive(lms, lms.enrol("grace", INSTRUCTOR))
    course = new_course(server)

    assert not teacher.page(teacher.landing).find("button", name="new")
    assert teacher.send_form(teacher.landing, {"new": "on"}).status_code == 403
    relink(server.admin, lms, course).raise_for_status()

    assert arrive(lms, "grace").landing == f"/courses/{course}/teach"


def test_a_copied_lms_course_reaches_only_a_copy_of_ours(server, lms):
    teacher = api_of(server, arrive(lms, lms.enrol("grace", INSTRUCTOR)).username)
    first = link_of(lms)["course"]
    slug = assign_in(server, first)
    copied = lms.add_link(course="next-term", custom={"assignment": slug})

    lost = arrive(lms, lms.enrol("grace", INSTRUCTOR, course="next-term"), copied)
    assert "copy the earlier course" in lost.page(lost.landing).text
    teacher.post(f"/courses/{first}/copy", json={"slug": "next", "title": "Next"})
    relink(teacher, lms, "next", "next-term").raise_for_status()
    student = arrive(lms, lms.enrol("ada", course="next-term"), copied)

    assert student.landing == f"/courses/next/assignments/{slug}"
    assert student.username not in roles_in(server, first)


def test_an_archived_course_takes_nobody_new_and_anonymising_forgets_the_lms_ids(server, lms):
    arrive(lms, lms.enrol("only-here"))
    course = link_of(lms)["course"]
    arrive(lms, lms.enrol("also-there"))
    other = lms.add_link(course="other")
    stays = arrive(lms, lms.enrol("also-there", course="other"), other).username
    server.admin.patch(f"/courses/{course}", json={"archived": True}).raise_for_status()

    name = arrive(lms, lms.enrol("only-here", INSTRUCTOR)).username
    assert roles_in(server, course)[name] == "student"
    assert refusal_of(lms, lms.enrol("late")) == "course-archived"
    server.admin.post(f"/courses/{course}/anonymise").raise_for_status()

    assert refusal_of(lms, "only-here") == refusal_of(lms, "also-there") == "course-archived"
    assert arrive(lms, "also-there", other).username == stays
    assert not server.sql("SELECT 1 FROM lti_members WHERE context_id = ?", link_of(lms)["id"])
    assert not server.sql("SELECT 1 FROM identities WHERE subject = 'only-here'")
    assert stays not in str(all_items(server.admin, f"/courses/{course}/audit"))


def test_deep_linking_signs_the_chosen_assignments(server, lms):
    chooser = lms.add_link(chooses=True)
    teacher = arrive(lms, lms.enrol("grace", INSTRUCTOR), chooser)
    course = link_of(lms)["course"]
    slug = assign_in(server, course, title="Mazes", points={"battle-city": 40})

    def choose(**form):
        return teacher.send_form(teacher.landing, form)

    assert teacher.page(teacher.landing).find("input", value=slug)
    assert choose().status_code == 422
    assert choose(assignment=assign_in(server, "main")).status_code == 404
    assert lms.take_deep_links(choose(cancel="on", assignment=slug).text) == []
    reply = choose(assignment=[slug, ""])
    graded, whole = lms.take_deep_links(reply.text)

    claims = jwt.decode(Document(reply).value_of("JWT"), options={"verify_signature": False})
    assert claims["https://purl.imsglobal.org/spec/lti-dl/claim/data"] == f"for-{chooser.id}"
    assert "frame-ancestors 'none'" in reply.headers["content-security-policy"]
    assert (graded.title, lms.line_items[graded.line_item]["scoreMaximum"]) == ("Mazes", 40)
    assert arrive(lms, lms.enrol("ada"), graded).landing.endswith(f"{course}/assignments/{slug}")
    assert arrive(lms, "ada", whole).landing == "/"


def test_deep_linking_is_for_the_instructor_who_asked(server, lms):
    chooser = lms.add_link(chooses=True)
    teacher = arrive(lms, lms.enrol("grace", INSTRUCTOR), chooser)
    colleague = arrive(lms, lms.enrol("alan", INSTRUCTOR))

    def asking(**changes):
        usual = {"deep_link_return_url": lms.url, "accept_types": ["ltiResourceLink"]}
        name = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"
        return code_on(lms.launch(Reader(server), "grace", chooser, {name: usual | changes}))

    assert refusal_of(lms, lms.enrol("ada", INSTRUCTOR, ASSISTANT), chooser) == "permission-denied"
    assert colleague.get(teacher.landing).status_code == 404
    assert asking(deep_link_return_url="javascript:alert(1)") == "url-invalid"
    assert asking(accept_types=["file"]) == "lti-placement"
