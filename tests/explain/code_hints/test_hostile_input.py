"""A pattern that backtracks would take hours on these."""

from dataclasses import replace

import pytest

from app.domain.text import printable
from app.domain.verdicts import Verdict
from app.explain.code_hints import compile_hints, run_hints
from app.explain.code_hints.listing import Listing
from app.explain.code_hints.sanitizer_reports import read_reports
from app.judge.running import open_program
from app.languages.catalog import all_languages
from tests.support.judging import LIMITS

PIECES = ['"\\', "/*", " ", "a", "“", "1\n", "{", "#if 1\n", "return(", 'fopen("', "\x1b\x00"]


def flood(piece, size):
    data = piece.encode()
    return data * (size // len(data))


def assert_fit_to_show(hints):
    for hint in hints:
        text = hint.message.en + hint.message.zh + hint.detail
        assert len(text) < 8000
        assert printable(text) == text


@pytest.mark.parametrize("piece", PIECES)
@pytest.mark.parametrize("language", ["cpp", "python"])
def test_any_source_gets_a_bounded_hint(language, piece):
    noise = flood(piece, 8000).decode()
    output = f'main.cpp:1:1: error: {noise}\n  File "main.py", line 1\nSyntaxError: {noise}'
    hints = compile_hints(all_languages()[language], flood(piece, 256 * 1024), output)
    assert hints
    assert_fit_to_show(hints)


@pytest.mark.parametrize("language", all_languages().values(), ids=lambda each: each.id)
@pytest.mark.parametrize("output", ["", "main.cpp:999:1: error: {x}\nmain.c:0: error: \ud800"])
def test_any_compiler_output_gets_a_hint(language, output):
    hints = compile_hints(language, b"\xff\xfe\x00", output)
    assert [(hint.code, hint.line) for hint in hints] == [("compile-error", None)]
    assert_fit_to_show(hints)


@pytest.mark.parametrize("piece", PIECES)
def test_any_standard_error_is_survived(bench, piece):
    build = bench.compile("python", "1 / 0").build
    with open_program(bench.host, build) as program:
        run = program.run(b"", LIMITS)
    stderr = flood(piece, 16 * 1024 * 1024) + b"\n" + run.stderr + flood(piece, 100_000)
    source = flood(piece, 256 * 1024)
    noisy = replace(run, stderr=stderr)
    assert_fit_to_show(run_hints(bench.host, build, source, "", b"", noisy, Verdict.RE, LIMITS))
    assert read_reports(Listing.of(all_languages()["c"], source), stderr) == []
