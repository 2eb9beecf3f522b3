import pytest

from app.explain.code_hints import compile_hints
from app.explain.code_hints.library_names import NEWER_THAN_CPP98

STDIO = "#include <stdio.h>\n"
STD = "#include <string>\nusing namespace std;\n"
JAVA = "public class Main {\n  public static void main(String[] a) {\n    %s\n  }\n}\n"


@pytest.fixture
def hints_for(bench):
    def explain(language, source):
        data = source if isinstance(source, bytes) else source.encode()
        compilation = bench.compile(language, data)
        assert compilation.build is None
        return compile_hints(bench.toolchain(language).language, data, compilation.output)

    return explain


# The language, the source, and each hint as code:line.
TRAPS = [
    ("c", "1 #include <stdio.h>\n2 int main() {\n3 return 0;\n4 }", "pasted-line-numbers:1"),
    (
        "cpp",
        " 1 /* a\n 2 */\n 3 int main() {\n 4\n 5   char c = ‘x‘;\n 6 }",
        "pasted-line-numbers:1 curly-quotes:5",
    ),
    ("c", "int main() {}\n1\n2\n3\n", "pasted-line-numbers:2"),
    ("python", "01. import sys\n02. print(1)\n", "pasted-line-numbers:1"),
    ("c", STDIO + 'int main() {\nputs("a”);\n}', "curly-quotes:3"),
    ("python", "x = 1\nprint(“你好，世界”)\n", "curly-quotes:2"),
    ("java", JAVA % "char c = ‘x’;", "curly-quotes:3"),
    ("c", "int main() {\r\n\u3000return 0;\r\n}", "invisible-character:2"),
    ("python", "if 1:\n\xa0\xa0pass\n", "invisible-character:2"),
    (
        "cpp",
        "// 这是注释，没有问题\nint main() {\nreturn 0；\n}",
        "full-width-punctuation:3",
    ),
    ("c", "下面是代码，请看。\nint main() {}", "pasted-text:1"),
    ("cpp", "```cpp\nint main() {}\n```\n", "markdown-fence:1"),
    ("python", "```python\nprint(1)\n```\n", "markdown-fence:1"),
    ("c", "#include &lt;stdio.h&gt;\nint main() {}", "html-entity:1"),
    ("cpp", STD + "int next[4];\nint main() {\nnext[0] = 1; next[1] = 2;\n}", "name-clash:3"),
    ("c", "#include <math.h>\nint x1, y1;\nint main() {}", "name-clash:2"),
    ("cpp", "#include <cstring>\nint index[3];\nint main() {}", "name-clash:2"),
    ("cpp", "#include <cstdio>\nint main() { char s[9];\ngets(s); }", "gets:3"),
    ("cpp", "\nvoid main() {}", "void-main:2"),
    ("cpp", "int main() {\n__int64 x;\nx = 1;\n}", "int64:2"),
    ("c", "typedef __int64 big;\nint main() {}", "int64:1"),
    ("c", STDIO + "#include <conio.h>\n", "windows-header:2"),
    ("cpp", '#include "StdAfx.h"\n', "windows-header:1"),
    ("cpp", "#include <iostream.h>\n", "obsolete-header:1"),
    ("c", STDIO + 'int main() { int n;\nscanf_s("%d", &n); }', "microsoft-name:3"),
    ("cpp", "int main() { char s[9];\nitoa(1, s, 10); }", "microsoft-name:2"),
    (
        "cpp",
        'int main() {\nprintf("a");\nint n = INT_MAX;\nputs(""); }',
        "missing-include:2 missing-include:3",
    ),
    ("cpp", STD + "int main() {\nqueue<int> q;\nq.push(1); }", "missing-include:4"),
    ("c", "int main() {\nbool b; }", "missing-include:2"),
    ("cpp", "#include <iostream>\nint main() {\ncout << 1 << endl; }", "missing-namespace:3"),
    ("c", "int mian() { return 0; }", "no-main:None"),
    ("java", "class A {\n  static void mian(String[] a) {}\n}", "no-main:2"),
    ("java", JAVA % "Scanner in = new Scanner(System.in);", "missing-import:3"),
    ("python", "x = 1\nprint x\n", "python2-print:2"),
    ("python", "if 1:\nx = 1\n", "indentation:2"),
    ("python", "if 1:\n\tx = 1\n        y = 1\n", "mixed-tabs:3"),
    ("c", "#include <iostream>\nint main() {}", "wrong-language:1"),
    ("python", STD + "int main() {}", "wrong-language:2"),
    ("cpp", JAVA % "", "wrong-language:2"),
    ("cpp", "# read it\nn = int(input())\n", "wrong-language:2"),
    ("cpp", "int main() {\nnope = 1;\nreturn INT_MAX; }", "compile-error:2 missing-include:3"),
]
# Each looks like a trap, but its only fault is an ordinary one on the given line.
NEAR_MISSES = [
    ("c", "int a[] = {\n1,\n2,\n3,\n4\n};\nint main() { return b; }", 7),
    ("python", "d = {\n1: 'a',\n2: 'b'\n3: 'c',\n}\n", 3),
    ("c", "/*\n1 int a\n2 int b\n3 int c\n```\n*/\nint main() { return b; }", 7),
    ("c", '// “a”，\u3000\nchar *s = "‘b’；&lt;";\nint main() { return b; }', 3),
    ("c", '#if 0\n“a”；\n#endif\nchar *s = "你好，世界;\n', 4),
    ("cpp", "int n = 1'000; // 一千，\nint main() { return b; }", 2),
    ("python", '"""\n说明：“x”\n"""\nx = = 1\n', 4),
    ("c", "int main() { int lt = 1; b = 3&lt; }", 1),
    ("cpp", "int main() {\nmax = 1; }", 2),
    ("cpp", "int main() {\nsort(1); }\nvoid sort(int) {}", 2),
    ("cpp", "int size;\nvoid size() {}\nint main() {}", 2),
    ("cpp", "namespace a { int x; }\nusing namespace a;\nint x;\nint main() { return x; }", 4),
    ("cpp", "/*\nimport java.util.*;\n*/\nint main() { return b; }", 4),
    ("cpp", "#include <set>\nstruct P {};\nint main() { std::set<P> s;\ns.insert(P()); }", 4),
    ("java", JAVA % "Scaner in;", 3),
    ("javascript", "let a;\nlet\xa0b = = 1;\n", 2),
    ("rust", "fn main() {\n    nope();\n}\n", 2),
]


