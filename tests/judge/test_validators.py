import pytest

from app.judge.package_programs import PackageProgramError, build_program
from app.judge.rules import CaseRules, ProgramLimits
from app.judge.task import Case, Task
from tests.support.rules import STORE, program, ruled_task, script, stored, verdicts

ONE = {"secret/1": ("a", "a")}
DIVISOR = """import sys
number, given = int(open(sys.argv[1]).read()), int(input())
open(sys.argv[3] + "judgemessage.txt", "w").write(f"{open(sys.argv[2]).read()} {sys.argv[4:]}")
if given % 2:
    open(sys.argv[3] + "teammessage.txt", "w").write("Odd.")
sys.exit(43 if given % 2 or given != number else 42)
"""


def test_a_validator_gets_its_files_and_arguments_and_leaves_messages(judge_echo):
    task = ruled_task(
        {"secret/1": ("3", "first"), "secret/2": ("4", "second")},
        validators=[program("python", {"check.py": DIVISOR})],
        validator_args=["a b"],
    )
    judgement = judge_echo(task)
    assert verdicts(judgement) == ["WA", "AC"]
    assert [case.judge_message for case in judgement.cases] == ["first ['a b']", "second ['a b']"]
    assert [case.feedback and case.feedback.en for case in judgement.cases] == ["Odd.", None]


def test_each_case_can_have_flags_of_its_own(judge_echo):
    loose = CaseRules(validator_args=["float_tolerance", "0.1"])
    task = ruled_task(dict.fromkeys(["a", "b"], ("1.05", "1")), cases={"b": loose})
    assert verdicts(judge_echo(task)) == ["WA", "AC"]


def test_all_validators_must_accept(judge_echo):
    accepts, rejects = script("exit 42"), script("exit 43")
    assert judge_echo(ruled_task(ONE, validators=[accepts, accepts])).verdict == "AC"
    assert judge_echo(ruled_task(ONE, validators=[accepts, rejects, accepts])).verdict == "WA"


@pytest.mark.parametrize(
    ("validator", "cause"),
    [
        (script("exit 0"), "exited with code 0, not 42 or 43"),
        (script("echo broken >&2; kill -SEGV $$"), "signal 11.\nbroken"),
        (script("#!/no/such/interpreter"), "exited with code 127"),
        (script("while :; do :; done"), "cpu limit"),
        (script("head -c 2000000 /dev/urandom; exit 43"), "stdout limit"),
        (script('echo many > "$3score.txt"; exit 42'), "not one number"),
        (program("c", {"a.c": "secret_text"}), "secret_text"),
        (program(None, {"build": "echo no luck; exit 1"}), "no luck"),
        (program(None, {"build": "true"}), "no `run` file"),
    ],
)
def test_a_failing_validator_is_the_judges_error(judge_echo, validator, cause):
    limits = ProgramLimits(validation_seconds=1, validation_output_mb=1)
    judgement = judge_echo(ruled_task(ONE, validators=[validator], limits=limits))
    assert (judgement.verdict, judgement.score) == ("JE", 0)
    assert cause in judgement.cases[0].judge_message
    assert judgement.cases[0].fault.zh != judgement.cases[0].judge_message
    assert cause not in judgement.message.en + judgement.compile_output


def test_a_crashed_submission_is_not_validated(judge_echo):
    task = ruled_task({"secret/1": ("X", "")}, validators=[script("exit 1")])
    assert judge_echo(task).verdict == "RE"


