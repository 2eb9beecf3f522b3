"""Grade return: what reaches an LMS's gradebook, when, and in which order."""

import logging
from datetime import timedelta
from email.utils import format_datetime

import pytest

from app.db.models.lti import LtiContext
from app.services.core import jobs
from app.services.core.jobs import SupersededError
from app.services.lms import grade_rounds, service_calls
from app.services.operations import backups
from app.settings import Settings
from tests.support import databases
from tests.support.api import all_items
from tests.support.lms_course import linked_course
from tests.support.lms_importers import into_moodle
from tests.support.lti_platform import AGS_SCOPE
from tests.support.server import wait_until
from tests.support.term import ok

pytestmark = pytest.mark.in_process

CANVAS = "https://canvas.instructure.com/lti/submission"


@pytest.fixture
def course(term, caplog):
    with linked_course(term) as linked:
        yield linked
    assert not [each for each in caplog.get_records("call") if each.levelno >= logging.ERROR]


@pytest.fixture
def lms(course):
    return course.lms


class Work:
    """A linked assignment of one problem, and its first student."""

    def __init__(self, course, graded=True, **fields):
        self.course, self.problem = course, course.term.problem()
        self.path = course.term.assign(self.problem, **fields)
        self.column = course.link(self.path, graded)
        [self.student] = course.students(1, "A")
        self.name = self.student.username
        self.cell = f"{self.path}/grades/{self.name}/{self.problem}"

    def earn(self, score):
        self.course.send(self.student, self.problem, score)
        return self.arrived()

    def override(self, points):
        ok(self.course.term.admin.put(self.cell, json={"points": points, "reason": "Checked"}))

    def arrived(self):
        self.course.deliver()
        return self.course.lms.grade(self.column, self.name)

    @property
    def report(self):
        return self.course.report(self.path)[self.name]

    def resend(self, **body):
        ok(self.course.term.admin.post(f"{self.path}/lms-grades/resend", json=body))


@pytest.fixture
def work(course):
    return Work(course)


def wait(term, **time):
    term.clock.moment += timedelta(**time)


def test_only_differences_are_sent_with_one_token(term, course, lms, work):
    assert (work.arrived(), work.report["blank"]) == (None, "to_come")
    course.send(work.student, work.problem, 40)
    assert work.report["state"] == "waiting"
    assert work.arrived() == (40, 100)
    assert work.earn(30) == (40, 100)
    assert work.earn(100) == (100, 100)
    wait(term, hours=1)
    assert course.deliver() == 0
    assert len(lms.requests["scores"]) == 2
    # One for the roster, and one for the scores.
    assert len(lms.requests["token"]) == 2
    assert lms.requests["scores"][0].get_data == {"type_id": "3"}
    told = work.report
    assert (told["state"], told["told_points"], told["told_maximum"]) == ("sent", 100, 100)
    [summary] = ok(term.admin.get(f"{term.path}/lms/grades"))["items"]
    assert summary["counts"] == {"failed": 0, "waiting": 0, "unlinked": 0, "sent": 1, "empty": 0}


def test_each_decision_is_sent_without_waiting_for_a_sweep(term, course, lms):
    work = Work(course, closes=10, late_penalty_percent_per_day=10)
    admin, excusal = term.admin, f"{work.path}/excused/{work.name}"
    term.go_to(8.5)
    assert work.earn(100) == (80, 100)
    term.extend(work.path, work.student, 8)
    assert work.arrived() == (90, 100)
    term.change(term.path, late_days=1)
    assert work.arrived() == (100, 100)
    work.override(55)
    assert work.arrived() == (55, 100)
    ok(admin.delete(work.cell))
    term.change(work.path, points={work.problem: 20}, manual_points={work.problem: 5})
    ok(admin.put(f"{work.cell}/manual", json={"points": 4}))
    assert (work.arrived(), work.report["blank"]) == (None, "unreleased")
    term.change(work.path, feedback_released=True)
    assert work.arrived() == (24, 25)
    ok(admin.put(excusal, json={"reason": "Ill"}))
    assert (work.arrived(), work.report["blank"]) == (None, "excused")
    cleared = lms.scores[work.column, work.name][-1]
    assert (cleared["gradingProgress"], cleared["activityProgress"]) == ("NotReady", "Initialized")
    ok(admin.delete(excusal))
    assert work.arrived() == (24, 25)
    # Canvas is told of the one submission, and again after the cell was cleared.
    scores = lms.scores[work.column, work.name]
    assert [each[CANVAS]["new_submission"] for each in scores] == [
        True,
        *[False] * 4,
        True,
        False,
        True,
    ]
    assert scores[3]["submission"] == {"submittedAt": "2031-03-11T20:00:00.000+00:00"}


