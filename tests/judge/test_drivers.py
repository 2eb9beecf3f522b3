"""A student's text inside a hidden driver, with the real compilers and runtimes."""

import os

import pytest

from app.explain.code_hints import compile_hints, run_hints
from app.judge.compiling import compile_submission
from app.judge.driver_messages import DOES_NOT_FIT
from app.judge.failures import diagnose
from app.judge.running import open_program
from tests.support.exercises import EXERCISES, SECRET, C
from tests.support.judging import LIMITS
from tests.support.rules import ruled_task, stored

# The others take long to compile. DRIVER_LANGUAGES names those to try instead.
LANGUAGES = os.environ.get("DRIVER_LANGUAGES", "c,python,java,javascript").split(",")


def compiled(bench, language, source, **rules):
    exercise = EXERCISES[language]
    driver = stored({"before": exercise.before, "after": exercise.after})
    task = ruled_task({}, drivers={language: driver}, **rules)
    files = {"solution" + bench.toolchain(language).language.source_endings[0]: source.encode()}
    return compile_submission(bench.host, bench.toolchain(language), files, task)


def run_of(bench, compilation, stdin=b"20 22\n"):
    assert compilation.build, compilation.output
    with open_program(bench.host, compilation.build) as program:
        return program.run(stdin, LIMITS)


def hints_of(bench, compilation, source):
    build, run = compilation.build, run_of(bench, compilation)
    verdict = diagnose(run, build.toolchain.language, LIMITS).verdict
    given = (source.encode(), compilation.output, b"20 22\n", run, verdict, LIMITS)
    hints = run_hints(bench.host, build, *given)
    assert SECRET not in f"{run.stderr} {hints}"
    return hints


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_driver_calls_a_right_function(bench, language):
    compilation = compiled(bench, language, EXERCISES[language].right.replace("\n", "\r\n"))
    assert run_of(bench, compilation).stdout.strip() == b"42"
    assert compilation.output == ""


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_compile_error_is_on_the_student_s_line(bench, language):
    source = EXERCISES[language].broken
    compilation = compiled(bench, language, source)
    print(compilation.output)
    hint, *_ = compile_hints(
        bench.toolchain(language).language, source.encode(), compilation.output
    )
    assert hint.line == 2, compilation.output
    assert compilation.message != DOES_NOT_FIT
    assert SECRET not in compilation.output


@pytest.mark.parametrize("language", [each for each in LANGUAGES if EXERCISES[each].crashing])
def test_a_crash_is_on_the_student_s_line(bench, language):
    source = EXERCISES[language].crashing
    [hint] = hints_of(bench, compiled(bench, language, source), source)
    print(hint.detail)
    assert hint.line == 2, hint


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_wrong_name_is_explained_without_the_driver_s_text(bench, language):
    source = EXERCISES[language].misnamed
    compilation = compiled(bench, language, source)
    print(compilation.output)
    if compilation.build:
        [hint] = hints_of(bench, compilation, source)
        print(hint.detail)
        assert (hint.code, hint.line, "add" in hint.detail) == ("driver-mismatch", None, True)
    else:
        assert compilation.message == DOES_NOT_FIT
        assert "add" in compilation.output
        assert SECRET not in compilation.output


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("c", C.right + "\nint main(void) { return 0; }"),
        ("c", "int add(int a, int b, int c) {\n  return a + b;"),
        ("c", '#line 3\nint a = oops;\n#line 9 "./main.c"\nint b = oops;'),
        ("c", "#include __FILE__"),
        ("c", "#define printf(...) oops oops\n" + C.right),
        ("python", "def add(a, b):"),
        ("python", "def add(a, b):\n    return (a +"),
        ("javascript", "function add(a, b) {\n  return [a"),
    ],
)
def test_no_compiler_message_quotes_the_driver(bench, language, source):
    compilation = compiled(bench, language, source)
    print(compilation.output)
    assert compilation.build is None
    assert "rror" in compilation.output
    assert SECRET not in compilation.output


def test_a_second_line_in_python_s_message_is_the_student_s(bench):
    assert "definition on line 1" in compiled(bench, "python", "def add(a, b):").output


def test_a_failed_assertion_of_the_driver_keeps_its_condition(bench):
    stderr = run_of(bench, compiled(bench, "c", C.right), b"").stderr
    assert stderr == b"program: driver-after.c:3: assertion failed\n"


def test_a_python_program_finds_no_file_with_the_driver_s_text(bench):
    source = (
        "import os\nfolder = os.path.dirname(__file__)\nfor name in os.listdir(folder):\n"
        "    print(open(f'{folder}/{name}', 'rb').read().hex())\ndef add(a, b): return 0"
    )
    stdout = run_of(bench, compiled(bench, "python", source)).stdout.decode()
    assert b"listdir(folder)".hex() in stdout
    assert SECRET.encode().hex() not in stdout


def test_a_printed_source_lacks_the_driver(bench):
    source = "function add() { return fs.readFileSync(__filename, 'utf8'); }"
    stdout = run_of(bench, compiled(bench, "javascript", source)).stdout
    assert b"[driver]" in stdout
    assert b"console.log" not in stdout


def test_included_files_go_with_a_driver(bench):
    included = {"python": stored({"tools.py": "def total(*terms): return sum(terms)"})}
    source = "from tools import total as add"
    assert run_of(bench, compiled(bench, "python", source, included=included)).stdout == b"42\n"