@pytest.mark.parametrize(
    "validator",
    [
        program("c", {"a.c": '#include "x/b.h"\nint main() { return f(); }', "x/b.h": "int f();",
                      "x/b.c": "int f() { return 42; }"}),
        program("python", {"__init__.py": "", "__main__.py": "import code_of; code_of.end()",
                           "code_of.py": "def end(): raise SystemExit(42)"}),
        program(None, {"build": "#!/bin/sh\r\ncd src; cc a.c -o a; ./a; [ $? = 42 ] && cp a ../run",
                       "src/a.c": "int main() { return 42; }"}),
        program(None, {"run": '#!/bin/sh\npython3 "$(dirname "$0")/v.py"', "v.py": "exit(42)"}),
    ],
    ids=["c", "python", "build", "run"],
)  # fmt: skip
def test_a_validator_may_be_a_folder(judge_echo, validator):
    judgement = judge_echo(ruled_task(ONE, validators=[validator]))
    assert judgement.verdict == "AC", judgement.cases[0].judge_message


def test_a_validator_is_confined_and_starts_afresh(judge_echo, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("kept")
    nosy = script(
        f'[ -z "$(ls -A)" ] || exit 1; cat {secret} && exit 2; echo > "$1" && exit 3\n'
        f"ln -s {secret} judgemessage.txt; mkdir -p teammessage.txt/deep; sleep 60 &\nexit 42"
    )
    judgement = judge_echo(ruled_task({"a": ("a", ""), "b": ("b", "")}, validators=[nosy]))
    assert verdicts(judgement) == ["AC", "AC"]
    assert [case.judge_message for case in judgement.cases] == [None, None]


def test_a_build_is_made_once_for_each_content(bench):
    first, again, other = (
        build_program(bench.host, script(text), STORE.get) for text in ("exit 5", "exit 5", "exit")
    )
    assert first is again
    assert other.files != first.files
    with pytest.raises(PackageProgramError, match="No file is C"):
        build_program(bench.host, program("c", {"a.txt": "", "b.txt": ""}), STORE.get)


def test_data_may_be_files(judge_echo, tmp_path):
    (tmp_path / "data").write_text("abc " * 10_000)
    like = ruled_task(ONE, validators=[script('cmp "$1" "$2" && cmp - "$2" && exit 42')])
    case = Case(1, like.cases[0].visibility, *[lambda: tmp_path / "data"] * 2)
    assert judge_echo(Task.of(like.limits, like.rules, [case], like.fetch)).verdict == "AC"


def test_a_case_brings_arguments_and_files_for_itself_alone(bench):
    own = CaseRules(args=["-x", "y z"], files=stored({"deep/data.txt": "7"}))
    task = ruled_task({"a": ("", "-x y z 7"), "b": ("", "")}, cases={"a": own})
    source = "import glob, sys\nprint(*sys.argv[1:], *(open(n).read() for n in glob.glob('*/*')))"
    assert verdicts(bench.judge("python", source, task)) == ["AC", "AC"]


@pytest.mark.parametrize(
    "test",
    [
        'diff <(sort) <(sort "$2")',
        'cmp /dev/fd/0 "$2"',
        'read -r got <<< "$(cat /dev/stdin)"; [ "$got" = a ]',
        'kept=$(mktemp); tee >(wc -c) > "$kept"; cmp "$kept" "$2"',
        "timeout 20 awk '{ exit $1 != \"a\" }'",
    ],
)
def test_a_bash_validator_has_its_usual_means(judge_echo, test):
    validator = script(
        f"#!/bin/bash\nif {{ {test}; }} > judgemessage.txt; then exit 42; fi\nexit 43"
    )
    task = ruled_task({"right": ("a", "a"), "wrong": ("b", "a")}, validators=[validator])
    assert verdicts(judge_echo(task)) == ["AC", "WA"]


@pytest.mark.parametrize("command", ["make", "make -j2 -C ."])
def test_a_build_script_may_call_make(judge_echo, command):
    files = {
        "build": command,
        "Makefile": "run: a.o libb.a\n\t$(CC) $^ -o $@ && strip $@\nlibb.a: b.o\n\tar rcs $@ $^\n",
        "a.c": "int b(void); int main() { return b(); }",
        "b.c": "int b(void) { return 42; }",
    }
    judgement = judge_echo(ruled_task(ONE, validators=[program(None, files)]))
    assert judgement.verdict == "AC", judgement.cases[0].judge_message
