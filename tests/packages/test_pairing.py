"""The zip of tests of a problem without a package."""

import io

import pytest

from app.domain.errors import InvalidInputError
from app.domain.text import shown
from app.packages.file_naming import is_checker, is_sample
from app.packages.pairing import read_pairs
from tests.support.packages import zipped


@pytest.fixture
def pairs(spool, notes):
    def read(*names, can_solve=False):
        tests = io.BytesIO(zipped({name: f"{name}\n" for name in names}))
        found = read_pairs(tests, "tests.zip", spool, notes, can_solve=can_solve)
        used = [(each.input_path, each.answer_path) for each in found.pairs]
        assert sorted([*filter(None, sum(used, ())), *found.skipped]) == sorted(names)
        return [
            tuple(file and file.read().decode().strip() for file in (each.input, each.answer))
            for each in found.pairs
        ]

    return read


@pytest.mark.parametrize("can_solve", [False, True])
@pytest.mark.parametrize(
    ("given", "answer"),
    [
        ("{}.in", "{}.out"),
        ("Data{}.IN", "data{}.ans"),
        ("input{}.txt", "output{}.txt"),
        ("tests/in/{}.txt", "tests/out/{}.txt"),
        ("input/{}", "input/{}.a"),
        ("sum.in.{}", "sum.out.{}"),
        ("测试/输入{}.txt", "测试/输出{}.txt"),
        ("I.{}", "O.{}"),
        ("cows/i{}.txt", "cows/o{}.txt"),
        ("{}.i", "{}.o"),
        ("input{}.txt", "expected_output{}.txt"),
        ("case{}-input.txt", "case{}-expected-output.txt"),
        ("inputs/{}.txt", "expected_outputs/{}.txt"),
        ("testInput{}.txt", "testExpectedOutput{}.txt"),
        ("input{}.in", "output{}.out"),
        ("{}.in", "{}.in.out"),
        ("t{}.txt", "t{}.result"),
        ("输入{}.txt", "标准输出{}.txt"),
        ("license{}.in", "license{}.out"),
        ("in/readme{}.txt", "out/readme{}.txt"),
        ("check{}.in", "check{}.out"),
        ("right{}.in", "right{}.out"),
    ],
)
def test_tests_are_paired_by_name_in_natural_order(pairs, given, answer, can_solve):
    wanted = [(given.format(number), answer.format(number)) for number in (1, 2, 10)]
    assert pairs(*sorted(name for pair in wanted for name in pair), can_solve=can_solve) == wanted


@pytest.mark.parametrize(
    ("tests", "others"),
    [
        ([("tests/01", "tests/01.a"), ("tests/02", None)], ["problem.xml", "tags", "check.cpp"]),
        ([("tests/01", None)], ["problem.xml", "statements/example.01", "statements/example.01.a"]),
        ([("01", "01.a"), ("02", None)], ["LICENSE", "spj", "Makefile", "limits.txt", "x/info"]),
        ([("I.1", "O.1"), ("I.2", None)], ["O.3"]),
        ([("license1.in", None)], ["LICENSE.txt", "README", "README.txt"]),
        ([("a.txt", None), ("b.txt", None)], ["statement.txt", "problem.html", "init.cfg"]),
    ],
)
def test_a_reference_program_makes_no_test_of_other_files(pairs, tests, others):
    assert pairs(*filter(None, sum(tests, ())), *others, can_solve=True) == tests


def test_an_answer_without_an_input_is_named(pairs, notes):
    assert pairs("1.in", "1.out", "2.out") == [("1.in", "1.out")]
    assert shown(notes, "en") == ["Skipped, since they are answers without an input: 2.out."]


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["1.in", "1.out", "1.ans"], "are the answer of one test"),
        (["1.in", "1.result", "1.correct"], "are the answer of one test"),
        (["1.in", "input1.txt"], "are the input of one test"),
        (["1.q", "1.r"], "may be an input and its answer"),
    ],
)
def test_names_that_fit_in_two_ways_are_refused(pairs, names, cause):
    with pytest.raises(InvalidInputError, match=cause):
        pairs(*names, can_solve=True)


def test_a_sample_is_named_by_a_whole_word():
    public = ["sample", "Example2", "00_sample_01", "samples/3", "样例1", "a-示例"]
    hidden = ["counterexample1", "counter_example", "resample", "sampled", "non-sample-1"]
    hidden += ["secret/example1", "非样例", "测试样例3", "counterExample"]
    assert [name for name in public + hidden if is_sample(name)] == public


def test_a_checker_is_known_by_its_name():
    checkers = ["spj.cc", "t/spj", "Checker.java", "chk.cpp", "output_validators/main.py"]
    others = ["make.py", "check1.txt", "judge/gen.py", "checker.in", "sol.cpp"]
    assert [name for name in checkers + others if is_checker(name)] == checkers
