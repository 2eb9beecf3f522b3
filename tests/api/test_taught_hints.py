"""Wrong programs that fail alike form a group, and its one hint reaches all of them."""

from contextlib import closing

import pytest

from tests.support.api import refusal
from tests.support.explaining import explanation_of, learned_model
from tests.support.packages import DIFFERENCE, SUM_IN_C, imported, modern, send_package, sums
from tests.support.programs import SLUG
from tests.support.server import ROOT, Server, wait_until
from tests.web.support import MARKUP, Document, new_reader

HINT = "Add, {not} subtract: 100% <b>加</b>."
TWO_NUMBERS = (
    "#include <stdio.h>\n"
    'int main(void) { int a, b; char c; int read = scanf("%9d %9d %c", &a, &b, &c);\n'
    "return read == 2 && a >= 0 && b >= 0 ? 42 : 43; }\n"
)
# Programs in C take a fraction of the time to start.
IN_C = {
    "submissions/accepted/sum.py": None,
    "submissions/accepted/sum.c": SUM_IN_C,
    "input_validators/numbers.py": None,
    "input_validators/numbers.c": TWO_NUMBERS,
}


def in_c(result):
    read = 'long long a, b; if (scanf("%lld %lld", &a, &b) != 2) return 1;'
    return f'#include <stdio.h>\nint main(void) {{ {read} printf("%lld ", {result}); }}\n'


class Class:
    def __init__(self, server, slug):
        self.server, self.admin, self.slug = server, server.admin, slug
        self.path = f"/problems/{slug}/mistakes/groups"

    def submit(self, source, student=None):
        student = student or self.server.new_user()
        language = "c" if source.startswith("#include") else "python"
        submission = student.judged(self.slug, language=language, source=source)
        assert submission["verdict"] in ("WA", "RE")
        return student, submission

    def taught(self, student, submission):
        hints = explanation_of(student, submission)["hints"]
        return [each["message"] for each in hints if each["code"] == "from-instructor"]

    def group(self):
        response = self.admin.post(self.path)
        assert response.status_code == 202, response.text
        return self.groups()

    def groups(self):
        def finished():
            report = self.admin.get(self.path).json()
            return not report["progress"]["waiting"] and report

        return wait_until(finished, "the groups")

    def teach(self, group, text=HINT):
        response = self.admin.put(f"{self.path}/{group['id']}/hint", json={"text": text})
        assert response.status_code == 200, response.text


@pytest.fixture(scope="module")
def own_server(tmp_path_factory):
    """With two background slots."""
    with Server(tmp_path_factory.mktemp("own"), languages="c,python", workers=4) as server:
        yield server


def sums_class(server, slug, changes=None):
    imported(server.admin, slug, modern(IN_C | (changes or {})))
    learned_model(server.admin, slug)
    return Class(server, slug)


def sizes(report):
    return [(each["students"], each["submissions"]) for each in report["items"]]


def test_one_hint_reaches_all_who_fail_that_way_and_nobody_else(own_server):
    course = sums_class(own_server, "taught")
    other = course.submit(in_c("a * b"))
    first = course.submit(in_c("a - b"))
    course.submit(in_c("-(b - a)"), first[0])
    in_python = course.submit(DIFFERENCE)
    assert course.groups()["progress"]["untried"] == 4
    report = course.group()
    assert sizes(report) == [(2, 3), (1, 1)]
    largest = report["items"][0]
    a, b = map(int, largest["counterexample"]["input"].split())
    assert int(largest["counterexample"]["output"]) == a - b
    assert "a * b" in str(report["items"][1]["program"]["files"])

    course.teach(largest)
    later = course.submit(in_c("a - b + 0"))
    assert [course.taught(*each) for each in (first, in_python, later)] == [[HINT]] * 3
    assert course.taught(*other) == []
    mistakes = course.admin.get("/problems/taught/mistakes").json()
    assert mistakes["items"][0] | {"students": 3, "message": HINT} == mistakes["items"][0]
    assert mistakes["without_hint"] == 1

    course.admin.patch("/problems/taught", json={"explanations": False}).raise_for_status()
    _, in_exam = course.submit(in_c("a - b - 0"))
    assert course.taught(course.admin, in_exam) == [HINT]
    assert course.admin.get("/problems/taught/mistakes").json()["items"] == mistakes["items"]
    course.admin.patch("/problems/taught", json={"explanations": True}).raise_for_status()

    course.teach(largest, "Mind the sign.")
    assert course.taught(*first) == ["Mind the sign."]
    refusal(course.admin.put(f"{course.path}/{largest['id']}/hint", json={"text": " "}), 422)
    elsewhere = f"/problems/{SLUG}/mistakes/groups/{largest['id']}/hint"
    refusal(course.admin.delete(elsewhere), 404)
    assert course.admin.delete(f"{course.path}/{largest['id']}/hint").status_code == 204
    assert course.taught(*first) == []


