"""Packages that count on DOMjudge's scoring or on PyPy, from the import to a verdict."""

import shutil

import pytest

from tests.support.packages import (
    DIFFERENCE,
    GROUPS,
    SMALL_SUMS,
    SUM,
    imported,
    legacy,
    modern,
    outcome,
    unzipped,
)

pytestmark = pytest.mark.in_process

POINTS = GROUPS | {
    "input_validators/numbers.py": None,
    ".timelimit": "1\n",
    "data/testdata.yaml": "on_reject: continue\n",
    "data/secret/a/testdata.yaml": "accept_score: 30\n",
    "data/secret/b/testdata.yaml": "accept_score: 70\n",
}
SLOW_WITHOUT_PYPY = "import sys\nwhile sys.implementation.name != 'pypy':\n    pass\n" + SUM


def with_copy(admin, slug, files):
    """Imports it, and its export as `slug`-copy. Returns the first import's warnings."""
    warnings = imported(admin, slug, files)["warnings"]
    imported(admin, f"{slug}-copy", unzipped(admin.get(f"/problems/{slug}/export").content))
    for each in (slug, f"{slug}-copy"):
        # Searches for counterexamples would hold up the next import.
        admin.patch(f"/problems/{each}", json={"explanations": False}).raise_for_status()
    return warnings


@pytest.mark.parametrize(
    ("slug", "mark"),
    [
        ("by-folder", {"submissions/partial/small.py": SMALL_SUMS}),
        ("by-ini", {"domjudge-problem.ini": "timelimit = 1\n"}),
    ],
)
def test_domjudge_s_groups_earn_their_points_once(admin, slug, mark):
    assert with_copy(admin, slug, legacy(POINTS | mark, "type: scoring\n")) == []
    assert outcome(admin, slug, DIFFERENCE) == ("WA", 0)
    for each in (slug, f"{slug}-copy"):
        assert outcome(admin, each, SMALL_SUMS) == ("WA", 30)
    assert outcome(admin, slug, SUM) == ("AC", 100)


def test_points_that_no_partial_solution_gets_are_warned_of(admin):
    (warning,) = with_copy(admin, "strict", legacy(POINTS, "type: scoring\n"))
    assert "fails any case scores 0" in warning
    # An export has a domjudge-problem.ini, which must not change the rules.
    assert outcome(admin, "strict-copy", SMALL_SUMS) == ("WA", 0)


def test_a_derived_time_limit_stands_in_the_statement(admin):
    files = legacy({"problem_statement/problem.tex": r"You have \timelimit{} s."})
    problem = imported(admin, "derived", files)
    assert problem["statement"].strip() == f"You have {problem['time_limit_ms'] // 1000} s."
    assert not problem["needs_pypy"]


@pytest.mark.skipif(not shutil.which("pypy3"), reason="PyPy is not installed")
@pytest.mark.parametrize("name", ["first", "third"])
def test_an_example_that_needs_pypy_gets_it_and_students_are_told(admin, name):
    files = {f"submissions/accepted/{name}.py": SLOW_WITHOUT_PYPY}
    problem = imported(admin, f"pypy-{name}", modern(files, limits="{time_limit: 0.1}"))
    assert (problem["needs_pypy"], problem["warnings"]) == (True, [])
    assert any(f"only under PyPy: accepted/{name}.py" in note for note in problem["notes"])