def test_free_late_days_spent_elsewhere_change_the_grade(term, course):
    term.change(term.path, late_days=1)
    late = {"closes": 20, "late_penalty_percent_per_day": 10}
    work, unlinked = Work(course, due=8, **late), term.assign(other := term.problem(), **late)
    term.go_to(7.5)
    course.send(work.student, other, 0)
    term.go_to(8.5)
    assert work.earn(100) == (100, 100)
    term.rejudge(course.send(work.student, other, 0) - 2, 100)
    assert term.total(work.student, unlinked) == (100, 100)
    assert work.arrived() == (90, 100)


def test_nothing_is_sent_before_the_opening_and_a_zero_at_the_close(term, course, lms):
    work = Work(course, opens=1, due=2)
    work.override(70)
    assert (work.arrived(), work.report["blank"]) == (None, "to_come")
    term.go_to(1)
    assert work.arrived() == (70, 100)
    ok(term.admin.delete(work.cell))
    term.go_to(1.9999)
    assert work.arrived() is None
    wait(term, seconds=10)
    assert work.arrived() == (0, 100)
    assert lms.scores[work.column, work.name][-1]["activityProgress"] == "Initialized"
    term.extend(work.path, work.student, 5)
    assert work.arrived() is None


def test_an_exam_sends_no_result_before_its_release(term, course, lms):
    work = Work(course, withhold_results=True)
    [absent] = course.students(1)
    assert work.earn(80) is None
    term.go_to(8)
    assert (course.deliver(), work.report["blank"]) == (0, "unreleased")
    term.change(work.path, feedback_released=True)
    assert (work.arrived(), lms.grade(work.column, absent.username)) == ((80, 100), (0, 100))


def test_a_judge_error_is_no_zero_and_a_sweep_finds_what_no_hook_did(term, course, work):
    sent = term.send(work.student, work.problem, 0)
    term.server.sql("UPDATE submissions SET verdict = 'JE' WHERE id = ?", sent)
    term.go_to(8)
    assert (work.arrived(), work.report["blank"]) == (None, "unjudged")
    term.rejudge(sent, 60)
    assert work.arrived() is None
    wait(term, minutes=15)
    assert work.arrived() == (60, 100)


def test_a_move_takes_a_grade_back_but_a_removal_leaves_it(term, course):
    work = Work(course, sections=["A"])
    assert work.earn(50) == (50, 100)
    term.place(work.student, "B", from_the_start=True)
    assert (work.arrived(), work.report["blank"]) == (None, "not_theirs")
    term.place(work.student, "A", from_the_start=True)
    assert work.arrived() == (50, 100)
    ok(term.admin.delete(f"{term.path}/members/{work.name}"))
    assert work.arrived() == (50, 100)


def test_each_lms_course_gets_only_its_own_students(term, course, lms, work):
    evening = course.another("evening")
    column, [theirs], stranger = evening.link(work.path), evening.students(1), term.member()
    for each in (work.student, theirs, stranger):
        course.send(each, work.problem, 100)
    assert course.deliver() == 2
    assert set(lms.scores) == {(work.column, work.name), (column, theirs.username)}
    assert course.report(work.path)[stranger.username]["state"] == "unlinked"


def test_a_column_is_added_once_even_if_the_answer_is_lost(term, course, lms, monkeypatch):
    work = Work(course, graded=False, title="Heaps", weight=10)
    course.link(work.path, graded=False)
    assert (work.arrived(), lms.line_items) == (None, {})
    with monkeypatch.context() as patch:
        patch.setattr(service_calls, "SECONDS", 1)
        lms.hang("line_items", when=lambda request: request.method == "POST")
        work.earn(100)
    assert "did not answer" in work.report["error"]
    lms.mend()
    wait_until(lambda: lms.line_items)
    wait(term, seconds=5)
    work.column = "1"
    assert work.arrived() == (10, 10)
    assert [(each["label"], each["scoreMaximum"]) for each in lms.line_items.values()] == [
        ("Heaps", 10)
    ]

    lms.line_items.clear()
    lms.add_line_item("another course", {})
    lms.line_items["7"] = lms.line_items.pop("1")
    work.override(5)
    course.deliver()
    assert "404" in work.report["error"]
    work.resend()
    work.column = "8"
    assert work.arrived() == (0.5, 10)


