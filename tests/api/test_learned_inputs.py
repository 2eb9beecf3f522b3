"""Counterexamples for imported problems: true, valid, and never a hidden case."""

import re

import pytest

from tests.support.api import refusal
from tests.support.course import assign
from tests.support.explaining import explanation_of, learned_model
from tests.support.packages import (
    ANY_SIGN,
    ASKER,
    DIFFERENCE,
    NO_SECRET,
    SMALL_SUMS,
    SUM,
    SUM_IN_C,
    cases_of,
    imported,
    legacy,
    modern,
    send_package,
    sums,
)
from tests.support.server import Server

NO_VALIDATOR = {"input_validators/numbers.py": None}
NO_REFERENCE = {"submissions/accepted/sum.py": None}
READ = "a, b = map(int, input().split())\n"
# Zero and one, twice: there are four inputs in all.
BITS = "import re, sys\nsys.exit(42 if re.fullmatch('[01] [01]\\n', sys.stdin.read()) else 43)\n"


class Sums:
    def __init__(self, server, slug):
        self.admin, self.student, self.slug = server.admin, server.new_user(), slug
        self.path = f"/problems/{slug}/input-model"

    def add(self, changes=None, yaml=""):
        imported(self.admin, self.slug, modern(changes, yaml))
        return self.model()

    def model(self):
        return learned_model(self.admin, self.slug)

    def change(self, method, part="", **body):
        response = self.admin.request(method, self.path + part, json=body or None)
        assert response.status_code == 200, response.text
        return self.model()

    def submit(self, source, language="python"):
        return self.student.judged(self.slug, language=language, source=source)

    def explained(self, source, language="python"):
        return explanation_of(self.student, self.submit(source, language))


@pytest.fixture(scope="module")
def own_server(tmp_path_factory, database_kind):
    folder = tmp_path_factory.mktemp("own")
    with Server(folder, database=database_kind, languages="c,python") as server:
        yield server


@pytest.fixture
def problem(own_server, request):
    return Sums(own_server, re.sub("[^a-z]+", "-", request.node.name)[5:45].strip("-"))


def numbers(explanation):
    assert explanation["state"] == "found", explanation
    return tuple(map(int, explanation["counterexample"]["input"].split()))


def codes(explanation):
    return [hint["code"] for hint in explanation["hints"]]


def test_a_wrong_answer_gets_the_smallest_input(problem):
    model = problem.add()
    assert (model["state"], model["source"], model["reason"]) == ("ready", "learned", None)
    assert model["examples"]
    for each in model["examples"]:
        assert sum(map(int, each["input"].split())) == int(each["expected"])

    explanation = problem.explained(SMALL_SUMS)
    (a, b), example = numbers(explanation), explanation["counterexample"]
    assert a == 10
    assert (example["expected"], example["output"]) == (f"{a + b}\n", "0\n")
    assert {example[name] for name in ("maps", "cells", "map", "route", "picture")} == {None}


def test_a_submission_may_come_before_the_model(problem):
    imported(problem.admin, problem.slug, modern())
    assert numbers(problem.explained(SMALL_SUMS))[0] == 10


def test_only_valid_inputs_are_shown(problem):
    even = "import sys\nt = sys.stdin.read().split()\n"
    even += (
        "sys.exit(42 if len(t) == 2 and all(x.isdigit() and x[-1] in '02468' for x in t) else 43)"
    )
    tests = {**sums("sample", (2, 2)), **sums("secret", (4, 6), (40, 22))}
    problem.add(tests | {"input_validators/numbers.py": even})
    a, b = numbers(problem.explained(READ + "print(a + b if a < 7 else 0)"))
    assert a > 7
    assert a % 2 == b % 2 == 0


def test_a_hidden_input_is_not_shown_however_it_is_spaced(problem):
    tests = {**NO_SECRET, **sums("sample", (0, 0)), **sums("secret", (1, 1), (0, 1))}
    loose = BITS.replace("[01] [01]", "[01] +[01]")
    problem.add(tests | {"data/secret/1.in": "1  1\n", "input_validators/numbers.py": loose})
    explanation = problem.explained(READ + "print(a | b)")
    assert (explanation["state"], explanation["counterexample"]) == ("not_found", None)
    assert numbers(problem.explained(READ + "print(b)")) == (1, 0)


def test_an_input_that_becomes_a_hidden_case_is_no_longer_shown(problem):
    problem.add()
    submission = problem.submit(SMALL_SUMS)
    first = numbers(explanation_of(problem.student, submission))
    newer = modern(sums("secret", (3, 4), (20, 22), first))
    assert send_package(problem.admin, problem.slug, newer).is_success
    assert numbers(explanation_of(problem.student, submission)) != first


def test_the_output_validator_decides_what_is_wrong(problem):
    problem.add({"output_validator/any_sign.py": ANY_SIGN})
    assert numbers(problem.explained(READ + "print(-(a + b) if a < 10 else 0)"))[0] == 10