@pytest.mark.parametrize(("language", "source", "expected"), TRAPS)
def test_a_trap_is_named_with_its_line(hints_for, language, source, expected):
    hints = hints_for(language, source)
    assert " ".join(f"{hint.code}:{hint.line}" for hint in hints) == expected


@pytest.mark.parametrize(("language", "source", "line"), NEAR_MISSES)
def test_anything_else_points_at_the_first_error(hints_for, language, source, line):
    (hint,) = hints_for(language, source)
    assert (hint.code, hint.line) == ("compile-error", line)
    assert hint.detail == source.split("\n")[line - 1].strip()


@pytest.mark.parametrize(("name", "is_offered"), [("size", True), ("left", False)])
def test_cpp98_is_offered_only_for_newer_names(hints_for, name, is_offered):
    source = f"#include <ios>\nusing namespace std;\nint {name};\nint main() {{ {name} = 1; }}"
    (hint,) = hints_for("cpp", source)
    for message in (hint.message.en, hint.message.zh):
        assert f"my_{name}" in message
        assert ("cpp98" in message) == is_offered


def test_cpp98_accepts_every_name_that_it_is_offered_for(bench):
    names = sorted(NEWER_THAN_CPP98)
    source = (
        "#include <bits/stdc++.h>\nusing namespace std;\n"
        f"int {', '.join(names)};\nint main() {{ return {' + '.join(names)}; }}"
    )
    assert bench.compile("cpp98", source).build
