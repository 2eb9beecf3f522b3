"""A closed assignment may show each student one failed hidden case, and never more."""

import itertools
from datetime import UTC, datetime

import pytest

from tests.support.api import all_items, finished_judgings
from tests.support.course import assign, change, delete_assignments, extend, in_days, new_student
from tests.support.packages import ASKER, SUM, cases_of, imported, modern, sums
from tests.support.programs import SLUG
from tests.support.server import Server

TESTS = sums("secret", (3, 4), (20, 22), (30, 33), (40, 44))
_numbers = itertools.count(1)


def wrong_from(least):
    return (
        "import sys\na, b = map(int, input().split())\nprint('noise', file=sys.stderr)\n"
        f"print(a + b if a < {least} else 0)\n"
    )


class Course:
    """One problem, in an open assignment that will reveal a case."""

    def __init__(self, server, files=None):
        self.server, self.admin = server, server.admin
        self.slug = imported(self.admin, f"sums-{next(_numbers)}", files or modern(TESTS))["slug"]
        self.admin.patch(f"/problems/{self.slug}", json={"explanations": False}).raise_for_status()
        self.ids = {name: case["id"] for name, case in cases_of(self.admin, self.slug).items()}
        self.student = new_student(server, section="A")
        self.path = self.assign(sections=["A"], reveal_failed_case=True)

    def assign(self, **fields):
        return assign(self.server, problems=[self.slug], **fields)

    def submit(self, source, student=None):
        return (student or self.student).judged(self.slug, language="python", source=source)

    def close(self, path=None):
        moment = datetime.now(UTC)
        change(
            self.server, path or self.path, opens_at=in_days(-9), due_at=moment, closes_at=moment
        )

    def shown(self, submission, student=None):
        """The names of the hidden cases that it shows."""
        cases = (student or self.student).get(f"/submissions/{submission['id']}").json()["cases"]
        return [each["name"] for each in cases if each["visibility"] == "hidden" and each["input"]]

    def downloads(self, student=None):
        """The names of the hidden cases of which any file can be had."""
        get = (student or self.student).get
        return [
            name
            for name, case_id in self.ids.items()
            if name.startswith("secret")
            and any(get(f"/cases/{case_id}/{part}").is_success for part in ("input", "expected"))
        ]

    def revealed(self, submission, student=None):
        names = self.shown(submission, student)
        assert self.downloads(student) == names
        return names


@pytest.fixture(scope="module")
def own_server(tmp_path_factory, database_kind):
    with Server(tmp_path_factory.mktemp("own"), database=database_kind, languages="python") as own:
        yield own


@pytest.fixture
def server(own_server):
    yield own_server
    delete_assignments(own_server)


@pytest.fixture
def course(server):
    return Course(server)


def test_a_course_that_is_not_approved_reveals_no_case_of_a_shared_problem(course):
    submission = course.submit(wrong_from(10))
    course.close()

    for approved, shown in ((False, []), (True, ["secret/2"])):
        course.admin.patch("/courses/main", json={"approved": approved}).raise_for_status()
        assert course.revealed(submission) == shown


def test_closing_shows_the_first_failed_case_and_nothing_of_its_run(course):
    submission = course.submit(wrong_from(10))
    assert course.revealed(submission) == []
    course.close()

    after = course.student.get(f"/submissions/{submission['id']}").json()

    data = {"name": "secret/2", "input": "20 22\n", "expected": "42\n"}
    before = submission["cases"]
    assert after["cases"] == [*before[:2], before[2] | data, *before[3:]]
    assert course.downloads() == ["secret/2"]
    assert course.admin.get(f"/problems/{course.slug}").json()["revision"] == after["revision"]
    assert list(cases_of(course.student, course.slug)) == ["sample/1"]
    assert course.admin.get(course.path).json()["revealed_to"] == 1
    assert course.student.get(course.path).json()["revealed_to"] is None


def test_it_is_off_by_default_and_can_be_turned_off_again(course):
    usual = course.assign(due_at=in_days(-2), closes_at=in_days(-1))
    assert course.admin.get(usual).json()["reveal_failed_case"] is False
    submission = course.submit(wrong_from(10))
    course.close()
    for is_on in (False, True, False):
        change(course.server, course.path, reveal_failed_case=is_on)
        assert course.revealed(submission) == (["secret/2"] if is_on else [])


def test_it_waits_for_late_work_and_for_anybodys_extension(course):
    submission = course.submit(wrong_from(10))
    change(course.server, course.path, due_at=datetime.now(UTC))
    assert course.revealed(submission) == []
    course.close()
    assert course.revealed(submission) == ["secret/2"]

    other = course.server.new_user()
    extend(course.server, course.path, other, due_at=in_days(1))
    assert course.revealed(submission) == []
    course.admin.delete(f"{course.path}/extensions/{other.username}").raise_for_status()
    assert course.revealed(submission) == ["secret/2"]


