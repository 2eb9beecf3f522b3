from dataclasses import replace
from itertools import cycle

import pytest

from app.domain.limits import Limits
from app.domain.verdicts import Verdict
from app.explain.code_hints import run_hints, sanitizing
from app.judge.compiling import compile_source
from app.judge.failures import diagnose
from app.judge.running import open_program

pytestmark = pytest.mark.slow

LIMITS = Limits(time_ms=2000, memory_mb=32, output_kb=64)
STDIN = b"19 23\n"
JAVA = """import java.io.*; import java.util.*;
public class Walk {
  static int down(int n) { return down(n + 1) + 1; }
  public static void main(String[] args) throws Exception {
    %s
  }
}"""


def c(body, above=""):
    """`above` is on line 2, and `body` starts on line 4 with a = 19 and b = 23."""
    start = 'int main() { int a = 0, b = 0; scanf("%d %d", &a, &b);'
    return f"#include <stdio.h>\n{above}\n{start}\n{body}\n}}\n"


@pytest.fixture
def hints_for(bench):
    def explain(language, source, sanitizer_flags=None):
        compilation = bench.compile(language, source)
        build = compilation.build
        assert build, compilation.output
        with open_program(bench.host, build) as program:
            run = program.run(STDIN, LIMITS)
        failure = diagnose(run, build.toolchain.language, LIMITS)
        if sanitizer_flags:
            other = build.toolchain.language.model_copy(update={"sanitizer_flags": sanitizer_flags})
            build = replace(build, toolchain=replace(build.toolchain, language=other))
        verdict = failure.verdict if failure else Verdict.WA
        return run_hints(
            bench.host, build, source.encode(), compilation.output, STDIN, run, verdict, LIMITS
        )

    return explain


