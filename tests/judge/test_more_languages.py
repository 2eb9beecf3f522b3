"""C#, Kotlin, Pascal, Haskell, Ruby and PHP, from the compiler to the hints.

Some compile slowly, so each has one program in programs/, which does what its input names.
"""

from functools import cache
from pathlib import Path

import pytest

from app.domain.limits import Limits
from app.explain.code_hints import compile_hints, run_hints
from app.judge.checking import TokenChecker
from app.judge.compiling import compile_files
from app.judge.failures import assess
from app.judge.running import open_program
from app.languages.catalog import all_languages
from tests.support.judging import TESTED_LANGUAGES
from tests.support.rules import program, ruled_task, verdicts

ALWAYS_INSTALLED = ["csharp", "pascal", "ruby", "php"]
LANGUAGES = ALWAYS_INSTALLED + [key for key in ("kotlin", "haskell") if key in TESTED_LANGUAGES]
LIMITS = Limits(time_ms=5000, memory_mb=64, output_kb=64)
each_language = pytest.mark.parametrize("language", LANGUAGES)


def source_of(language):
    ending = all_languages()[language].extensions[0]
    return (Path(__file__).with_name("programs") / f"acts{ending}").read_text("utf-8")


@pytest.fixture(scope="module")
def build_of(bench):
    @cache
    def build(language):
        as_notepad_saves = source_of(language).replace("\n", "\r\n").encode("utf-8-sig")
        compilation = bench.compile(language, as_notepad_saves)
        assert compilation.build, compilation.output
        assert "syntax" not in compilation.output.lower()
        return compilation.build

    return build


def outcome(bench, build, given, expected="", limits=LIMITS):
    with open_program(bench.host, build) as opened:
        run = opened.run(given.replace(" ", "\n").encode() + b"\n", limits)
        failure = assess(opened, run, expected.encode(), limits, TokenChecker())
    return failure.verdict if failure else "AC", run


@each_language
@pytest.mark.parametrize(
    ("given", "expected", "verdict"),
    [
        ("echo é大", "坦克 é大", "AC"),
        ("echo é大", "坦克 e大", "WA"),
        ("warn 4", "4", "AC"),
        ("recurse 300000", "300000", "AC"),
        # Keeps 40 MB alive, and drops much more.
        ("churn 250", "250", "AC"),
        ("throw 0", "", "RE"),
        ("exit 3", "", "RE"),
        ("flood 0", "", "OLE"),
        ("recurse -1", "", "MLE"),
        ("hoard 0", "", "MLE"),
        ("grab 1000000", "", "MLE"),
    ],
)
def test_verdicts(bench, build_of, language, given, expected, verdict):
    got, run = outcome(bench, build_of(language), given, expected)
    assert got == verdict, run.stderr[-500:]
    if given.startswith("echo"):
        assert run.stderr == b""


@each_language
def test_an_endless_loop_runs_out_of_time(bench, build_of, language):
    assert outcome(bench, build_of(language), "spin 0", limits=Limits(50, 64, 64))[0] == "TLE"


def test_a_csharp_thread_has_the_stack_that_it_asks_for(bench, build_of):
    assert outcome(bench, build_of("csharp"), "thread 500000", "500000")[0] == "AC"
    assert outcome(bench, build_of("csharp"), "cramped -1")[0] == "MLE"


@each_language
def test_a_crash_is_explained_with_its_line(bench, build_of, language):
    build, source = build_of(language), source_of(language)
    verdict, run = outcome(bench, build, "divide 0")
    [hint] = run_hints(bench.host, build, source.encode(), "", b"", run, verdict, LIMITS)
    line = source[: source.index("divide")].count("\n") + 1
    # Haskell's runtime names no place.
    assert (hint.code, hint.line) == ("division-by-zero", None if language == "haskell" else line)


@pytest.mark.parametrize("language", ALWAYS_INSTALLED)
def test_a_validator_can_be_written_in_it(judge_echo, language):
    validator = program(language, {all_languages()[language].source_name: source_of(language)})
    cases = {"a": ("exit\n42\n", ""), "b": ("exit\n43\n", "")}
    task = ruled_task(cases, validators=[validator], validator_args=["-h"])
    assert verdicts(judge_echo(task)) == ["AC", "WA"]


FAULTY = {
    "csharp": ("class A {\nstatic void Main() { nope(); } }", "nope"),
    "kotlin": ("fun main() {\n    nope()\n}", "nope"),
    "pascal": ("begin\n  nope\nend.", "nope"),
    "haskell": ("main :: IO ()\nmain = nope", "nope"),
    "ruby": ("puts 1\nputs 2)\n", "syntax error"),
    "php": ("<?php\necho 2);\n", "Unmatched"),
}


@each_language
def test_a_compile_error_is_explained_with_its_line(bench, language):
    source, words = FAULTY[language]
    compilation = bench.compile(language, source)
    assert (compilation.build, compilation.verdict) == (None, "CE")
    [hint] = compile_hints(all_languages()[language], source.encode(), compilation.output)
    assert hint.line == 2
    assert words in hint.message.en


PROJECTS = {
    "csharp": {
        "Program.cs": "class P { static void Main() { System.Console.Write(F.N); } }",
        "lib/F.cs": "class F { public const int N = 42; }",
    },
    "kotlin": {
        "main.kt": "const val N = 42\nfun main() = print(0)",
        "start.kt": "fun main(args: Array<String>) = print(N)",
    },
    "pascal": {
        "main.pas": "uses Facts; begin Write(N) end.",
        "Facts.pas": "unit Facts; interface const N = 42; implementation end.",
    },
    "haskell": {"sum.hs": "import F\nmain = print n", "F.hs": "module F where\nn = 42"},
    "ruby": {
        "main.rb": "require_relative 'f'\nprint N",
        "f.rb": "# coding: gbk\nN = '坦克'.size * 21",
    },
    "php": {"main.php": "<?php require 'f.php'; echo N;", "f.php": "\ufeff<?php const N = 42;"},
}


@each_language
def test_several_files(bench, language):
    files = {name: text.encode() for name, text in PROJECTS[language].items()}
    entry_point = "StartKt" if language == "kotlin" else None
    compilation = compile_files(bench.host, bench.toolchain(language), files, entry_point)
    assert compilation.build, compilation.output
    assert outcome(bench, compilation.build, "", "42")[0] == "AC"


@pytest.mark.parametrize("chosen", ["cpp", "python", "pascal"])
@pytest.mark.parametrize("actual", ["csharp", "kotlin", "haskell", "ruby", "php"])
def test_the_wrong_language_is_recognised(chosen, actual):
    [hint] = compile_hints(all_languages()[chosen], source_of(actual).encode(), "")
    assert f"like a {all_languages()[actual].name.split()[0]} program" in hint.message.en


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("echo 42;", "missing-php-tag"),
        ("program Sum;", "wrong-language"),
        ('<?php\nreadfile("/dev/stdin");', "php-stdin"),
    ],
)
def test_what_php_lets_pass_is_explained(bench, source, code):
    build = bench.compile("php", source).build
    verdict, run = outcome(bench, build, "", "42")
    [hint] = run_hints(bench.host, build, source.encode(), "", b"", run, verdict, LIMITS)
    assert (verdict, hint.code) == ("WA", code)
