from dataclasses import replace

import pytest

from app.domain.verdicts import Verdict
from app.files.encoding import DEFAULT
from app.judge.compiling import compile_source
from app.judge.self_test import check_language
from app.languages.catalog import all_languages
from app.languages.sources import as_utf8
from app.problems.folder import load_problems
from tests.support.judging import TESTED_LANGUAGES, make_task

CPP = '#include <cstdio>\n// {}\nint main() {{\n  puts("42");\n}}\n'
PRINT = "public static void main(String[] a) { System.out.println(42); }"


@pytest.mark.parametrize("language", TESTED_LANGUAGES)
def test_a_sum_passes_in_every_language_at_each_bundled_memory_limit(bench, language):
    for problem in load_problems().values():
        task = make_task([("2 3\n", "5\n")], replace(problem.limits, time_ms=5000))
        assert (
            bench.judge(language, all_languages()[language].self_test, task).verdict is Verdict.AC
        )


@pytest.mark.parametrize("language", TESTED_LANGUAGES)
def test_a_syntax_error_is_ce_with_its_line(bench, language):
    first_line = {"go": "package main", "php": "<?php"}.get(language, "")
    judgement = bench.judge(language, f"{first_line}\n\n) (\n")
    assert judgement.verdict is Verdict.CE
    marks = ["(3,"] if language in ("csharp", "pascal") else [":3", "line 3"]
    assert any(mark in judgement.compile_output for mark in marks)
    assert "gridjudge-run" not in judgement.compile_output


def test_a_language_that_fails_its_self_test_is_not_offered(bench):
    wrong = all_languages()["python"].model_copy(update={"self_test": "print(41)"})
    status = check_language(bench.host, wrong)
    assert status.toolchain is None
    assert '"41", not "42"' in status.why_not.en
    absent = all_languages()["python"].model_copy(update={"tools": ("no-such-python",)})
    assert check_language(bench.host, absent).why_not.en == "no-such-python was not found."


@pytest.mark.parametrize(
    "source",
    [
        f"package course.week3;\npublic class Tank {{ {PRINT} }}",
        f"class Solution {{ {PRINT} }}",
        f"public class 坦克 {{ {PRINT} }}",
        f"public class Outer {{ static class Inner {{ {PRINT} }} }}",
        f"public enum Single {{ ONE; {PRINT} }}",
        f'// public class No {{\n/* public class Nor */ @SuppressWarnings({{"public class X"}})\n'
        f"public final class Yes {{ char c = '{{'; long n = 1L << 40; double d = 0.1; {PRINT} }}",
        f"class A {{ public static void main(String[] a) {{}} }}\npublic class Real {{ {PRINT} }}",
        "public class Lambda { interface F { int f(); } static class P { int x = 42; }"
        " public static void main(String... a) { F f = () -> new P() {}.x;"
        ' System.out.println("" + f.f()); } }',
    ],
)
def test_java_with_any_names(bench, source):
    judgement = bench.judge("java", source)
    assert judgement.verdict is Verdict.AC, judgement


def test_java_without_main_is_ce(bench):
    judgement = bench.judge("java", "public class Main { void solve() {} }")
    assert judgement.verdict is Verdict.CE
    assert "main(String[] args)" in judgement.message.en


@pytest.mark.parametrize(
    ("language", "data"),
    [
        ("cpp", CPP.format("广度优先").replace("\n", "\r\n").encode("gbk")),
        ("cpp", CPP.format("搜尋成功").encode("big5")),  # ends in a backslash byte
        ("cpp", CPP.format("广度优先").encode("utf-16")),
        ("cpp", CPP.format("café").replace("\n", "\r").encode("cp1252") + b"\x1a"),
        ("java", f"public class A {{ // 坦克大战\n{PRINT} }}".encode("gbk")),
        ("java", f"public class A {{ {PRINT} }}".encode("utf-8-sig")),
        ("python", "# -*- coding: gbk -*-\nprint(len('坦克大战') + 38)".encode("gbk")),
        ("python", "# -*- coding: gbk -*-\nprint(len('坦克战') + 39)".encode()),
        ("python", "print(42) # 坦克大战".encode("utf-16")),
    ],
)
def test_source_in_any_common_encoding(bench, language, data):
    judgement = bench.judge(language, as_utf8(data, DEFAULT.codec_of(data)))
    assert judgement.verdict is Verdict.AC, judgement


@pytest.mark.parametrize(
    ("language", "template"),
    [
        ("c", '#include "{}"\n'),
        ("c", 'asm(".incbin \\"{}\\""); int main() {{}}'),
        ("rust", 'compile_error!(include_str!("{}")); fn main() {{}}'),
    ],
)
def test_a_compiler_cannot_read_host_files(bench, language, template):
    judgement = bench.judge(language, template.format("/etc/passwd"))
    assert judgement.verdict is Verdict.CE
    assert "root:" not in judgement.compile_output


def test_a_slow_compile_is_ce(bench):
    toolchain = bench.toolchain("cpp")
    hasty = toolchain.language.model_copy(update={"compile_seconds": 1})
    slow = "template <int N> constexpr long f() { long s = 0; for (int i = 0; i < 900; i++)"
    slow += " for (int j = 0; j < 900; j++) s += i ^ j; return s; }\n"
    slow += "".join(f"constexpr long v{n} = f<{n}>();\n" for n in range(60))
    compilation = compile_source(bench.host, replace(toolchain, language=hasty), slow.encode())
    assert (compilation.verdict, compilation.message.en) == (
        Verdict.CE,
        "Compiling took more than 1 second.",
    )


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (
            f"#if __INCLUDE_LEVEL__ < 14\n#warning {'x' * 500}\n"
            "#include __FILE__\n#include __FILE__\n#endif\n",
            "too many messages",
        ),
        ('asm(".data; .fill 300000000, 1, 1"); int main() {}', "too large"),
        ("char big[70 << 20] = {1}; int main() {}", "larger than 64 MiB"),
    ],
)
def test_a_compiler_has_limits(bench, source, words):
    judgement = bench.judge("c", source)
    assert judgement.verdict is Verdict.CE
    assert words in judgement.message.en
    assert len(judgement.compile_output) < 17 * 1024