def test_hints_survive_an_import_and_a_rejudge_but_not_another_task(own_server):
    course = sums_class(own_server, "lasting")
    first = course.submit(in_c("a - b"))
    course.teach(course.group()["items"][0])
    newer = modern(IN_C | sums("secret", (5, 6), (30, 9)))
    assert send_package(course.admin, "lasting", newer).is_success
    assert course.admin.post("/problems/lasting/rejudge").is_success
    assert course.taught(*course.submit(in_c("a - b"))) == course.taught(*first) == [HINT]

    differences = IN_C | {"submissions/accepted/sum.c": in_c("a - b"), "data/sample/1.ans": "-1\n"}
    differences |= {"data/secret/1.ans": "-1\n", "data/secret/2.in": "777777 2\n"}
    differences |= {"data/secret/2.ans": "777775\n"}
    assert send_package(course.admin, "lasting", modern(differences)).is_success
    assert course.taught(*course.submit(in_c("a == 777777 ? 0 : a - b"))) == []


def test_rare_failures_are_told_apart_on_the_groups_own_inputs(own_server):
    # The search tries the samples, and the common inputs do not hold them.
    course = sums_class(own_server, "rare", sums("sample", (70717, 2), (2, 90919)))
    for result in ("a == 70717 ? 0 : a + b", "b == 90919 ? 0 : a + b", "a == 70717 ? 1 : a + b"):
        course.submit(in_c(result))
    course.submit(in_c("a != 70717 ? b + a : 0"))
    # A crash on every input says nothing about its cause.
    course.submit("raise ValueError")
    report = course.group()
    assert sizes(report) == [(2, 2), (1, 1), (1, 1)]
    assert report["progress"]["ungrouped"] == 1


def test_programs_without_explanations_are_grouped_but_get_no_hint(own_server):
    course = sums_class(own_server, "silent")
    assert course.admin.patch("/problems/silent", json={"explanations": False}).is_success
    # Two workers take these at once.
    first, *_ = [course.submit(in_c("a - b")) for _ in range(3)]
    report = course.group()
    assert sizes(report) == [(3, 3)]
    course.teach(report["items"][0])
    assert explanation_of(*first)["hints"] == []
    assert course.taught(course.admin, first[1]) == [HINT]

    assert course.admin.delete(course.path).status_code == 204
    assert course.groups()["items"] == course.taught(course.admin, first[1]) == []


def test_a_problem_without_inputs_is_refused(own_server):
    course = sums_class(own_server, "unchecked", {"input_validators/numbers.c": None})
    assert "input model" in str(refusal(course.admin.post(course.path), 422))


def test_a_grid_problem_is_taught_on_the_page(own_server):
    course, page = Class(own_server, SLUG), f"/teach/problems/{SLUG}/mistakes"
    folder = ROOT / "problems" / SLUG / "submissions" / "wrong_answer"
    source = (folder / "bricks_cost_one.py").read_text()
    first = course.submit(source)
    course.submit(source + "\n# Another student's.\n")
    other = course.submit((folder / "rivers_crossed.py").read_text())
    with closing(new_reader(own_server, "instructor")) as teacher:
        assert teacher.send_form(page, {}).status_code == 303
        report = course.groups()
        assert sizes(report) == [(2, 2), (1, 1)]
        group_id = report["items"][0]["id"]
        action, field = f"{page}/{group_id}", f"hint-{group_id}"
        assert teacher.send_form(action, {field: "x" * 2001}).status_code == 422
        shown = Document(teacher.send_form(action, {field: MARKUP}, follow_redirects=True))
        assert MARKUP in shown.text
        assert not shown.find(id="injected")
        assert (course.taught(*first), course.taught(*other)) == ([MARKUP], [])
        assert teacher.send_form(action, {}).status_code == 303
        assert course.taught(*first) == []
