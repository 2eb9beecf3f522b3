"""Polygon's full packages."""

import pytest

from app.packages.statements import public_names
from tests.support.banks import Converted, polygon, polygon_program, refusal_of
from tests.support.checkers import HEADER, INTERACTOR, TESTLIB_CHECKER, TESTLIB_VALIDATOR
from tests.support.packages import PNG

SECTIONS = "statement-sections"


def test_a_package_keeps_its_limits_statement_tests_and_programs(tmp_path):
    assets = polygon_program("checker", "check.cpp")
    assets += f"<validators>{polygon_program('validator', 'files/v.cpp')}</validators>"
    files = {
        "check.cpp": TESTLIB_CHECKER,
        "files/v.cpp": TESTLIB_VALIDATOR,
        "files/testlib.h": HEADER,
    }
    got = Converted(
        polygon(files | {f"{SECTIONS}/english/tutorial.tex": "Secret."}, assets=assets), tmp_path
    )
    assert (got.problem.slug, got.package.time_limit_ms, got.package.memory_limit_mb) == (
        "sums",
        2000,
        256,
    )
    assert got.statements["en"].split("\n\n")[:3] == [
        "Add $a$ and **b**.",
        "## Input",
        "Two numbers.\n",
    ]
    assert got.cases("sample") == [("1 2\n", "3\n")]
    assert got.cases() == [("3 4\n", "7\n"), ("20 22\n", "42\n")]
    assert got.package.rules.scoring.kind == "pass-fail"
    assert set(got.package.supplement.conventions.values()) == {"testlib"}
    assert "input_validators/validator1/testlib.h" in got.files
    assert public_names(got.files, got.statements) == {}


def test_groups_keep_their_policies_and_dependencies(tmp_path):
    groups = (
        '<group name="1" points-policy="complete-group">'
        '<dependencies><dependency group="2"/></dependencies></group>'
        '<group name="2" points-policy="each-test"/>'
    )
    bank = polygon(tests=('group="1" points="70"', 'group="2" points="30"'), groups=groups)
    got = Converted(bank, tmp_path)
    scored = [each for each in got.groups.values() if each[0]]
    assert scored == [(100, "sum"), (30, "sum"), (70, "pass-fail", "secret/2-group2")]
    assert got.cases("sample") == [("1 2\n", "3\n")]


def test_a_sample_that_is_shown_otherwise_stays_hidden(tmp_path):
    got = Converted(polygon({f"{SECTIONS}/english/example.01": "one two"}), tmp_path)
    assert (got.cases("sample"), len(got.cases())) == ([], 3)
    assert "one two" in got.statements["en"]


def test_the_tests_of_an_interactive_problem_stay_hidden(tmp_path):
    got = Converted(
        polygon({"i.py": INTERACTOR}, assets=polygon_program("interactor", "i.py")), tmp_path
    )
    assert (got.package.rules.interactive, got.cases("sample")) == (True, [])


def test_each_language_keeps_its_own_picture(tmp_path):
    changes = {}
    for language in ("english", "chinese"):
        changes[f"{SECTIONS}/{language}/legend.tex"] = "\\includegraphics{map.png}"
        changes[f"{SECTIONS}/{language}/map.png"] = PNG + language.encode()
    got = Converted(polygon(changes), tmp_path)
    for code, language in (("en", b"english"), ("zh", b"chinese")):
        [path] = public_names(got.files, {code: got.statements[code]})
        assert got.files[path].read() == PNG + language


def test_the_main_solution_makes_missing_answers(tmp_path):
    got = Converted(polygon({"tests/03.a": None}), tmp_path)
    assert got.package.unanswered == ["secret/03"]


def test_a_grader_is_included(tmp_path):
    resource = (
        '<file for-types="cpp.*" path="grader.cpp"><assets><asset name="solution"/></assets></file>'
    )
    rules = Converted(
        polygon({"grader.cpp": "int main() {}"}, resources=resource), tmp_path
    ).package.rules
    assert list(rules.included_for("cpp")) == ["grader.cpp"]
    assert "python" not in rules.languages


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"changes": {"tests/02": None}}, "lacks tests/02. In Polygon, create a full package"),
        ({"judging": 'input-file="sum.in"'}, '"sum.in"'),
        ({"judging": 'run-count="2"'}, "several times"),
        ({"assets": polygon_program("checker", "gone.cpp")}, "gone.cpp"),
        ({"tests": ('points="many"', "")}, '"many"'),
        (
            {"changes": {"problem.xml": '<!DOCTYPE a [<!ENTITY b "c">]><problem >&b;</problem>'}},
            "entity",
        ),
    ],
)
def test_what_cannot_be_judged_is_refused_with_its_cause(tmp_path, options, cause):
    assert cause in refusal_of(polygon(**options), tmp_path)
