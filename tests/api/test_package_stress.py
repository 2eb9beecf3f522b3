"""Stress runs and adoption for imported problems."""

import itertools

import pytest

from tests.support.api import refusal
from tests.support.exercises import PYTHON
from tests.support.explaining import explanation_of, finished_stress_run, learned_model
from tests.support.packages import (
    ANY_SIGN,
    NO_SECRET,
    SUM,
    cases_of,
    imported,
    modern,
    outcome,
    send_package,
    send_plain,
    sums,
    unzipped,
    zipped,
)
from tests.support.server import Server, wait_until

READ = "a, b = map(int, input().split())\n"
# There are four inputs in all. The tests lack "1 1", on which alone EITHER is wrong.
BITS = {
    **NO_SECRET,
    **sums("sample", (0, 0)),
    **sums("secret", (0, 1), (1, 0)),
    "input_validators/numbers.py": (
        "import re, sys\nsys.exit(42 if re.fullmatch('[01] +[01]\\n', sys.stdin.read()) else 43)\n"
    ),
}
EITHER = READ + "print(a | b)\n"
_numbers = itertools.count(1)


class Stressed:
    def __init__(self, server, files):
        self.server, self.admin, self.student = server, server.admin, server.new_user()
        self.slug = imported(self.admin, f"sums-{next(_numbers)}", files)["slug"]
        self.path = f"/problems/{self.slug}"
        self.model = learned_model(self.admin, self.slug)

    def submit(self, source):
        return self.student.judged(self.slug, language="python", source=source)

    def run(self, *sources):
        assert {self.submit(each)["verdict"] for each in sources} == {"AC"}
        self.found = finished_stress_run(self.server, self.slug)
        assert self.found["failed"] == len(sources)
        return self.found

    def adopt(self, **body):
        return self.admin.post(f"/stress/{self.found['id']}/adopt", json=body)

    def adopted(self, **body):
        response = self.adopt(**body)
        assert response.status_code == 201, response.text
        return response.json()

    def upload(self, text):
        tests = zipped({"mine.in": text, "mine.ans": "2\n"})
        response = self.admin.post(f"{self.path}/cases?visibility=hidden", content=tests)
        assert response.status_code == 201, response.text
        return response.json()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("own"), languages="python") as own:
        yield own


def test_an_adopted_input_rejects_the_program_and_is_exported(server):
    problem = Stressed(server, modern(BITS | {"output_validator/any_sign.py": ANY_SIGN}))
    run = problem.run(EITHER, READ + "print(-max(a, b))")
    example = run["failures"][0]["counterexample"]
    assert (example["input"], example["expected"], example["maps"]) == ("1 1\n", "2\n", None)

    adopted = problem.adopted()

    [case] = adopted["items"]
    assert (case["visibility"], adopted["notes"], adopted["warnings"]) == ("hidden", [], [])
    failures = server.admin.get(f"/stress/{run['id']}").json()["failures"]
    assert [each["adopted_case_id"] for each in failures] == [case["id"]] * 2
    exported = unzipped(server.admin.get(f"{problem.path}/export").content)
    assert exported[f"data/{case['name']}.in"] == b"1 1\n"
    assert [problem.submit(each)["verdict"] for each in (EITHER, SUM)] == ["WA", "AC"]
    again = problem.adopted()
    assert again["items"] == []
    assert f"is case {case['id']} already" in again["notes"][0]


def test_each_input_joins_a_group_in_which_it_is_valid(server):
    validator = (
        "import sys\na, b = map(int, input().split())\nlow, high = map(int, sys.argv[1:])\n"
        "sys.exit(42 if low <= a <= high and 0 <= b <= 9 else 43)\n"
    )
    group = "max_score: 50\ninput_validator_args: ['{}', '{}']\n".format
    files = {
        **NO_SECRET,
        **sums("secret/a", (0, 1), (9, 0), (4, 9)),
        **sums("secret/b", (10, 1), (19, 0), (14, 9)),
        "data/sample/test_group.yaml": "input_validator_args: ['0', '19']\n",
        "data/secret/a/test_group.yaml": group(0, 9),
        "data/secret/b/test_group.yaml": group(10, 19),
        "input_validators/numbers.py": validator,
    }
    problem = Stressed(server, modern(files, "type: scoring\n"))
    wrong = (
        READ + "print(a + b + (a // 10 == {0} and a % 10 not in (0, 4, 9) and (a, b) != (1, 2)))"
    )
    run = problem.run(wrong.format(0), wrong.format(1))

    ids = sorted(each["submission_id"] for each in run["failures"])
    names = [problem.adopted(submissions=[each])["items"][0]["name"] for each in ids]

    assert [name.rpartition("/")[0] for name in names] == ["secret/a", "secret/b"]
    assert outcome(problem.student, problem.slug, wrong.format(0))[1] == 50