def test_it_waits_for_every_assignment_that_has_the_case(course):
    submission = course.submit(wrong_from(10))
    course.close()
    copy = imported(course.admin, f"{course.slug}-exam", modern(TESTS))["slug"]
    assign(course.server, problems=[SLUG])
    for problem, opens_at in [(course.slug, -1), (course.slug, 1), (copy, 1)]:
        other = assign(
            course.server, problems=[problem], sections=["B"], opens_at=in_days(opens_at)
        )
        assert course.revealed(submission) == []
        course.close(other)
        assert course.revealed(submission) == ["secret/2"]


def test_others_get_only_their_own(course):
    classmate, outsider = (new_student(course.server, section=name) for name in "AB")
    own = course.submit(wrong_from(10))
    theirs, outside = (course.submit(wrong_from(25), each) for each in (classmate, outsider))
    course.close()

    assert course.admin.get(f"/submissions/{own['id']}").is_success
    assert course.admin.get(course.path).json()["revealed_to"] == 0
    assert course.revealed(own) == ["secret/2"]
    assert course.revealed(theirs, classmate) == ["secret/3"]
    assert course.revealed(outside, outsider) == []
    change(course.server, course.path, sections=["C"])
    assert course.revealed(own) == []


def test_no_other_submission_shows_a_case(course):
    earlier, counted = course.submit(wrong_from(35)), course.submit(wrong_from(10))
    course.close()
    practice = course.submit(wrong_from(25))
    assert course.revealed(earlier) == course.revealed(practice) == []
    assert course.revealed(counted) == ["secret/2"]

    extend(course.server, course.path, course.student, due_at=in_days(1))
    counts_now = course.submit(wrong_from(25))
    course.close()
    course.admin.delete(f"{course.path}/extensions/{course.student.username}").raise_for_status()
    assert course.student.get(course.path).json()["scores"][0]["submission_id"] == counts_now["id"]
    assert course.shown(counts_now) == []
    assert course.revealed(counted) == ["secret/2"]
    listed = all_items(course.student, "/submissions")
    assert {case["name"] for each in listed for case in each["cases"]} == {"sample/1", None}


def test_a_rejudge_shows_no_second_case(course):
    submission = course.submit(wrong_from(10))
    course.close()
    assert course.revealed(submission) == ["secret/2"]
    course.admin.delete(f"/cases/{course.ids['secret/2']}").raise_for_status()
    assert course.revealed(submission) == []

    course.admin.post(f"/submissions/{submission['id']}/rejudge").raise_for_status()
    assert [each["verdict"] for each in finished_judgings(course.admin, submission["id"])] == [
        "WA",
        "WA",
    ]
    assert course.revealed(submission) == []


def test_an_accepted_submission_shows_none(course):
    accepted, wrong = course.submit(SUM), course.submit(wrong_from(10))
    course.close()
    assert course.revealed(accepted) == course.revealed(wrong) == []


def test_a_large_case_is_cut_and_can_be_downloaded(server):
    large = "20 22\n" + "1 " * 100_000
    course = Course(server, modern({"data/secret/2.in": large}))
    submission = course.submit(wrong_from(10))
    course.close()

    case = course.student.get(f"/submissions/{submission['id']}").json()["cases"][2]
    assert 4000 < len(case["input"]) < 5000
    assert course.student.get(f"/cases/{case['case_id']}/input").text.split() == large.split()


def test_an_interactive_problem_shows_none(server):
    course = Course(server, modern({"output_validator/ask.py": ASKER}, "type: interactive\n"))
    submission = course.submit(wrong_from(10))
    assert [case["verdict"] for case in submission["cases"]] == ["AC", "AC", "WA"]
    course.close()
    assert course.revealed(submission) == []


def test_only_the_revealed_map_is_drawn(server):
    student, path = server.new_user(), assign(server, reveal_failed_case=True)
    submission = student.judged(SLUG, language="python", source="print(0)")
    hidden = [each["case_id"] for each in submission["cases"] if each["visibility"] == "hidden"]
    moment = datetime.now(UTC)
    change(server, path, due_at=moment, closes_at=moment)

    student.get(f"/submissions/{submission['id']}").raise_for_status()

    pictures = {each: student.get(f"/cases/{each}/picture?format=text") for each in hidden}
    assert [each for each in hidden if pictures[each].is_success] == hidden[:1]