FAR_WRITE = c('grid[a * 9999999] = 1;\nprintf("%d", grid[b]);', "int grid[30];")
FREOPEN = 'freopen("in.txt", "r", stdin);'
OVERFLOW = 'printf("%d", a * b * 9999999);'
RECURSION = 'void down(int n) { if (n) down(n + 1); printf("%d", n); }'
CAUSES = [
    ("cpp", c("walk(a);", 'int walk(int n) { printf("%d", n); }'), "missing-return:2"),
    (
        "c",
        c('printf("%d", big(a));', "int big(int n) { if (n > 99) return 7; }"),
        "missing-return:2",
    ),
    ("c", FAR_WRITE, "index-out-of-range:4"),
    (
        "c",
        c('printf("%d", g[a - 20]);\ng[b * 9999999] = 1;', "int h[9], g[9];"),
        "index-out-of-range:5",
    ),
    ("cpp", c("std::vector<int> v(3);\nv.at(a);", "#include <vector>"), "index-out-of-range:5"),
    (
        "cpp",
        c("std::vector<int> v;\nreturn v.back();", "#include <vector>"),
        "invalid-memory-access:5",
    ),
    ("c", c('printf("%d", b / (a - 19));'), "division-by-zero:4"),
    ("c", c("assert(a == b);", "#include <assert.h>"), "failed-assertion:4"),
    (
        "c",
        c("char *volatile p = malloc(9); free(p);\nfree(p);", "#include <stdlib.h>"),
        "freed-memory:5",
    ),
    ("c", c("down(a);", RECURSION), "deep-recursion:2"),
    ("c", c("wide();", 'void wide() { char s[99999999]; scanf("%s", s); }'), "large-local-array:2"),
    (
        "c",
        c('int *p = malloc(4 * a); p[0] = b;\nprintf("%d", p[a - 21]);', "#include <stdlib.h>"),
        "index-out-of-range:5",
    ),
    ("c", c(OVERFLOW), "integer-overflow:4"),
    ("c", c('printf("%d", 1 << (a + b));'), "integer-overflow:4"),
    (
        "c",
        c('g[a] = b;\nprintf("%d", g[b % 9]);', "int h[99], g[19], i[99];"),
        "index-out-of-range:4",
    ),
    ("c", c('g[0][a] = b;\nprintf("%d", g[b % 9][0]);', "int g[9][9];"), "index-out-of-range:4"),
    ("c", '#include <stdio.h>\nvoid main() { printf("42\\n"); }', "exit-code:2"),
    ("c", c(FREOPEN), "freopen:4"),
    ("cpp", c(FREOPEN + 'freopen("out.txt", "w", stdout); puts("42");'), "freopen:4"),
    ("c", c(f"#ifdef LOCAL\n#else\n{FREOPEN}\n#endif"), "freopen:6"),
    ("c", c(f"#ifdef LOCAL\n{FREOPEN}\n#endif", "#define LOCAL"), "freopen:5"),
    (
        "c",
        f'#include <stdio.h>\nint main() {{\n{FREOPEN} printf("%d", getchar()); }}',
        "freopen:3",
    ),
    ("c", c('freopen("out.txt", "w", stdout); puts("42");'), "freopen:4"),
    ("c", '#include <stdio.h>\nint main() {\nreturn fgetc(fopen("in.txt", "r")); }', "freopen:3"),
    ("c", c('puts("42");\nreturn 1;', "int one() { return 1; }"), "exit-code:5"),
    ("python", "def at(i):\n    return [][i]\nat(1)", "index-out-of-range:2"),
    ("python", "import random\nrandom.randrange(0)", "crash:2"),
    ("python", "n = int(input())", "input-format:1"),
    ("python", "a, b, c = input().split()", "input-format:1"),
    ("python", "a, b, c = 1, 2", "crash:1"),
    ("python", "input()\ninput()", "input-past-end:2"),
    ("python", "[].pop()", "empty-container:1"),
    ("python", "{}[1]", "missing-key:1"),
    ("python", "x = None\nx.y", "null-value:2"),
    ("python", "1 % 0", "division-by-zero:1"),
    ("python", "import no_such_module", "missing-module:1"),
    ("python", "raw_input()", "python2-name:1"),
    ("python", "nope", "undefined-name:1"),
    ("python", "\nopen('in.txt')", "freopen:2"),
    ("python", "import sys\nsys.stdout = open('out.txt', 'w')\nprint(42)", "freopen:2"),
    ("python", "print(42)\nexit(3)", "exit-code:2"),
    (
        "python",
        "import threading\ndef f():\n    1 / 0\nthreading.Thread(target=f).start()",
        "division-by-zero:3",
    ),
    ("python", "import sys\nsys.setrecursionlimit(10**6)\ndef f(): f()\nf()", "deep-recursion:3"),
    ("pypy", "def f():\n    f()\nf()", "recursion-limit:2"),
    ("java", JAVA % "new ArrayList<Integer>().get(1);", "index-out-of-range:5"),
    (
        "java",
        JAVA % "Scanner in = new Scanner(System.in); while (true) in.nextInt();",
        "input-past-end:5",
    ),
    ("java", JAVA % "down(0);", "deep-recursion:3"),
    ("java", JAVA % 'System.setIn(new FileInputStream("in.txt"));', "freopen:5"),
    ("java", JAVA % 'System.setOut(new PrintStream("out.txt"));', "freopen:5"),
    ("javascript", "const rows = [];\nrows[1][1];", "null-value:2"),
    (
        "rust",
        'fn main() {\nlet v: Vec<i32> = vec![];\nprint!("{}", v[1]);\n}',
        "index-out-of-range:3",
    ),
]
NEAR_MISSES = [
    ("cpp", c('printf("%d", sign(a));', "int sign(int n) { if (n > 0) return 1; }")),
    ("c", c("show(a);", 'int show(int n) { printf("%d", n); }')),
    ("c", c('printf("%d", g[a - 20]);', "int h[9], g[9];")),
    ("c", c(f'// {FREOPEN}\nchar *s = "freopen(\\"a\\", stdin)";')),
    ("c", c(f"#ifndef ONLINE_JUDGE\n{FREOPEN}\n#endif\n#ifdef LOCAL\n{FREOPEN}\n#endif")),
    ("c", c(f"#if 0\n#if 1\n{FREOPEN}\n#endif\n#endif")),
    ("c", c(f'if (fopen("in.txt", "r")) {FREOPEN}')),
    ("c", c(f"if (a == 0) {{ {FREOPEN} }}")),
    ("c", c("", f"void at_home() {{ {FREOPEN} }}")),
    ("python", "rows = [0] * 20_000_000"),
    ("c", c('int hash = a * b * 9999999;\nprintf("%d", hash);')),
    ("c", c('printf("%u", a * b * 99999999u);')),
    # Only the build with sanitizers crashes.
    ("c", c("#ifdef __SANITIZE_ADDRESS__\n*(volatile int *)8 = a;\n#endif")),
    ("c", c('freopen("log.txt", "w", stderr);')),
    ("c", c(f'printf("%d", a); {FREOPEN}')),
    ("python", "import os, sys\nif os.getenv('HOME_PC'):\n    sys.stdout = open('out', 'w')"),
    ("python", "import traceback\ntry:\n    1 / 0\nexcept Exception:\n    traceback.print_exc()"),
    (
        "java",
        JAVA
        % 'if (System.getProperty("ONLINE_JUDGE") == null) System.setOut(new PrintStream("o"));',
    ),
]