def test_included_files_are_there(problem):
    problem.add({"include/python3/helper.py": "def add(a, b):\n    return a + b\n"})
    source = "from helper import add\n" + READ + "print(add(a, b) if a < 10 else 0)"
    assert numbers(problem.explained(source))[0] == 10


def test_a_program_that_fails_by_chance_gets_no_input(problem):
    problem.add()
    explanation = problem.explained("import random\nprint(random.random())")
    assert (explanation["state"], explanation["counterexample"]) == ("non_deterministic", None)


@pytest.mark.parametrize(
    "validator", [None, "raise SystemExit(42)"], ids=["missing", "accepts-anything"]
)
def test_nothing_until_approved(problem, validator):
    model = problem.add({"input_validators/numbers.py": validator})
    assert (model["state"], model["validators"]) == ("needs_approval", [])
    assert "approve" in model["reason"]
    submission = problem.submit(SMALL_SUMS)
    assert explanation_of(problem.student, submission)["counterexample"] is None

    assert problem.change("POST", "/approve")["state"] == "ready"
    assert numbers(explanation_of(problem.student, submission))[0] == 10

    assert problem.change("DELETE")["state"] == "needs_approval"
    assert explanation_of(problem.student, submission)["counterexample"] is None


def test_an_approval_lasts_while_the_model_stays(problem):
    seen = problem.add(NO_VALIDATOR)
    problem.change("POST", "/approve", version=seen["version"])
    problem.admin.patch(f"/problems/{problem.slug}", json={"time_limit_ms": 2000})
    assert problem.model()["state"] == "ready"

    wider = modern(NO_VALIDATOR | sums("secret", (3, 4), (-5000, 9000)))
    assert send_package(problem.admin, problem.slug, wider).is_success
    assert problem.model()["state"] == "needs_approval"
    older_tab = problem.admin.post(f"{problem.path}/approve", json={"version": seen["version"]})
    assert "has changed" in refusal(older_tab, 409)


def test_a_written_model_counts_as_approved(problem):
    text = problem.add(NO_VALIDATOR)["text"]
    model = problem.change("PUT", text=text)
    assert (model["state"], model["source"], model["text"]) == ("ready", "written", text)
    assert refusal(problem.admin.put(problem.path, json={"text": "?!"}), 422)
    assert problem.model() == model


def test_references_that_disagree_go_to_the_instructor(problem):
    doubtful = READ + "print(a + b if a < 10 or a == 20 else 1)\n"
    problem.add({"submissions/accepted/other.py": doubtful})
    explanation = problem.explained(SMALL_SUMS)
    assert explanation["counterexample"] is None or numbers(explanation)[0] == 20
    disagreements = problem.model()["disagreements"]
    assert disagreements
    for each in disagreements:
        a, b = map(int, each["input"].split())
        assert each["outputs"] == {"accepted/other.py": "1\n", "accepted/sum.py": f"{a + b}\n"}


def test_an_accepted_submission_can_be_the_reference(problem):
    model = problem.add(NO_REFERENCE)
    assert model["state"] == "unavailable"
    assert "name an accepted submission" in model["reason"]
    assert "no model" in refusal(problem.admin.post(f"{problem.path}/approve"), 409)
    wrong, right = problem.submit(SMALL_SUMS), problem.submit(SUM)
    refused = problem.admin.put(f"{problem.path}/reference", json={"submission": wrong["id"]})
    assert "no accepted program" in refusal(refused, 422)

    assert problem.change("PUT", "/reference", submission=right["id"])["state"] == "ready"
    assert numbers(explanation_of(problem.student, wrong))[0] == 10


def test_an_uploaded_reference_must_pass_the_tests(problem):
    problem.add()
    model = problem.change("PUT", "/reference", language="python", source=SMALL_SUMS)
    assert model["state"] == "unavailable"
    assert "fails the test secret/2" in model["reason"]
    assert problem.change("DELETE", "/reference")["state"] == "ready"


def test_a_generator_makes_the_inputs_once_approved(problem):
    problem.add(NO_VALIDATOR)
    problem.change("POST", "/approve")
    source = "import sys\nprint(10 + int(sys.argv[1]) % 50, 777)"
    model = problem.change("PUT", "/generator", language="python", source=source)
    assert (model["state"], model["source"]) == ("needs_approval", "generator")
    problem.change("POST", "/approve")
    assert numbers(problem.explained(SMALL_SUMS))[1] == 777


def test_an_interactive_problem_says_why(problem):
    model = problem.add({"output_validator/ask.py": ASKER}, "type: interactive\n")
    assert model["state"] == "unavailable"
    assert "interactive" in model["reason"]
    assert problem.explained(DIFFERENCE)["state"] == "not_needed"


