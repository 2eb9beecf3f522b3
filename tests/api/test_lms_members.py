"""Roster sync: a course's members, from its LMS's list."""

import pytest

from app.services.lms import roster_sync, service_calls
from tests.support.api import all_items
from tests.support.lms_course import linked_course
from tests.support.lti_platform import ASSISTANT, INSTRUCTOR, LEARNER
from tests.support.term import ok

pytestmark = pytest.mark.in_process

MENTOR = "http://purl.imsglobal.org/vocab/lis/v2/membership#Mentor"


@pytest.fixture
def course(term):
    with linked_course(term) as linked:
        linked.lms.page_size = 2
        yield linked


@pytest.fixture
def lms(course):
    return course.lms


def members(term):
    listed = all_items(term.admin, f"{term.path}/members")
    return {each["username"]: each["role"] for each in listed}


def actions(view):
    return {each["name"]: each["action"] for each in view["items"]}


def test_a_preview_says_what_the_confirmation_does(term, course, lms):
    here, elsewhere = term.member("A"), term.another().member()
    lms.enrol(here.username, name="Here")
    lms.enrol(elsewhere.username, name="Elsewhere")
    new = lms.enrol(f"{term.slug}-new", "Learner", given_name="新", family_name="生")
    helper = lms.enrol(f"{term.slug}-helper", INSTRUCTOR, ASSISTANT, name="Helper")
    lms.enrol("parent", MENTOR, name="Parent")
    lms.enrol("admin", INSTRUCTOR, name="Administrator")
    lms.enrol("dropped", LEARNER, name="Dropped", status="Inactive")
    expected = {
        "Here": "linked",
        "Elsewhere": "joined",
        "新 生": "created",
        "Helper": "created",
        "Parent": "skipped",
        "Administrator": "skipped",
    }
    preview = ok(course.sync(dry_run=True))
    assert actions(preview) == expected
    assert len(lms.requests["members"]) == 4
    assert members(term) == {here.username: "student"}
    assert term.admin.get(f"/users/{new}").status_code == 404

    assert ok(course.sync(version=preview["version"]))["items"] == preview["items"]
    students = dict.fromkeys([here.username, elsewhere.username, new], "student")
    assert members(term) == students | {helper: "assistant"}
    assert term.row(here)["sections"] == ["A"]
    lms.enrol(helper, INSTRUCTOR, name="Helper")
    again = actions(ok(course.sync()))
    assert (again["Helper"], again["Here"], again["新 生"]) == ("changed", "unchanged", "unchanged")


def test_nobody_is_removed_unasked_and_the_lms_can_bring_them_back(term, course, lms):
    stays, leaves = course.students(2)
    local, _ = term.member(), term.member(role="assistant")
    course.another("evening").students(1)
    entry = lms.members["algorithms"].pop(leaves.username)
    absent = {each["username"]: each["was_listed"] for each in ok(course.sync())["absent"]}
    assert absent == {leaves.username: True, local.username: False}
    assert len(members(term)) == 5

    refused = course.sync(remove=[leaves.username, stays.username])
    assert (refused.json()["code"], len(members(term))) == ("not-absent", 5)
    ok(course.sync(remove=[leaves.username]))
    assert leaves.username not in members(term)
    lms.members["algorithms"][leaves.username] = entry
    ok(term.admin.delete(f"{term.path}/members/{stays.username}"))
    done = {each["username"]: each["action"] for each in ok(course.sync())["items"]}
    assert (done[leaves.username], done[stays.username]) == ("joined", "skipped")


def test_an_older_preview_is_refused(term, course, lms):
    version = ok(course.sync(dry_run=True))["version"]
    lms.enrol(f"{term.slug}-late")
    assert course.sync(version=version).json()["code"] == "edit-stale"
    assert members(term) == {}


def test_accounts_are_not_doubled_unnoticed(term, course, lms):
    lms.enrol(term.member().username, name="Same person")
    course.change_platform(match_claim="custom.login")
    [item] = ok(course.sync())["items"]
    assert (item["action"], "custom.login" in item["reason"]) == ("skipped", True)
    course.change_platform(match_claim="")
    preview = ok(course.sync(dry_run=True))
    assert preview["items"][0]["username"] is None
    assert "same people" in preview["notes"][0]


def second_page(request):
    return request.get_data.get("page") == "2"


@pytest.mark.parametrize(
    ("status", "body", "link", "code"),
    [
        (500, "Broken", None, "lms-refused"),
        (200, "<p>Log in</p>", None, "lms-unreadable"),
        (200, {"members": "none"}, None, "lms-unreadable"),
        (200, {"members": [{"roles": []}]}, None, "lms-unreadable"),
        (200, {"members": []}, "?page=2", "lms-endless"),
        (200, {"members": []}, "http://127.0.0.1:{port}/courses/x/members", "lms-elsewhere"),
    ],
)
def test_a_bad_page_changes_nothing(term, course, lms, status, body, link, code):
    for number in range(3):
        lms.enrol(f"{term.slug}-{number}")
    target = (link or "").format(port=lms.url.rpartition(":")[2])
    headers = {"Link": f'<{target}>; rel="next"'} if link else {}
    lms.refuse("members", status, body, headers, when=second_page)
    assert ok(course.sync(), 503)["code"] == code
    assert members(term) == {}
    assert len(lms.requests["members"]) <= 3


def test_a_slow_or_huge_list_changes_nothing(term, course, lms, monkeypatch):
    for number in range(3):
        lms.enrol(f"{term.slug}-{number}")
    monkeypatch.setattr(roster_sync, "MAX_MEMBERS", 2)
    assert course.sync().json()["detail"] == "The LMS lists more than 2 members."
    monkeypatch.setattr(service_calls, "SECONDS", 0.3)
    lms.hang("members", when=second_page)
    assert course.sync().json()["code"] == "call-slow"
    assert members(term) == {}


def test_a_course_without_a_list_or_archived_is_refused(term, course):
    course.change(memberships_url=None)
    assert course.sync().json()["code"] == "lms-no-roster"
    term.change(term.path, archived=True)
    assert course.sync().json()["code"] == "course-archived"
