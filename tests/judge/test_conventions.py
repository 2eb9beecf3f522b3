import pytest
from pydantic import ValidationError

from app.judge.package_programs import build_program
from app.judge.rules import (
    Convention,
    GroupScoring,
    PassFail,
    ProgramLimits,
    Rules,
    ScoreGroup,
)
from tests.support.rules import STORE, judge_files, program, ruled_task, script, verdicts

# The echoing program prints "given".
ONE = {"secret/1": ("given", "wanted")}


def following(convention, validator):
    validator = script(validator) if isinstance(validator, str) else validator
    return validator.model_copy(update={"convention": Convention(convention)})


@pytest.mark.parametrize(
    ("convention", "text", "said"),
    [
        ("testlib", 'cat "$@" >&2', "in|out|ans|"),
        ("hustoj", 'cat "$@"', "in|ans|out|"),
        ("qduoj", 'cat "$@"', "in|out|"),
        ("syzoj", "cat input user_out answer >&2; echo 100", "in|out|ans|\n100"),
        ("lemon", 'cat "$1" "$2" "$3" > "$6"; echo "$4" > "$5"', "in|out|ans|"),
    ],
)
def test_each_convention_has_its_order_of_files(bench, convention, text, said):
    task = ruled_task(
        {"secret/1": ("in|", "ans|")},
        validators=[following(convention, text)],
        validator_args=["case_sensitive"],
    )
    (case,) = judge_files(bench, "python", {"a.py": "print(end='out|')"}, task).cases
    assert (case.verdict, case.judge_message) == ("AC", said)


@pytest.mark.parametrize(
    ("convention", "text", "verdict", "score"),
    [
        *(("testlib", f"exit {code}", "WA", 0) for code in (1, 2, 4, 8)),
        *(("testlib", f"exit {code}", "JE", 0) for code in (3, 7, 42)),
        ("testlib", "echo 'wrong answer no' >&2", "WA", 0),
        ("testlib", "echo 'partially correct (0) no' >&2", "WA", 0),
        ("testlib", "echo 'partially correct (3) so' >&2; exit 3", "WA", 3),
        ("testlib", "echo 'partially correct (100) so' >&2; exit 100", "AC", 100),
        ("testlib", "echo 'points 0.25 so' >&2; exit 7", "WA", 25),
        ("testlib", "echo 'points 40' >&2", "WA", 40),
        ("testlib", "echo 'points 1' >&2; exit 7", "AC", 100),
        ("testlib", "echo 'points 101' >&2; exit 7", "JE", 0),
        ("testlib", "echo 'points nan' >&2; exit 7", "JE", 0),
        ("testlib", "printf 'points 0 found\\npoints 1' >&2; exit 7", "WA", 0),
        ("testlib", "echo 'wrong answer partially correct (1)' >&2; exit 1", "WA", 0),
        ("testlib-points", "echo 'points 5' >&2; exit 7", "JE", 0),
        ("hustoj", "exit 255", "WA", 0),
        ("hustoj", "kill -SEGV $$", "JE", 0),
        ("hustoj", "head -c 2000000 /dev/urandom; exit 0", "JE", 0),
        ("hustoj", program("python", {"a.py": "int('x')"}), "JE", 0),
        ("syzoj", "echo 30", "WA", 30),
        ("syzoj", "true", "JE", 0),
        ("syzoj", "echo 100; exit 1", "JE", 0),
        ("lemon", 'echo 50 > "$5"', "WA", 50),
        ("lemon", "true", "JE", 0),
    ],
)
def test_how_a_checker_ends_decides(judge_echo, convention, text, verdict, score):
    limits = ProgramLimits(validation_output_mb=1)
    judgement = judge_echo(ruled_task(ONE, validators=[following(convention, text)], limits=limits))
    assert (judgement.verdict, judgement.score) == (verdict, pytest.approx(score))


def test_a_lemon_checker_can_be_told_what_a_case_is_worth(judge_echo):
    checker = following("lemon", 'test "$4" = 10 && echo 10 > "$5"')
    assert judge_echo(ruled_task(ONE, validators=[checker], validator_args=["10"])).verdict == "AC"


def groups(aggregation):
    return GroupScoring(groups={"secret": ScoreGroup(max_score=40, aggregation=aggregation)})


