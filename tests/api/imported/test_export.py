"""Exports, as problemtools takes them and as they come back."""

import io
import json
import os
import subprocess
import sys
import zipfile

import pytest

from tests.support import checkers
from tests.support.packages import (
    ANY_SIGN,
    ASKER,
    SMALL_SUMS,
    SUM,
    SUM_IN_C,
    TWO_NUMBERS,
    cases_of,
    draft,
    imported,
    modern,
    outcome,
    scoring,
    send_plain,
    unzipped,
    written,
)
from tests.support.server import PATIENCE_SECONDS, ROOT

GRID_PROBLEMS = ("battle-city", "tempter-of-the-bone")
PACKAGES = {
    "dom": {
        "domjudge-problem.ini": "timelimit = 2\r\n",
        "problem.yaml": "validator_args: float_tolerance 1e-6\n",
        "problem.pdf": b"%PDF-1.4\n",
        "input_validator/numbers.py": TWO_NUMBERS,
        "output_validators/unused.py": ANY_SIGN,
        # Stored in place of an accepted program, this is past any usual limit on code.
        "data/secret/1.in": "3 4\n",
        "data/secret/1.ans": "7" * 300_000,
    },
    "grouped": scoring() | {"submissions/wrong_answer/small.py": SMALL_SUMS},
    "asked": modern(
        {"output_validator/__init__.py": "", "output_validator/__main__.py": ASKER},
        "type: interactive\n",
    ),
}
# It is started hundreds of times, and starts faster than the PyPy that problemtools would use.
PYTHON = {"compile": "true {files}", "run": f'{sys.executable} -S "{{mainfile}}"'}


def exported(admin, slug):
    response = admin.get(f"/problems/{slug}/export")
    assert response.headers["content-type"] == "application/zip", response.text
    return response.content


def verifyproblem(admin, slugs, folder, *options):
    for slug in slugs:
        zipfile.ZipFile(io.BytesIO(exported(admin, slug))).extractall(folder)
    command = [sys.executable, "-m", "problemtools.verifyproblem", *folder.iterdir(), *options]
    written({"problemtools/languages.yaml": json.dumps({"python3": PYTHON})}, folder)
    result = subprocess.run(
        [*command, "-p", "config", "validators", "data", "submissions"],
        capture_output=True,
        text=True,
        env=os.environ | {"XDG_CONFIG_HOME": str(folder)},
        timeout=4 * PATIENCE_SECONDS,
        check=False,
    )
    said = result.stdout + result.stderr
    assert (result.returncode, said.count("tested: 0 errors")) == (0, len(slugs)), said
    return said


def test_problemtools_accepts_the_grid_problems(admin, tmp_path):
    # Only the examples in C, which compile quickly.
    said = verifyproblem(admin, GRID_PROBLEMS, tmp_path, "-s", r"(accepted|wrong_answer)/.*\.c$")
    assert (said.count("OK: AC"), said.count("OK: WA")) == (2, 2)


@pytest.mark.slow
def test_problemtools_accepts_imported_and_plain_problems(admin, slug, tmp_path):
    for name, files in PACKAGES.items():
        imported(admin, f"{slug}-{name}", files)
    reference = [("reference", ("加法.c", SUM_IN_C))]
    send_plain(admin, f"{slug}-plain", {"样例.in": "1 2"}, reference)
    slugs = [f"{slug}-{name}" for name in (*PACKAGES, "plain")]
    said = verifyproblem(admin, slugs, tmp_path)
    assert said.count("OK: AC") == len(slugs)
    copy = unzipped(exported(admin, f"{slug}-dom"))
    assert imported(admin, f"{slug}-copy", copy)["case_counts"]["hidden"] == 1
    assert "AC(30)" in said
    assert "OK: AC (100)" in said


def test_other_conventions_leave_in_an_adapter_and_come_back_without(admin, slug, tmp_path):
    validator = {"a.cpp": checkers.TESTLIB_VALIDATOR, "testlib.h": checkers.HEADER}
    programs = {
        "input_validators/v": ("testlib", validator),
        "output_validators/c": ("hustoj", {"a.py": checkers.HUSTOJ_CHECKER}),
        "output_validators/i": ("testlib-interactor", {"a.py": checkers.INTERACTOR}),
    }
    imported(admin, slug, checkers.with_conventions(programs))
    files = unzipped(exported(admin, slug))
    assert b"interactive" in files["problem.yaml"]
    written(files, tmp_path)

    def exit_code(script, given="", *arguments):
        command = ["sh", script, *arguments]
        return subprocess.run(command, input=given.encode(), cwd=tmp_path, check=False).returncode

    inputs, outputs = "input_validators/v", "output_validator/adapter"
    assert [exit_code(f"{each}/build") for each in (inputs, outputs)] == [0, 0]
    assert [exit_code(f"{inputs}/run", each) for each in ("1 2\n", "500 2\n")] == [42, 43]
    case = ("data/sample/1.in", "data/sample/1.ans", ".")
    assert [exit_code(f"{outputs}/run", each, *case) for each in ("-3", "4", "x")] == [42, 43, 43]

    imported(admin, f"{slug}-copy", files)
    original, copy = (admin.get(f"/problems/{each}/validators") for each in (slug, f"{slug}-copy"))
    assert copy.json() == original.json()


def test_an_edit_to_an_export_is_not_undone_by_the_import(admin, slug):
    imported(admin, slug, draft({"data/testdata.yaml": "output_validator_flags: case_sensitive\n"}))
    files = unzipped(exported(admin, slug))
    files["data/testdata.yaml"] = "output_validator_flags: float_tolerance 0.1\n"
    imported(admin, slug, files)
    assert outcome(admin, slug, SUM.replace("a + b", "a + b + 0.01")) == ("AC", 100)


@pytest.mark.parametrize("grid", GRID_PROBLEMS)
def test_a_grid_problem_comes_back_with_the_same_verdicts(admin, slug, grid):
    copy = imported(admin, slug, unzipped(exported(admin, grid)))
    original = admin.get(f"/problems/{grid}").json()
    for key in ("title", "statement", "statement_languages", "case_counts"):
        assert copy[key] == original[key]
    for key in ("time_limit_ms", "memory_limit_mb", "output_limit_kb"):
        assert copy[key] == original[key]
    assert list(cases_of(admin, slug)) == list(cases_of(admin, grid))

    def result(problem, program):
        judged = admin.judged_file(problem, program)
        return judged["verdict"], judged["score"], [case["verdict"] for case in judged["cases"]]

    for folder, verdict in (("accepted", "AC"), ("wrong_answer", "WA")):
        program = min((ROOT / "problems" / grid / "submissions" / folder).glob("*.c"))
        assert (got := result(slug, program)) == result(grid, program)
        assert got[0] == verdict
