"""A package's errors and notes have a code, and read as Chinese all through."""

import re

import pytest

from app.domain.errors import GridjudgeError
from app.packages.package import read_package
from app.packages.preparing import prepare
from app.packages.statements import read_wordings
from app.packages.workbench import Workbench
from app.statements.from_latex import latex_to_markdown
from tests.support.packages import NO_SECRET, SUM, Link, legacy, modern, scoring

NO_ACCEPTED = {"submissions/accepted/sum.py": None}
NO_ANSWER = {"data/secret/1.ans": None}


def assert_is_chinese(text):
    assert re.search("[\u4e00-\u9fff]", text), text
    # Names of files and keys stay, but never stand side by side as words do.
    assert not re.search("[A-Za-z]{2} [a-z]{2}", re.sub("`.*?`", "", text)), text


@pytest.mark.parametrize(
    ("code", "files"),
    [
        ("not-a-package", dict.fromkeys("abcdefg", "")),
        ("link-outside", modern({"data/secret/3.in": Link("/3.in")})),
        ("key-repeated", modern(yaml="name: Again\n")),
        ("key-unknown", modern(yaml="colour: red\n")),
        ("value-invalid", modern(limits="{memory: -1}")),
        ("limit-range", modern(limits="{validation_time: 9999}")),
        ("no-tests", modern(NO_SECRET | {"data/secret/#.in": ""})),
        ("answer-missing", modern(NO_ANSWER)),
        ("keys-conflict", modern({"data/secret/test_group.yaml": "max_score: 1\n"})),
        ("max-score", scoring() | {"data/secret/a/test_group.yaml": "max_score: 90\n"}),
        ("validator-flag", legacy(yaml="validator_flags: roughly\n")),
        ("program-unsupported", modern({"output_validator/a.c": "", "output_validator/b.py": ""})),
    ],
)
def test_errors_found_by_reading(unpack, notes, code, files):
    with pytest.raises(GridjudgeError) as caught:
        read_package(unpack(files), notes)
    assert caught.value.code == code
    assert_is_chinese(caught.value.message.zh)


@pytest.mark.parametrize(
    ("code", "files"),
    [
        ("build-failed", modern({"output_validator/build": "exit 1\n"})),
        ("time-limit-missing", legacy(NO_ACCEPTED | {"submissions/accepted/sum.ml": "let"})),
        ("reference-failed", modern(NO_ANSWER | {"submissions/accepted/sum.py": "exit(3)\n"})),
    ],
)
def test_errors_found_by_running(bench, unpack, spool, notes, code, files):
    package = read_package(unpack(files), notes, may_lack_answers=True)
    with pytest.raises(GridjudgeError) as caught:
        prepare(package, Workbench(bench.host, {}), spool, notes)
    assert caught.value.code == code
    assert_is_chinese(caught.value.message.zh)


def test_notes(bench, unpack, spool, notes):
    changes = {
        "stray.txt": "",
        "include/cobol/a.cob": "",
        "output_validators/unused.py": SUM,
        "problem_statement/problem.tex": "\\input{more} \\includegraphics{lost.png}\n",
    }
    package = read_package(unpack(legacy(changes)), notes)
    read_wordings(package.files, package.metadata, package.supplement, latex_to_markdown, notes)
    prepare(package, Workbench(bench.host, {}), spool, notes)
    assert len(notes) == 6
    for note in notes:
        assert_is_chinese(note.zh)