@pytest.mark.parametrize(
    ("convention", "scoring", "verdict", "score"),
    [
        ("testlib", groups("sum"), "WA", 75),
        ("testlib", groups("min"), "WA", 50),
        ("testlib", groups("pass-fail"), "WA", 0),
        ("testlib", PassFail(), "WA", 0),
        ("testlib-points", groups("sum"), "AC", 3.75),
    ],
)
def test_points_count_as_the_groups_say(judge_echo, convention, scoring, verdict, score):
    checker = following(convention, 'echo points $(cat "$2") >&2; exit 7')
    cases = {"secret/1": ("1", ""), "secret/2": ("0.5", "")}
    judgement = judge_echo(ruled_task(cases, validators=[checker], scoring=scoring))
    assert (judgement.verdict, judgement.score) == (verdict, score)


def test_what_a_checker_says_is_only_for_instructors(judge_echo):
    checker = following("testlib", 'cat "$3" | tee teammessage.txt >&2; exit 1')
    (case,) = judge_echo(ruled_task(ONE, validators=[checker])).cases
    assert (case.message.en, case.feedback) == ("The answer is wrong.", None)
    assert case.judge_message == "wanted"


@pytest.mark.parametrize(
    ("source", "ending", "verdict", "score"),
    [
        ("print(input())", "exit 0", "AC", 100),
        ("print('other')", "exit 0", "WA", 0),
        ("print(input())", "exit 1", "WA", 0),
        ("print(input())", "exit 3", "JE", 0),
        ("print(input())", "echo points 0.5 >&2; exit 7", "WA", 50),
        ("print(input(), flush=True); exit(1)", "echo points 0.5 >&2; exit 7", "RE", 0),
        ("print(input(), flush=True); exit(1)", "exit 0", "RE", 0),
        ("exit(1)", "exit 0", "RE", 0),
    ],
)
def test_a_checker_judges_what_an_interactor_leaves(bench, source, ending, verdict, score):
    text = f'cat "$1"; read reply || exit 2; echo "$reply!" > "$2"; {ending}'
    validators = [following("testlib-interactor", text), following("testlib", 'cmp "$2" "$3"')]
    task = ruled_task({"secret/1": ("hi\n", "hi!\n")}, validators=validators, interactive=True)
    judgement = judge_files(bench, "python", {"a.py": source}, task)
    assert (judgement.verdict, judgement.score) == (verdict, score)


@pytest.mark.parametrize(
    ("conventions", "interactive"),
    [(["testlib"], True), (["testlib-interactor"], False), (["testlib-interactor"] * 2, True)],
)
def test_an_interactor_and_an_interactive_problem_go_together(conventions, interactive):
    with pytest.raises(ValidationError, match="interactor"):
        Rules(validators=[following(each, "") for each in conventions], interactive=interactive)


OLD_C = """#include <stdio.h>
main(argc, argv) char **argv; {
    char line[9]; freopen(argv[3], "r", stdin); gets(line); exit(strcmp(line, "given") != 0);
}"""
OLD_CPP = """#include <stdio.h>
int read_into(char *line) { gets(line); }
main(int argc, char **argv) {
    char line[9]; freopen(argv[3], "r", stdin); read_into(line); exit(strcmp(line, "given") != 0);
}"""
NEW_CPP = "template <class T> concept Any = true;\nint main(int argc, char **) { return argc - 4; }"


@pytest.mark.parametrize(
    ("language", "source", "second"),
    [("c", OLD_C, "WA"), ("cpp", OLD_CPP, "WA"), ("cpp", NEW_CPP, "AC")],
    ids=["old C", "old C++", "C++20"],
)
def test_old_and_new_dialects_build(judge_echo, language, source, second):
    checker = following("hustoj", program(language, {"spj": source}))
    task = ruled_task(ONE | {"secret/2": ("other", "")}, validators=[checker])
    assert verdicts(judge_echo(task)) == ["AC", second]


def test_problems_share_the_build_of_one_checker(bench):
    checker = following("testlib", program("c", {"a.c": "int main() {}"}))
    renamed, limits = checker.model_copy(update={"name": "other"}), ProgramLimits(code_kb=1)
    first = build_program(bench.host, checker, STORE.get)
    assert build_program(bench.host, renamed, STORE.get, limits) is first