def test_a_link_without_a_column_uses_that_of_another(course, lms, work):
    course.link(work.path, graded=False)
    assert work.earn(100) == (100, 100)
    assert len(lms.line_items) == 1


def test_a_link_that_was_replaced_in_the_lms_can_be_forgotten(course, lms, work):
    old, work.column = work.column, course.link(work.path)
    del lms.line_items[old]
    assert work.earn(100) == (100, 100)
    listed = f"{work.path}/lms-grades"
    assert [each["state"] for each in all_items(course.term.admin, listed)] == ["failed", "sent"]
    work.resend()
    assert course.deliver() == 1
    assert [each["state"] for each in all_items(course.term.admin, listed)] == ["sent"]


def test_the_report_names_what_keeps_a_grade_back(course, lms):
    work = Work(course, graded=False)
    for scopes, cause in (([], "does not let"), ([AGS_SCOPE + "score"], "may not add")):
        course.change(grade_scopes=scopes)
        work.earn(100)
        assert work.report["state"] == "failed"
        assert cause in work.report["error"]
    course.change_platform(enabled=False)
    assert "turned this LMS off" in work.report["error"]
    assert not lms.requests["line_items"]


def test_a_column_on_another_server_is_never_called(term, course, lms, work):
    # The same platform, under a name that is not registered.
    elsewhere = f"{lms.url.replace('localhost', '127.0.0.1')}/line_items/{work.column}"
    statement = "UPDATE lti_resource_links SET line_item_url = ? WHERE context_id = ?"
    term.server.sql(statement, elsewhere, course.id)
    assert work.earn(100) is None
    assert "not on a registered server" in work.report["error"]


def test_failing_students_back_off_and_block_nobody(term, course, lms, work):
    others = course.students(9)
    broken = {work.name, *(each.username for each in others[:7])}
    lms.fail("scores", when=lambda request: request.json["userId"] in broken)
    for each in (work.student, *others):
        term.send(each, work.problem, 100)
    assert course.deliver() == 8
    assert course.report(work.path)[others[-1].username]["state"] == "waiting"
    assert work.report["error"] == 'The LMS answered 500: "Something broke."'
    posted = []
    for seconds in (4, 1, 14, 1):
        wait(term, seconds=seconds)
        posted.append(course.deliver())
    assert posted == [0, 10, 0, 8]
    assert lms.grade(work.column, others[-1].username) == (100, 100)
    lms.mend()
    work.resend(user=work.name)
    assert course.deliver() == 1
    wait(term, minutes=5)
    assert course.deliver() == 7
    assert {each["state"] for each in course.report(work.path).values()} == {"sent"}


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_holds_for_the_whole_platform(term, course, lms, work, as_date):
    dates = {
        "Date": "Mon, 03 Mar 2031 02:00:00 GMT",
        "Retry-After": "Mon, 03 Mar 2031 02:10:00 GMT",
    }
    lms.refuse("scores", 429, headers=dates if as_date else {"Retry-After": "600"}, times=1)
    assert work.earn(10) is None
    evening = course.another("evening")
    evening.link(work.path)
    course.send(evening.students(1)[0], work.problem, 100)
    wait(term, seconds=590)
    assert course.deliver() == 0
    wait(term, seconds=10)
    assert course.deliver() == 2


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (400, {"error": "invalid_client"}, "invalid_client"),
        (200, "<h1>Maintenance</h1>", "not what LTI prescribes"),
        (200, {"token": 1}, "not what LTI prescribes"),
    ],
)
def test_no_token_is_named_and_outwaited(term, lms, work, status, body, cause):
    lms.refuse("token", status, body, times=1)
    assert work.earn(10) is None
    assert cause in work.report["error"]
    wait(term, seconds=5)
    assert work.arrived() == (10, 100)
    lms.revoke_tokens()
    assert work.earn(20) == (20, 100)
    assert work.report["error"] is None


