"""What each version of the format says, and what is refused by name."""

import pytest

from app.domain.errors import InvalidInputError, TooLargeError
from app.domain.limits import Limits
from app.domain.text import shown
from app.packages.package import read_package
from tests.support.packages import ANY_SIGN, GROUPS, NO_SECRET, draft, legacy, modern, scoring, sums

ALIASES = "k0: &k0 [a]\n" + "".join(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]\n" for n in range(30))


@pytest.fixture
def read(unpack, notes):
    return lambda files: read_package(unpack(files), notes)


@pytest.mark.parametrize(
    ("files", "limits"),
    [
        (modern(limits="{time_limit: 2, memory: 128, output: 1}"), Limits(2000, 128, 1024)),
        (draft(), Limits(1000, 2048, 8192)),
        (legacy({".timelimit": "0.5\r\n"}, "limits: {memory: 64}\n"), Limits(500, 64, 8192)),
        (legacy({"domjudge-problem.ini": 'timelimit = "3" ; s\n'}), Limits(3000, 2048, 8192)),
    ],
)
def test_each_version_states_its_limits(read, files, limits):
    assert read(files).limits == limits


@pytest.mark.parametrize(
    "files",
    [
        legacy(yaml="validator_flags: float_tolerance 1e-6\n"),
        legacy(yaml="validator_args: float_tolerance 1e-6\n"),
        legacy({"domjudge-problem.ini": "special_compare_args = 'float_tolerance 1e-6'\n"}),
        legacy({"data/testdata.yaml": "output_validator_flags: float_tolerance 1e-6\n"}),
        draft({"data/secret/testdata.yaml": "output_validator_flags: float_tolerance 1e-6\n"}),
        draft({"data/secret/test_group.yaml": "output_validator_args: [float_tolerance, 1e-6]\n"}),
    ],
)
def test_flags_are_found_wherever_a_version_has_them(read, files):
    assert read(files).rules.validator_args_of("secret/1") == ("float_tolerance", "1e-6")


@pytest.mark.parametrize("key", ["grading", "scoring"])
def test_the_legacy_objective_has_two_spellings(read, key):
    files = legacy(
        {"data/testdata.yaml": "range: 0 9\n"}, f"type: scoring\n{key}: {{objective: min}}"
    )
    assert read(files).rules.scoring.objective == "min"


def test_cases_run_in_the_order_of_their_names_and_checks_are_no_cases(read):
    checks = {"data/bad/1.in": "x", "data/invalid_input/1.in": "x"}
    package = read(legacy({"data/secret/10.in": "1 1", "data/secret/10.ans": "2", **checks}))
    assert list(package.cases) == ["sample/1", "secret/1", "secret/10", "secret/2"]


def test_a_required_group_without_cases_stands_in_nobody_s_way(read):
    files = {
        path: data
        for path, data in scoring().items()
        if path not in sums("secret/a", *[(1, 1)] * 2)
    }
    assert read(files).rules.scoring.groups["secret/b"].require_pass == ()


@pytest.mark.parametrize(
    "path",
    [
        "data/secret/3.IN",
        "data/secret/3.in.txt",
        "data/secret/test_group.yml",
        "data/secret/testgroup.yaml",
        "output_validator.py",
        "checker/check.cpp",
    ],
)
def test_a_misnamed_file_is_not_passed_over_in_silence(read, notes, path):
    extras = ["data/secret/1.desc", "data/secret/1.files/a.in", "data/sample/9.interaction"]
    read(modern(dict.fromkeys([path, *extras, "README.md", "generators/a.py"], "1\n")))
    assert shown(notes, "en") == [
        f"Not used, since the format has no files of these names: {path}."
    ]


REFUSED = [
    (modern(yaml="type: [scoring, multi-pass]\n"), "multi-pass problems are not supported"),
    (legacy(yaml="validation: custom multi-pass\n"), "multi-pass problems are not supported"),
    (modern(yaml="type: submit-answer\n"), "submit-answer problems are not supported"),
    (modern({"static_validator/a.py": ""}), "static validators are not supported"),
    (legacy(yaml="problem_format_version: 2031-01\n"), 'version "2031-01" is not supported'),
    (modern(yaml="tyype: scoring\n"), 'key "tyype" is not known'),
    (modern(yaml="name: Again\n"), 'line 4: the key "name" is given twice'),
    (modern(yaml="type: [\n"), "problem.yaml, line 5: this is not valid YAML"),
    (modern(yaml="source: !!python/name:os.getcwd\n"), "this is not valid YAML"),
    (modern(yaml=ALIASES), "with its aliases written out"),
    (modern(limits="{time_limit: 61}"), "0.1 to 60 seconds"),
    (modern(limits="{time_limit: 1, memory: 8192}"), "limits.memory is more than this judge gives"),
    (legacy({".timelimit": "soon"}), '.timelimit: the time limit "soon"'),
    (legacy({"submissions/accepted/sum.py": None}), "states no time limit"),
    (modern(yaml="languages: [cobol]\n"), "none of its languages is supported: cobol"),
    (legacy(yaml="validator_flags: loosely\n"), 'no flag "loosely"'),
    (legacy(yaml="validator_flags: a\nvalidator_args: b\n"), "their values differ"),
    (legacy(yaml="validation: custom\n"), "needs a program in output_validators/"),
    (legacy({"domjudge-problem.ini": "special_run = guess\n"}), "a program on a DOMjudge server"),
    (modern(yaml="type: interactive\n"), "needs exactly one output validator"),
    (modern({"output_validator/a.ml": ""}), "OCaml is not supported"),
    (modern({"output_validator/a.py": f"#!/usr/bin/python2\n{ANY_SIGN}"}), "Python 2 is not"),
    (legacy({"data/testdata.yaml": "grading: custom\n"}), "there is no grader"),
    (legacy({"data/secret/test_group.yaml": ""}), "needs `problem_format_version: 2025-09`"),
    (modern({"data/secret/test_group.yaml": "max_score: 5\n"}), "with a pass-fail problem"),
    (
        scoring() | sums("secret", (1, 1)),
        "secret/1.in: data/secret may hold either tests or groups",
    ),
    (scoring() | {"data/secret/a/test_group.yaml": "max_score: 31\n"}, "add up to more"),
    (
        modern({"output_validator": "../common/validator"}),
        "output_validator: this must be a folder",
    ),
    (modern(NO_SECRET), "no tests in data/secret"),
    (modern({"data/secret/1.ans": None}), "data/secret/1.in: this input has no answer file"),
    (modern({"data/secret/1.in": None}), "data/secret/1.ans: this answer has no input file"),
    (modern(GROUPS | sums("hidden", (1, 1))), "these are not: data/hidden/1.in"),
    (modern({"data/secret/1.ans": "7" * 2**21}, limits="{output: 1}"), "no program could pass"),
]


@pytest.mark.parametrize(("files", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_what_cannot_be_honoured_is_refused_by_name(read, files, cause):
    with pytest.raises((InvalidInputError, TooLargeError)) as refused:
        read(files)
    assert cause in str(refused.value)


def test_an_example_in_a_rarely_installed_language_is_not_the_first_choice(read):
    package = read(modern({"submissions/accepted/a.kt": "fun main() {}\n"}))
    assert [each.program.language for each in package.accepted] == ["python", "kotlin"]