def test_without_a_model_hints_come_from_a_sample(problem):
    problem.add(NO_REFERENCE)
    crash = problem.explained(READ + "print([a][b])")
    assert (crash["state"], crash["counterexample"]) == ("hints_only", None)
    assert "samples" in crash["message"]
    assert [hint["line"] for hint in crash["hints"]] == [2]
    prompt = problem.explained("a, b = map(int, input('Numbers: ').split())\nprint(a + b)")
    assert codes(prompt) == ["extra-text"]


def test_an_assignment_with_explanations_off_stays_silent(problem, own_server):
    problem.add()
    earlier = problem.submit(SMALL_SUMS)
    assert numbers(explanation_of(problem.student, earlier))
    assign(own_server, problems=[problem.slug], explanations=False)
    for submission in (earlier, problem.submit(READ + "print([a][b])")):
        explanation = explanation_of(problem.student, submission)
        assert (explanation["state"], explanation["hints"]) == ("turned_off", [])
        assert explanation["counterexample"] is None


def test_the_arguments_of_a_hidden_test_are_not_used(problem):
    problem.add({"data/secret/2.yaml": "args: [confidential]\n"})
    explanation = problem.explained("import sys\nprint(sys.argv[1:])")
    assert explanation["counterexample"]["output"] == "[]\n"


def test_an_overflow_is_named_by_its_line(problem):
    big = 2 * 10**9
    problem.add(sums("secret", (3, 4), (big, big)))
    explanation = problem.explained(SUM_IN_C, "c")
    assert sum(numbers(explanation)) >= 2**31
    assert [(each["code"], each["line"]) for each in explanation["hints"]] == [
        ("integer-overflow", 2)
    ]


def test_an_endless_loop_gets_an_input(problem):
    problem.add()
    explanation = problem.explained(READ + "while a > 2:\n    pass\nprint(a + b)")
    assert numbers(explanation)[0] == 3
    assert (explanation["counterexample"]["verdict"], codes(explanation)) == (
        "TLE",
        ["endless-loop"],
    )


def test_a_problem_with_a_model_can_be_deleted(problem):
    problem.add()
    assert cases_of(problem.admin, problem.slug)
    assert problem.admin.delete(f"/problems/{problem.slug}").status_code == 204


def test_a_grid_problem_has_its_own_generators(own_server):
    path = "/problems/battle-city/input-model"
    model = own_server.admin.get(path).json()
    assert (model["state"], model["source"]) == ("ready", "grid")
    assert "grid problem" in refusal(own_server.admin.put(path, json={"text": ""}), 409)


def test_a_quadratic_program_gets_a_large_input(problem):
    def test(name, count):
        values = [index * 7919 % 1000 for index in range(count)]
        given = f"{count}\n{' '.join(map(str, values))}\n"
        return {f"data/{name}.in": given, f"data/{name}.ans": f"{sum(values)}\n"}

    read = "input()\nvalues = list(map(int, input().split()))\n"
    files = {"submissions/accepted/sum.py": read + "print(sum(values))"}
    for name, count in {"sample/1": 1, "secret/1": 7, "secret/2": 50_000}.items():
        files |= test(name, count)
    problem.add(NO_VALIDATOR | files)
    problem.change("POST", "/approve")
    explanation = problem.explained(
        read + "for a in values:\n    for b in values:\n        pass\nprint(sum(values))"
    )
    assert explanation["counterexample"]["verdict"] == "TLE"
    # Timings decide whether the growth is clear enough to name, but never another hint.
    assert set(codes(explanation)) <= {"polynomial-growth"}


def test_a_wrong_answer_is_not_traded_for_a_crash(problem):
    problem.add()
    explanation = problem.explained(
        READ + "assert a != 0 and b != 1\nprint(a + b if a < 10 else 0)"
    )
    assert (explanation["counterexample"]["verdict"], numbers(explanation)[0]) == ("WA", 10)


@pytest.mark.parametrize("changes", [None, NO_REFERENCE], ids=["model", "samples"])
def test_slips_in_c_get_the_hints_that_a_grid_problem_gives(own_server, changes):
    problem = Sums(own_server, f"slips-{bool(changes):d}")
    problem.add(changes)
    void_main = '#include <stdio.h>\nvoid main() { printf("3\\n"); }'
    assert codes(problem.explained(void_main, "c")) == ["exit-code"]
    own_files = SUM_IN_C.replace("{", '{ freopen("a.in", "r", stdin);', 1)
    assert codes(problem.explained(own_files, "c")) == ["freopen"]


def test_a_program_that_earns_only_some_groups_gets_a_counterexample(server, student):
    # Its grader gives AC with part of the points, where the newer format would give WA.
    rules = {"data/testdata.yaml": "on_reject: continue\ngrader_flags: always_accept\n"}
    imported(server.admin, "partly", legacy(rules, "type: scoring\n"))
    learned_model(server.admin, "partly")

    submission = student.judged("partly", language="python", source=SMALL_SUMS)

    assert (submission["verdict"], submission["score"]) == ("AC", 66.67)
    assert int(explanation_of(student, submission)["counterexample"]["input"].split()[0]) >= 10