@pytest.mark.parametrize("checks_timestamps", [True, False])
def test_a_request_that_lands_late_does_not_stand(term, lms, work, monkeypatch, checks_timestamps):
    assert work.earn(10) == (10, 100)
    lms.checks_timestamps = checks_timestamps
    lms.hang("scores", times=1)
    with monkeypatch.context() as patch:
        patch.setattr(service_calls, "SECONDS", 0.3)
        work.override(99)
        assert work.arrived() == (10, 100)
    # The LMS has accepted 10 before, but may yet take the 99.
    ok(term.admin.delete(work.cell))
    assert work.course.deliver() == 1
    lms.mend()
    if not checks_timestamps:
        wait_until(lambda: lms.grade(work.column, work.name) == (99, 100))
    wait(term, minutes=5)
    assert work.arrived() == (10, 100)
    wait(term, hours=1)
    assert work.course.deliver() == 0


def test_timestamps_rise_whatever_the_clocks_say(term, course, lms, work):
    term.go_to(2)
    work.override(10)
    assert work.arrived() == (10, 100)
    term.go_to(1)
    work.override(20)
    assert work.arrived() == (20, 100)

    term.go_to(3)
    ahead = term.clock.moment + timedelta(hours=2)
    lms.scores[work.column, work.name].append({"timestamp": ahead.isoformat()})
    lms.refuse("scores", 409, headers={"Date": format_datetime(ahead, usegmt=True)}, times=1)
    work.override(30)
    assert (work.arrived(), work.report["state"]) == (None, "failed")
    wait(term, seconds=5)
    assert work.arrived() == (30, 100)


def test_a_lost_worker_cannot_send_what_it_had_read(term, course, work):
    work.override(10)
    [job] = course.queued_rounds()
    lost = jobs.begin(course.context, job)
    with term.database.read() as session:
        lms_course = session.get(LtiContext, course.id)
        stale = grade_rounds.Round(course.context, lost, session, lms_course)
    work.override(20)
    assert course.queued_rounds() == [job]
    assert work.arrived() == (20, 100)
    with pytest.raises(SupersededError):
        stale.send()
    assert len(course.lms.requests["scores"]) == 1


def test_a_change_during_a_round_gets_a_round_of_its_own(course, lms, work):
    lms.refuse("scores", when=lambda each: each.json["scoreGiven"] == 10 and work.override(20))
    assert work.earn(10) == (20, 100)


def test_an_assistant_sees_and_resends_only_their_sections(term, course, work):
    course.send(course.students(1, "B")[0], work.problem, 100)
    work.earn(100)
    assistant = term.member("A", role="assistant")
    shown = ok(assistant.get(f"{work.path}/lms-grades"))["items"]
    assert [each["user"] for each in shown] == [work.name]
    ok(assistant.post(f"{work.path}/lms-grades/resend"))
    assert course.deliver() == 1


def test_a_sheet_is_sent_and_anonymising_forgets_it(term, course, lms, work):
    sheet = f"user,problem,points,reason\n{work.name},{work.problem},44,On paper\n"
    ok(term.admin.post(f"{work.path}/grades", content=sheet))
    assert work.arrived() == (44, 100)
    term.go_to(8)
    term.change(term.path, archived=True)
    ok(term.admin.post(f"{term.path}/anonymise"))
    assert work.arrived() == (44, 100)
    assert not term.server.sql("SELECT id FROM lti_sent_scores WHERE context_id = ?", course.id)
    term.go_to(16)
    course.deliver()
    term.go_to(17)
    assert course.queued_rounds() == []


def test_an_assignment_can_be_deleted_with_grades_in_the_lms(term, course):
    work = Work(course, graded=False)
    work.column = "1"
    assert work.earn(100) == (100, 100)
    ok(term.admin.delete(work.path))
    assert work.arrived() == (100, 100)


def in_the_file(term, name):
    """The student's grades as Moodle would import them, in the order of the due times."""
    content = term.admin.get(f"{term.path}/gradebook?format=moodle").content
    known = {each: {"username": each} for each in term.rows()}
    return [
        each[name] for each in into_moodle(content, known, "Username", "username").grades.values()
    ]


