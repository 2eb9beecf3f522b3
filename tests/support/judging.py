"""Judges programs in this process, through the real sandbox and compilers."""

from functools import cache

import pytest

from app.domain.cases import Visibility
from app.domain.limits import Limits
from app.judge.checking import TokenChecker
from app.judge.compiler_cache import CompilerCache
from app.judge.compiling import compile_files
from app.judge.grading import judge_program
from app.judge.self_test import check_language
from app.judge.task import Case, Task
from app.languages.catalog import all_languages
from app.languages.toolchain import candidate_toolchains

LIMITS = Limits(time_ms=5000, memory_mb=64, output_kb=64)

# scripts/test does not install these two, which are large. They are tested where they are there.
TESTED_LANGUAGES = [
    key
    for key, language in all_languages().items()
    if key not in ("kotlin", "haskell") or any(candidate_toolchains(language))
]


def make_task(cases, limits=LIMITS):
    """Each case is (input, expected) or (input, expected, visibility)."""

    def case(number, given, expected, visibility=Visibility.HIDDEN):
        return Case(number, visibility, given.encode, expected.encode)

    return Task(limits, TokenChecker(), [case(n, *each) for n, each in enumerate(cases, start=1)])


class Bench:
    def __init__(self, host):
        self.host = host
        self.cache = CompilerCache(host)
        self._status = cache(lambda language: check_language(host, all_languages()[language]))

    def toolchain(self, language):
        status = self._status(language)
        if status.toolchain is None:
            pytest.skip(f"{language}: {status.why_not}")
        return status.toolchain

    def compile(self, language, source):
        data = source if isinstance(source, bytes) else source.encode()
        return compile_files(
            self.host, self.toolchain(language), {"source": data}, cache=self.cache
        )

    def judge(self, language, source, task=None):
        """By default on one case, which asks for the sum of 19 and 23."""
        task = task or make_task([("19 23\n", "42\n")])
        return judge_program(self.host, self.compile(language, source), task)