def test_a_problem_made_of_plain_tests_adopts_too(server):
    tests = {
        path.replace("/", "-"): text for path, text in sums("t", (0, 0), (0, 1), (1, 0)).items()
    }
    assert send_plain(server.admin, "plain", tests).status_code == 201
    model = "/problems/plain/input-model"
    server.admin.put(f"{model}/reference", json={"language": "python", "source": SUM})
    learned_model(server.admin, "plain")
    server.admin.post(f"{model}/approve").raise_for_status()
    assert outcome(server.admin, "plain", EITHER)[0] == "AC"

    run = finished_stress_run(server, "plain")

    [case] = server.admin.post(f"/stress/{run['id']}/adopt").json()["items"]
    assert case["name"].startswith("stress-")
    assert outcome(server.admin, "plain", EITHER)[0] == "WA"


def test_an_input_that_was_shown_or_is_a_case_is_left_out(server):
    problem = Stressed(server, modern(BITS))
    problem.run(EITHER)
    wrong = problem.submit(READ + "print(0 if a else b)")
    assert explanation_of(problem.student, wrong)["counterexample"]["input"] == "1 1\n"

    left_out = problem.adopted()
    assert left_out["items"] == []
    assert "a student has had" in left_out["notes"][0]

    assert "a student has had" in problem.upload("1   1\n")["notes"][0]
    assert "that of the case secret/mine" in problem.adopted()["notes"][0]


@pytest.mark.parametrize("changed", ["reference", "package"])
def test_nothing_is_adopted_once_the_jury_has_changed(server, changed):
    problem = Stressed(server, modern(BITS))
    problem.run(EITHER)
    if changed == "reference":
        reference = {"language": "python", "source": EITHER}
        response = server.admin.put(f"{problem.path}/input-model/reference", json=reference)
    else:
        newer = modern(BITS | {"submissions/accepted/sum.py": EITHER})
        response = send_package(server.admin, problem.slug, newer)
    assert response.is_success, response.text

    assert "have changed since" in refusal(problem.adopt(), 409)
    assert len(cases_of(server.admin, problem.slug)) == 3


def test_a_run_needs_a_ready_model(server):
    problem = Stressed(server, modern({"input_validators/numbers.py": None}))
    assert problem.model["reason"] in refusal(server.admin.post(f"{problem.path}/stress"), 409)


def test_a_program_whose_turn_comes_without_a_model_is_not_tried(server):
    problem = Stressed(server, modern(BITS))
    for _ in range(3):
        problem.submit(SUM)
    started = server.admin.post(f"{problem.path}/stress").json()
    broken = {"language": "python", "source": "print(7)"}
    server.admin.put(f"{problem.path}/input-model/reference", json=broken).raise_for_status()

    def finished():
        run = server.admin.get(f"/stress/{started['id']}").json()
        return run["done"] and run

    assert wait_until(finished)["not_tried"] > 0


def test_an_exercise_is_stressed_through_its_driver(server):
    files = {"exercise/python3/after.py": PYTHON.after, "submissions/accepted/sum.py": PYTHON.right}
    problem = Stressed(server, modern(files))
    knows_the_tests = "def add(a, b):\n    return a + b if a in (1, 3, 20) else -1\n"
    assert problem.submit(PYTHON.right)["verdict"] == "AC"
    problem.run(knows_the_tests)
    problem.adopted()
    assert problem.submit(knows_the_tests)["verdict"] == "WA"
    assert problem.submit(PYTHON.right)["verdict"] == "AC"
