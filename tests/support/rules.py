"""Builds tasks with a package's rules, without a package."""

import hashlib

from app.domain.cases import Visibility
from app.judge.compiling import compile_submission
from app.judge.grading import judge_program
from app.judge.rules import PackageProgram, Rules
from app.judge.task import Case, Task
from tests.support.judging import LIMITS

STORE = {}
# Prints its input, but spins on L and crashes on X.
ECHO = """#include <stdio.h>
int main() { int c; while ((c = getchar()) > 0) { while (c == 'L') {} if (c == 'X') return 1;
putchar(c); } }"""


def stored(files):
    hashes = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in files.items()}
    STORE.update({hashes[name]: text.encode() for name, text in files.items()})
    return hashes


def program(language, files):
    return PackageProgram(name="checker", files=stored(files), language=language)


def script(text):
    return program(None, {"run": text})


def ruled_task(cases, limits=LIMITS, /, **rules):
    """`cases` holds (input, expected) by name."""
    made = [
        Case(
            number,
            Visibility.SAMPLE if name.startswith("sample") else Visibility.HIDDEN,
            given.encode,
            expected.encode,
            name,
        )
        for number, (name, (given, expected)) in enumerate(cases.items(), start=1)
    ]
    return Task.of(limits, Rules(**rules), made, STORE.__getitem__)


def judge_files(bench, language, files, task, entry_point=None):
    sent = {name: text.encode() for name, text in files.items()}
    compilation = compile_submission(bench.host, bench.toolchain(language), sent, task, entry_point)
    return judge_program(bench.host, compilation, task)


def verdicts(judgement):
    return [case.verdict for case in judgement.cases]
