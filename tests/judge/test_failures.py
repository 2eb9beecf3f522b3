import pytest

from app.domain.limits import Limits
from app.domain.verdicts import Verdict
from tests.support.judging import make_task

C = "#include <assert.h>\n#include <signal.h>\n#include <stdio.h>\n#include <unistd.h>\n"
CRASHES = {
    "null": ("c", C + "int *volatile p; int main() { *p = 1; }", "null pointer"),
    "index": (
        "c",
        C + "int a[2]; volatile long i = 1L << 33; int main() { return a[i]; }",
        "index",
    ),
    "assert": ("c", C + "int main() { assert(0); }", "failed assertion"),
    "signal": ("c", C + "int main() { raise(SIGFPE); }", "division"),
    "exit-137": ("c", C + 'int main() { puts("42"); return 137; }', "exited with code 137"),
    "kills-itself": ("c", C + "int main() { raise(SIGKILL); }", "signal 9"),
    "throw": (
        "cpp",
        "#include <vector>\nint main() { return std::vector<int>().at(3); }",
        "std::out_of_range",
    ),
    "python": ("python", "[][1]", "IndexError: list index out of range"),
    "python-depth": ("python", "def f(): f()\nf()", "RecursionError"),
    "java": (
        "java",
        "class A { public static void main(String[] a) { a[0] = null; } }",
        "ArrayIndexOutOfBoundsException",
    ),
    "javascript": ("javascript", "null.x", "TypeError"),
    "go": ("go", "package main\nvar a []int\nfunc main() { a[1] = 1 }", "index out of range"),
    "rust": ("rust", "fn main() { let v: Vec<i32> = vec![]; let _ = v[1]; }", "out of bounds"),
}


@pytest.mark.parametrize(("language", "source", "words"), CRASHES.values(), ids=CRASHES)
def test_a_crash_is_told_in_plain_words(bench, language, source, words):
    [case] = bench.judge(language, source).cases
    assert case.verdict is Verdict.RE
    assert words in case.message.en
    assert "gridjudge-run" not in case.stderr


@pytest.mark.parametrize(
    ("body", "verdict", "words"),
    [
        ("for (;;) {}", Verdict.TLE, "100 ms of CPU time"),
        ("sleep(30);", Verdict.TLE, "waiting or sleeping"),
        ('for (;;) puts("");', Verdict.OLE, "more than 1 KiB"),
        ('printf("%1025d", 42);', Verdict.OLE, "more than 1 KiB"),
        ('printf("%1024d", 42);', Verdict.AC, ""),
        ('usleep(300000); puts("42");', Verdict.AC, ""),
        ('fputs("debug", stderr); puts("42");', Verdict.AC, ""),
        ('puts("42"); system("pause");', Verdict.AC, ""),
        ('fputs("log", fopen("debug.txt", "w")); puts("42");', Verdict.AC, ""),
        ('fputs("42", fopen("/dev/stdout", "w"));', Verdict.AC, ""),
    ],
)
def test_time_and_output(bench, body, verdict, words):
    task = make_task([("", "42\n")], Limits(time_ms=100, memory_mb=64, output_kb=1))
    source = f"#include <stdlib.h>\n{C}int main() {{ {body} }}"
    [case] = bench.judge("c", source, task).cases
    assert case.verdict is verdict
    assert words in (case.message.en if case.message else "")


def test_any_bytes_of_output_become_safe_text(bench):
    [case] = bench.judge("python", r"import os; os.write(1, b'\0\xff\x1b[2J' * 2000)").cases
    assert case.verdict is Verdict.WA
    assert case.output.startswith("\ufffd\ufffd\ufffd[2J")
    assert case.output.endswith("[cut]")