@pytest.mark.parametrize(("language", "source", "expected"), CAUSES)
def test_the_cause_is_named_with_its_line(hints_for, language, source, expected):
    assert [f"{hint.code}:{hint.line}" for hint in hints_for(language, source)] == [expected]


@pytest.mark.parametrize(("language", "source"), NEAR_MISSES)
def test_what_is_harmless_gets_no_hint(hints_for, language, source):
    assert hints_for(language, source) == []


def test_only_the_function_whose_end_is_reached_is_named(hints_for):
    functions = "int safe(int n) { if (n) return 1; } int leaky(int n) { if (!n) return 1; }"
    (hint,) = hints_for("cpp", c('printf("%d", safe(a) + leaky(b));', functions))
    assert "leaky" in hint.message.en
    assert "leaky" in hint.message.zh


def test_a_report_has_the_index_and_no_addresses(hints_for):
    (hint,) = hints_for("c", FAR_WRITE)
    assert "index 189999981 out of bounds" in hint.detail
    assert "0x" not in hint.detail


def test_without_sanitizers_a_crash_gets_no_hint(hints_for):
    assert hints_for("c", FAR_WRITE, sanitizer_flags=("-fsanitize=nothing",)) == []


@pytest.mark.parametrize("source", [FAR_WRITE, c(OVERFLOW)], ids=["crash", "wrong-answer"])
def test_a_sanitizer_that_cannot_start_gives_no_hint(hints_for, source):
    flags = ("-g", "-fsanitize=address,undefined", "-Wl,--entry=0")
    assert hints_for("c", source, sanitizer_flags=flags) == []


def test_a_sanitizer_that_crashes_now_and_then_gives_no_hint(hints_for, monkeypatch):
    """So it does on some hosts where address randomisation cannot be switched off."""
    compile_files, faults = sanitizing.compile_files, cycle([(), ("-Wl,--entry=0",)])

    def unreliably(host, toolchain, *rest, **options):
        flags = (*toolchain.extra_flags, *next(faults))
        return compile_files(host, replace(toolchain, extra_flags=flags), *rest, **options)

    monkeypatch.setattr(sanitizing, "compile_files", unreliably)
    assert hints_for("c", c("show(a);", 'int show(int n) { printf("%d", n); }')) == []


def test_a_sanitized_program_lies_far_below_the_sanitizers_heap(bench):
    toolchain = bench.toolchain("c")
    sanitized = replace(toolchain, extra_flags=toolchain.language.sanitizer_flags)
    build = compile_source(bench.host, sanitized, c("").encode()).build
    has_a_fixed_address = build.files["program"][16] == 2  # the ELF type ET_EXEC
    assert has_a_fixed_address


def test_an_overflow_in_the_library_is_traced_to_the_programs_line(hints_for):
    body = 'int v[] = {a << 26, b << 26};\nprintf("%d", std::accumulate(v, v + 2, 0));'
    (hint,) = hints_for("cpp", c(body, "#include <numeric>"))
    assert (hint.code, hint.line) == ("integer-overflow", 5)
    assert "1275068416 + 1543503872" in hint.detail


def test_a_long_long_that_overflows_is_not_told_to_be_one(hints_for):
    (hint,) = hints_for("c", c('printf("%lld", a * 999999999999999999LL);'))
    assert hint.code == "integer-overflow"
    assert "long long" not in hint.message.en


def test_a_long_recursion_is_folded(hints_for):
    (hint,) = hints_for("python", "def f():\n    g()\ndef g():\n    f()\nf()")
    assert hint.code == "recursion-limit"
    assert "more times]" in hint.detail
    assert hint.detail.split("\n")[-1].startswith("RecursionError")
