"""MLE is MLE however the memory was asked for, and what fits in the limit of 64 MiB runs."""

import pytest

from app.domain.verdicts import Verdict

CPP = "#include <cstdio>\n#include <cstdlib>\n#include <cstring>\n#include <vector>\n"
JAVA = "public class Main {{ {} public static void main(String[] a) {{ {} }} }}"
GO = 'package main\nimport "fmt"\n{}\nfunc main() {{ {} }}'

# Each touches a bounded amount, so that it ends even without a sandbox.
TOO_MUCH = {
    "vector": (
        "cpp",
        CPP + "int main() { std::vector<char> v(1500 << 20, 1); return v[rand()%9]; }",
    ),
    "vector-of-a-terabyte": (
        "cpp",
        CPP + "char *volatile p; int main() { p = new char[1LL << 40]; }",
    ),
    "null-from-malloc": (
        "c",
        "#include <stdlib.h>\nchar *volatile p; int main() { p = malloc(1LL << 40); *p = 1; }",
    ),
    "untouched-blocks": (
        "cpp",
        CPP
        + "char *volatile p; int main() { for (int i = 0; i < 9999; i++) p = new char[50 << 20]; }",
    ),
    "global-array": (
        "cpp",
        CPP + "char a[700 << 20]; int main() { memset(a, 1, sizeof a); return a[rand() % 9]; }",
    ),
    "global-array-of-40-gigabytes": (
        "cpp",
        CPP + 'int a[100000][100000]; int main() { return scanf("%d", a[99999]); }',
    ),
    "just-over-and-gone-at-once": (
        "cpp",
        CPP + "char *volatile p; int main() { p = new char[66 << 20]; memset(p, 1, 66 << 20);"
        ' delete[] p; puts("42"); }',
    ),
    "python-list": ("python", "a = [0] * 30_000_000\nprint(42)"),
    "python-list-of-a-terabyte": ("python", "a = [0] * 10**12"),
    "pypy-list": ("pypy", "a = [list(range(i, i + 1000)) * 100 for i in range(1000)]\nprint(42)"),
    "java-array": ("java", JAVA.format("", "int[] x = new int[30000000];")),
    "java-recursion": (
        "java",
        JAVA.format("static int f(int n) { return f(n + 1) + 1; }", "f(0);"),
    ),
    "java-caught": (
        "java",
        JAVA.format("", "try { int[][] x = new int[9000][9000]; } catch (Throwable e) {}"),
    ),
    "javascript-arrays": (
        "javascript",
        "const a = []; for (let i = 0; i < 900; i++) a.push(new Array(100000).fill(i + 0.5));",
    ),
    "go-slice": (
        "go",
        GO.format(
            "", "a := make([]int, 40<<20); for i := range a { a[i] = i }; fmt.Println(a[42])"
        ),
    ),
    "go-slice-of-a-terabyte": ("go", GO.format("", "a := make([]byte, 1<<40); fmt.Println(a[1])")),
    "rust-vector": (
        "rust",
        'fn main() { let v = vec![1u8; 1 << 40]; println!("{:p}", v.as_ptr()); }',
    ),
}
STACK_TOO_DEEP = {
    "recursion": (
        "c",
        "void f(volatile int *p) { volatile int x = *p; f(&x); *p = x; }"
        " int main() { int x = 0; f(&x); }",
    ),
    "local-array": ("c", '#include <stdio.h>\nint main() { int a[100000000]; scanf("%d", a); }'),
    "javascript": ("javascript", "const f = (n) => f(n + 1) + 1; f(0);"),
}
DEPTH = 90_000
FITS = {
    "cpp-recursion": (
        "cpp",
        CPP
        + "int f(int n) { volatile char pad[400]; pad[0] = 0; return n ? f(n - 1) + pad[0] : 42; }"
        f' int main() {{ printf("%d", f({DEPTH})); }}',
    ),
    "cpp-56-mebibytes": (
        "cpp",
        CPP + 'int main() { std::vector<char> v(56 << 20, 42); printf("%d", v[rand() % 9]); }',
    ),
    "cpp-large-array-hardly-used": (
        "cpp",
        CPP + 'int a[150000000]; int main() { scanf("%d%d", a, a+1); printf("%d", a[0] + a[1]); }',
    ),
    "python-recursion": (
        "python",
        "import sys, resource\nsys.setrecursionlimit(10**6)\n"
        "resource.setrlimit(resource.RLIMIT_STACK, (-1, -1))\n"
        f"f = lambda n: f(n - 1) if n else 42\nprint(f({DEPTH}))",
    ),
    "python-thread-with-a-large-stack": (
        "python",
        "import threading\nthreading.stack_size(1 << 29)\n"
        "threading.Thread(target=lambda: print(42)).start()",
    ),
    "java-recursion": (
        "java",
        JAVA.format(
            "static int f(int n) { return n == 0 ? 42 : f(n - 1); }",
            f"System.out.println(f({DEPTH}));",
        ),
    ),
    "java-56-mebibytes": (
        "java",
        JAVA.format("", "int[] x = new int[14 << 20]; System.out.println(x[9] + 42);"),
    ),
    "java-much-garbage": (
        "java",
        JAVA.format(
            "static Object kept;",
            "for (int i = 0; i < 2000; i++) kept = new int[1 << 18]; System.out.println(42);",
        ),
    ),
    "javascript-recursion": (
        "javascript",
        f"const f = (n) => (n ? f(n - 1) : 42); console.log(f({DEPTH}));",
    ),
}


@pytest.mark.parametrize(("language", "source"), TOO_MUCH.values(), ids=TOO_MUCH)
def test_too_much_memory(bench, language, source):
    judgement = bench.judge(language, source)
    assert judgement.verdict is Verdict.MLE, judgement


@pytest.mark.parametrize(("language", "source"), STACK_TOO_DEEP.values(), ids=STACK_TOO_DEEP)
def test_a_full_stack_is_named(bench, language, source):
    [case] = bench.judge(language, source).cases
    assert case.verdict is Verdict.MLE, case
    assert "stack" in case.message.en


@pytest.mark.parametrize(("language", "source"), FITS.values(), ids=FITS)
def test_what_fits_runs(bench, language, source):
    judgement = bench.judge(language, source)
    assert judgement.verdict is Verdict.AC, judgement
