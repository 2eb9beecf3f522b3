"""Hydro's exports."""

import pytest

from app.packages.statements import public_names
from tests.support.banks import Converted, hydro, hydro_case, refusal_of
from tests.support.packages import PNG, SUM

NO_TESTS = dict.fromkeys(f"testdata/{n}.{end}" for n in (1, 2) for end in ("in", "out"))


def test_a_problem_without_a_configuration(tmp_path):
    got = Converted(hydro(changes={"std/a.py": SUM, "solution/1.md": "Secret."}), tmp_path)
    assert (got.problem.slug, got.titles, got.problem.format) == ("p1000", {"en": "Sums"}, "Hydro")
    assert (got.package.time_limit_ms, got.package.memory_limit_mb) == (1000, 256)
    assert got.cases("sample") == [("1 2\n", "3\n")]
    assert got.cases() == [("3 4\n", "7\n"), ("20 22\n", "42\n")]
    assert got.statements["en"].strip() == "Add $a$ and $b$."
    assert (len(got.package.accepted), public_names(got.files, got.statements)) == (1, {})
    assert got.package.metadata.values["keywords"] == ["math", "2024"]


@pytest.mark.parametrize(
    ("config", "limits"),
    [
        ({"time": "1.5s", "memory": "1g"}, (1500, 1024)),
        ({"time": "500MS", "memory": "65536kb"}, (500, 64)),
        ({"time": 2000, "memory": 128}, (2000, 128)),
        ({"time": "9s", "subtasks": [{"time": "3s", "cases": [hydro_case(1)]}]}, (3000, 256)),
    ],
)
def test_limits(tmp_path, config, limits):
    got = Converted(hydro(config), tmp_path)
    assert (got.package.time_limit_ms, got.package.memory_limit_mb, got.doubts) == (*limits, "")


def test_limits_that_differ_between_tests_are_a_doubt(tmp_path):
    got = Converted(hydro({"cases": [hydro_case(1), hydro_case(2, time="2s")]}), tmp_path)
    assert got.package.time_limit_ms == 2000
    assert "different limits" in got.doubts


def test_subtasks_keep_their_points_kinds_and_dependencies(tmp_path):
    both = [hydro_case(1), hydro_case(2)]
    subtasks = [
        {"id": 10, "type": "sum", "if": [2], "cases": [hydro_case(1, score=5), hydro_case(2)]},
        {"id": 2, "score": 25, "cases": both},
        {"id": 3, "type": "sum", "cases": both},
    ]
    assert Converted(hydro({"subtasks": subtasks}), tmp_path).groups == {
        "secret": (100, "sum"),
        "secret/1-subtask2": (25, "pass-fail"),
        "secret/2-subtask3": (37, "sum"),
        "secret/3-subtask10": (38, "sum", "secret/1-subtask2"),
        "secret/3-subtask10/1": (5, "pass-fail"),
        "secret/3-subtask10/2": (33, "pass-fail"),
    }


def test_file_names_give_subtasks(tmp_path):
    names = ("a1-1", "a1-2", "a2-1")
    tests = {f"testdata/{name}.{end}": "1\n" for name in names for end in ("in", "ans")}
    groups = Converted(hydro(changes=NO_TESTS | tests), tmp_path).groups
    assert list(groups.values())[1:] == [(50, "pass-fail"), (50, "pass-fail")]


@pytest.mark.parametrize(
    "names",
    [
        ("input1.txt", "output1.txt"),
        ("A1.IN", "A1.OUT"),
        ("sum.in1", "sum.ou1"),
        ("big.in", "big.out"),
        ("input/input0.txt", "output/output0.txt"),
    ],
)
def test_the_usual_names_of_tests(tmp_path, names):
    tests = {f"testdata/{name}": text for name, text in zip(names, ("5 5\r\n", "10"), strict=True)}
    assert Converted(hydro(changes=NO_TESTS | tests), tmp_path).cases() == [("5 5\n", "10\n")]


def test_the_configuration_of_vijos(tmp_path):
    files = {
        "testdata/Config.ini": "2\r\na.txt|b.txt|2|40|65536\r\na.txt|b.txt|2|60|65536\r\n",
        "testdata/Input/a.txt": "1\n",
        "testdata/Output/b.txt": "2\n",
    }
    got = Converted(hydro(changes=NO_TESTS | files), tmp_path)
    assert (got.package.time_limit_ms, got.package.memory_limit_mb) == (2000, 64)
    assert [points for points, *_ in got.groups.values()] == [100, 40, 60]


def test_pictures_attachments_and_translations(tmp_path):
    changes = {
        "problem_zh.md": "求两数之和。![图](file://图.png =200x) @[PDF](file://a.pdf) [x](file://gone.txt)",
        "additional_file/图.png": PNG,
        "additional_file/a.pdf": b"%PDF-1.4",
    }
    got = Converted(hydro(changes=changes), tmp_path)
    assert "![图](picture-1.png) [PDF](a.pdf)" in got.statements["zh"]
    assert set(public_names(got.files, got.statements).values()) == {"picture-1.png", "a.pdf"}
    assert "gone.txt, which is missing" in got.remarks