def test_files_and_grade_return_tell_the_same(term, course, lms):
    term.change(term.path, drop_lowest={"home": 1})
    [student], problems = course.students(1), [term.problem() for _ in range(7)]
    weighted, low, high, essay, examined, first, second = problems
    paths = [
        term.assign(weighted, weight=10),
        term.assign(low, category="home"),
        term.assign(high, category="home"),
        term.assign(essay, manual_points={essay: 20}),
        term.assign(examined),
        term.assign(first, second),
    ]
    columns, name = [course.link(each) for each in paths], student.username
    elsewhere = term.another()
    elsewhere.place(student)
    exam = elsewhere.assign(examined, withhold_results=True)
    for problem, score in zip(problems, (50, 20, 90, 100, 70, 80, 0), strict=True):
        course.send(student, problem, score)
    ok(
        term.admin.put(
            f"{paths[5]}/grades/{name}/{second}", json={"excused": True, "reason": "Ill"}
        )
    )
    failed = course.send(student, weighted, 0)
    term.server.sql("UPDATE submissions SET verdict = 'JE' WHERE id = ?", failed)

    def returned():
        course.deliver()
        return [(lms.grade(each, name) or [None])[0] for each in columns]

    term.go_to(8)
    assert returned() == in_the_file(term, name) == [5, None, 90, None, None, 160]
    shown = ok(term.admin.get(f"{term.path}/gradebook/lms?format=moodle"))["columns"]
    assert shown[0]["notes"][0].startswith("May rise")
    term.change(exam, feedback_released=True)
    term.change(paths[3], feedback_released=True)
    course.send(student, low, 0)
    ok(term.admin.put(f"{paths[1]}/grades/{name}/{low}", json={"points": 95, "reason": "Checked"}))
    assert returned() == in_the_file(term, name) == [5, 95, None, 100, 70, 160]


def test_a_personal_clock_brings_the_zero_at_its_own_end(term, course, lms):
    work = Work(course, duration_minutes=10)
    [later] = course.students(1)
    ok(work.student.post(f"{work.path}/start"))
    assert work.arrived() is None
    wait(term, minutes=11)
    assert (work.arrived(), lms.grade(work.column, later.username)) == ((0, 100), None)


@pytest.mark.parametrize("scope", ["lineitem", "lineitem.readonly"])
def test_a_link_that_nobody_has_opened_is_found_by_its_column(term, course, lms, work, scope):
    course.change(grade_scopes=[AGS_SCOPE + "score", AGS_SCOPE + scope])
    lms.lets_tool_add_line_items = scope == "lineitem"
    problem = term.problem()
    slug = term.assign(problem).rpartition("/")[2]
    course.send(work.student, problem, 70)
    lms.fail("line_items", times=1)
    assert work.earn(40) == (40, 100)
    new, foreign = (lms.add_link(graded=True).line_item for _ in range(2))
    lms.line_items[new]["resourceId"] = slug
    lms.line_items[foreign]["resourceId"] = term.another().assign(problem).rpartition("/")[2]

    # Edits in between do not put the sweep off.
    for title in ("One", "Two"):
        wait(term, minutes=8)
        term.change(work.path, title=title)
        course.deliver()

    assert (lms.grade(new, work.name), lms.grade(foreign, work.name)) == ((70, 100), None)


def test_an_added_column_follows_the_link_to_a_copy_of_the_course(term, course, lms):
    work = Work(course, graded=False)
    work.column = "1"
    assert work.earn(60) == (60, 100)
    copy = f"{term.slug}-copy"
    ok(term.admin.post(f"{term.path}/copy", json={"slug": copy, "title": "Copy"}))
    ok(term.admin.patch(f"/lti/courses/{course.id}", json={"course": copy}))
    term.another(copy).place(work.student)

    assert work.earn(80) == (80, 100)
    assert len(lms.line_items) == 1


def test_the_column_of_another_assignment_is_not_taken(term, course, lms, work):
    other = Work(course, graded=False)
    lms.line_items[work.column]["resourceId"] = other.path.rpartition("/")[2]
    other.column = "2"

    assert (other.earn(30), lms.grade(work.column, other.name)) == ((30, 100), None)


def test_a_backup_keeps_the_keys_and_what_the_lms_was_told(term, course, lms, work, tmp_path):
    assert work.earn(40) == (40, 100)
    lms.fail("scores")
    work.earn(60)
    url = databases.empty_database(databases.POSTGRESQL)

    backup = backups.back_up(course.context.settings, tmp_path)
    backups.restore(Settings(data_dir=tmp_path / "restored", database_url=url), backup)

    for query in (
        "SELECT kid, private_pem FROM lti_keys ORDER BY id",
        "SELECT subject, points, told_points, failures FROM lti_sent_scores ORDER BY id",
        "SELECT context_id, user_id FROM lti_grade_checks ORDER BY id",
    ):
        assert databases.run_sql(url, None, query) == term.server.sql(query) != []
