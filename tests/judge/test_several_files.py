import pytest

from app.judge.rules import ProgramLimits
from tests.support.rules import judge_files, ruled_task, stored

ANSWER = {"secret/1": ("", "42")}
PROGRAMS = {
    "c": {
        "z.c": '#include <stdio.h>\r\n#include "lib/f.h"\r\nint main() { printf("%d", f()); }',
        "lib/f.h": "int f(void);",
        "lib/f.c": "int f(void) { return 42; }",
    },
    "python": {
        "main.py": "from lib import f\nprint(f.N + int(open('two.txt').read()))",
        "lib/__init__.py": "",
        "lib/f.py": "\ufeffN = 40",
        "two.txt": "2",
    },
    "java": {
        "app/Start.java": "package app; public class Start { public static void main(String[] a) "
        "{ System.out.println(new Misnamed().n); } }",
        "app/other.java": "package app; public class Misnamed { int n = 42; }",
        "Stray.class": "not a class file",
    },
    "javascript": {"index.js": "console.log(require('./f.js'))", "f.js": "module.exports = '42'"},
    "go": {
        "a.go": 'package main\nimport "os"\nfunc main() { os.Stdout.WriteString(f()) }',
        "b.go": 'package main\nfunc f() string { return "42" }',
    },
    "rust": {
        "main.rs": 'mod f; fn main() { print!("{}", f::N); }',
        "f.rs": "pub const N: u8 = 42;",
    },
}


@pytest.mark.parametrize("language", PROGRAMS)
def test_a_program_may_have_several_files(bench, language):
    judgement = judge_files(bench, language, PROGRAMS[language], ruled_task(ANSWER))
    assert judgement.verdict == "AC", (judgement.compile_output, judgement.cases)


def test_the_entry_point_chooses_among_files(bench):
    files, task = {"a.py": "print(1)", "b.py": "print(42)"}, ruled_task(ANSWER)
    assert judge_files(bench, "python", files, task, "b").verdict == "AC"
    unclear = judge_files(bench, "python", files, task)
    assert unclear.verdict == "CE"
    assert "entry_point" in unclear.compile_output


def test_a_syntax_error_in_any_python_file_is_found(bench):
    judgement = judge_files(bench, "python", {"main.py": "", "z.py": "def"}, ruled_task(ANSWER))
    assert judgement.verdict == "CE"
    assert "z.py" in judgement.compile_output


def test_included_files_overwrite_and_a_driver_starts(bench):
    included = {
        "python": stored({"main.py": "import mine, lib\nprint(mine.N + lib.N)", "lib.py": "N = 2"}),
        "default": stored({"n.h": "#define N 42"}),
    }
    task = ruled_task(ANSWER, included=included)
    own = {"mine.py": "N = 40", "lib.py": "N = 0", "main.py": "print(0)"}
    assert judge_files(bench, "python", own, task, "mine.py").verdict == "AC"
    source = '#include <stdio.h>\n#include "n.h"\nint main() { printf("%d", N); }'
    assert judge_files(bench, "c", {"a.c": source}, task).verdict == "AC"


def test_a_problems_limit_on_compiling_holds(bench):
    task = ruled_task(ANSWER, limits=ProgramLimits(compilation_memory_mb=2))
    judgement = judge_files(bench, "c", PROGRAMS["c"], task)
    assert judgement.message.en == "Compiling took more than 2 MiB of memory."


def test_a_file_that_an_included_one_replaces_is_named(bench):
    task = ruled_task(ANSWER, included={"python": stored({"main.py": "import mine"})})
    own = {"main.py": "print(0)", "mine.py": "print(42)"}
    assert "same name: main.py." in judge_files(bench, "python", own, task).compile_output
    broken = judge_files(bench, "python", own | {"mine.py": "def"}, task)
    assert "same name: main.py." in broken.message.en
    copied = judge_files(bench, "python", own | {"main.py": "import mine\r\n"}, task)
    assert (copied.verdict, copied.compile_output) == ("AC", "")


def test_a_program_that_would_be_replaced_whole_is_told_so(bench):
    task = ruled_task(ANSWER, included={"java": stored({"Main.java": "public class Main {}"})})
    judgement = judge_files(bench, "java", {"solution.java": "public class Main { int n; }"}, task)
    assert judgement.verdict == "CE"
    assert "brings its own Main.java" in judgement.message.en