def test_a_statement_in_html(tmp_path):
    blocks = "".join(
        f'<pre><code class="language-{kind}1">{text}</code></pre>'
        for kind, text in (("input", "1 &lt; 2"), ("output", "3"))
    )
    got = Converted(hydro(changes={"problem_en.md": f"<h2>Task</h2><p>Add.</p>{blocks}"}), tmp_path)
    assert got.cases("sample") == [("1 < 2\n", "3\n")]
    assert got.statements["en"].strip() == "### Task\n\nAdd."


@pytest.mark.parametrize("sample", [("1 2 ...", "3"), ("3 4", "seven"), ("1 2", "")])
def test_a_sample_that_a_right_program_would_fail_is_only_shown(tmp_path, sample):
    text = "```input1\n{}\n```\n```output1\n{}\n```".format(*sample)
    got = Converted(hydro(changes={"problem_en.md": text}), tmp_path)
    assert got.cases("sample") == []
    assert f"**Sample input 1**\n\n```\n{sample[0]}\n```" in got.statements["en"]


def test_a_built_in_checker_and_a_list_of_languages(tmp_path):
    config = {
        "checker_type": "testlib",
        "checker": "rcmp6",
        "langs": ["cc.cc14o2", "py.py3", "bash"],
    }
    rules = Converted(hydro(config), tmp_path).package.rules
    assert (rules.validators, rules.validator_args[0]) == ((), "float_tolerance")
    assert {"cpp", "python"} <= set(rules.languages) and "c" not in rules.languages


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"type": "objective"}, "written answers"),
        ({"type": "submit_answer"}, "answer files"),
        ({"type": "communication"}, "talk to each other"),
        ({"type": "remote_judge"}, "another site"),
        ({"type": "interactive"}, "names none"),
        ({"multi_pass": 2}, "several times"),
        ({"filename": "sum"}, '"sum.in"'),
        ({"user_extra_files": ["compile.sh"]}, "compile.sh"),
        ({"checker_type": "magic"}, '"magic"'),
        ({"checker_type": "testlib", "checker": "chk.cpp"}, "testdata/chk.cpp"),
        ({"langs": ["scratch"]}, "scratch"),
        ({"cases": [hydro_case(3)]}, "testdata/3.in"),
        ({"subtasks": [{"type": "max", "cases": [hydro_case(1), hydro_case(2)]}]}, "type: max"),
        ({"time": "soon"}, '"time" is wrong'),
    ],
)
def test_what_cannot_be_judged_is_refused_with_its_cause(tmp_path, config, cause):
    assert cause in refusal_of(hydro(config), tmp_path)


def test_subtasks_may_count_from_zero_need_later_ones_and_have_blank_keys(tmp_path):
    subtasks = [
        {"id": 0, "score": 10, "if": None, "time": None, "cases": [hydro_case(1, score=None)]},
        {"id": 1, "score": 60, "if": [2], "cases": [hydro_case(2)]},
        {"id": 2, "score": 30, "if": [0], "cases": [hydro_case(1)]},
    ]
    assert Converted(hydro({"memory": "", "subtasks": subtasks}), tmp_path).groups == {
        "secret": (100, "sum"),
        "secret/1-subtask0": (10, "pass-fail"),
        "secret/2-subtask2": (30, "pass-fail", "secret/1-subtask0"),
        "secret/3-subtask1": (60, "pass-fail", "secret/2-subtask2"),
    }


def test_a_sample_is_only_shown_where_spacing_counts(tmp_path):
    got = Converted(hydro({"checker_type": "strict"}), tmp_path)
    assert got.cases("sample") == []
    assert "1 2" in got.statements["en"]


def test_a_program_among_the_additional_files_is_an_attachment(tmp_path):
    got = Converted(hydro(changes={"additional_file/viewer.jar": b"PK"}), tmp_path)
    assert list(public_names(got.files, got.statements).values()) == ["viewer.jar"]


def test_samples_and_missing_files_are_bounded(tmp_path):
    blocks = (f"```input1\n{n}\n```\n```output1\n1\n```\n[a](file://{n})\n" for n in range(60))
    got = Converted(hydro(changes={"problem_en.md": "".join(blocks)}), tmp_path)
    assert (len(got.cases("sample")), got.remarks.count("missing")) == (50, 1)
    assert "59" in got.statements["en"]


@pytest.mark.parametrize(("answer", "counts"), [("7\n\n7\n", False), (" 7\n17\n", True)])
def test_columns_make_spacing_count_and_empty_lines_do_not(tmp_path, answer, counts):
    got = Converted(hydro(changes={"testdata/1.out": answer}), tmp_path)
    assert ("spacing counts" in got.remarks) == counts


@pytest.mark.parametrize(
    "text", ["title: \tSums\n", "title:\tSums\t\npid: 1\t# old\n", "{title: Sums,\tpid: 1}\t\n"]
)
def test_a_tab_may_separate_in_yaml(tmp_path, text):
    got = Converted(hydro(changes={"problem.yaml": text}), tmp_path)
    assert got.titles == {"en": "Sums"}


def test_a_tab_may_not_indent_in_yaml(tmp_path):
    sent = hydro(changes={"problem.yaml": "title: Sums\ntag:\n\t- math\n"})
    assert "line 3: this is not valid YAML" in refusal_of(sent, tmp_path)
