"""FPS XML, as HUSTOJ and other tools write it."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.banks import fps_items
from app.domain.errors import InvalidInputError
from app.judge.rules import Convention
from tests.support.banks import (
    Converted,
    fps,
    fps_picture,
    fps_test,
    item,
    problems_of,
    refusal_of,
    tag,
)
from tests.support.checkers import HUSTOJ_CHECKER, TESTLIB_CHECKER
from tests.support.packages import PNG, SUM

USUAL = [("3 4\n", "7\n"), ("20 22\n", "42\n")]
SOLUTION = tag("solution", SUM, language="Python")


def test_an_item_keeps_its_limits_sample_tests_picture_and_solution(tmp_path):
    statement = '<p>两数之和 $a_1+b_1$ <img src="/upload/a b.png"></p><script>alert(1)</script>'
    bank = item(
        "求和 &amp; 进位",
        fps_picture("http://oj.example/upload/a%20b.png")
        + SOLUTION
        + tag("source", "模拟 http://x 入门"),
        description=tag("description", statement) + tag("input", "两个整数"),
        time_limit=tag("time_limit", "1500", unit="ms"),
        memory_limit=tag("memory_limit", "65536", unit="KB"),
    )
    got = Converted(fps(bank), tmp_path)
    assert got.titles == {"zh": "求和 & 进位"}
    assert (got.package.time_limit_ms, got.package.memory_limit_mb) == (1500, 64)
    assert (got.cases("sample"), got.cases()) == ([("1 2\n", "3\n")], USUAL)
    text = got.statements["zh"]
    assert "$a_1+b_1$" in text and "(picture-1.png)" in text and "## 输入\n\n两个整数" in text
    assert "alert" not in text
    assert got.files["statement/picture-1.png"].read() == PNG
    assert [each.program.language for each in got.package.accepted] == ["python"]
    assert got.package.metadata.values["keywords"] == ["模拟", "入门"]
    assert got.package.supplement.equal_shares


def inputs(*numbers, **attributes):
    return "".join(tag("test_input", f"{n}\n", **attributes) for n in numbers)


def outputs(*numbers, **attributes):
    return "".join(tag("test_output", f"{n}\n", **attributes) for n in numbers)


@pytest.mark.parametrize(
    "tests",
    [
        inputs(1, 2) + outputs(1, 2),
        inputs(1, name="a") + inputs(2, name="b") + outputs(2, name="b") + outputs(1, name="a"),
        inputs(1, name="a") + inputs(2) + outputs(2) + outputs(1, name="a"),
        inputs(1, name="a") + outputs(1, name="a") + inputs(2, name="a") + outputs(2, name="a"),
        inputs(1, filename="a.in")
        + inputs(2, name="b")
        + outputs(2, name="b")
        + outputs(1, filename="a.out"),
        inputs(1, name="a/b")
        + outputs(1, name="a/b")
        + inputs(2, name="sample")
        + outputs(2, name="sample"),
        inputs(1, name="../../a") + outputs(1) + inputs(2, name="测试") + outputs(2),
    ],
)
def test_inputs_and_outputs_are_paired_by_name_or_position(tmp_path, tests):
    got = Converted(fps(item(tests=tests)), tmp_path)
    assert got.cases() == [("1\n", "1\n"), ("2\n", "2\n")]
    assert got.cases("sample") == [("1 2\n", "3\n")]
    assert not any(".." in path for path in got.files)


@pytest.mark.parametrize(
    "tests",
    [
        inputs(1) + outputs(1) + inputs(2) + inputs(3) + outputs(3),
        "".join(inputs(n, name=n) for n in (1, 2, 3)) + outputs(3, name=3) + outputs(1, name=1),
    ],
)
def test_a_missing_output_shifts_no_other(tmp_path, tests):
    alone = Converted(fps(item(tests=tests)), tmp_path)
    assert alone.cases() == [("1\n", "1\n"), ("3\n", "3\n")]
    assert "have no output" in alone.doubts
    solved = Converted(fps(item(more=SOLUTION, tests=tests)), tmp_path)
    assert (solved.cases()[1], solved.doubts) == (("2\n", None), "")


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"tests": inputs(1, 2, 3) + outputs(1, 3)}, "cannot be paired"),
        ({"tests": inputs(1, 2) + outputs(1)}, "cannot be paired"),
        ({"tests": "", "sample": ""}, "no tests"),
        ({"tests": "", "sample": "", "more": tag("remote_oj", "hdu")}, 'another site, "hdu"'),
        ({"more": tag("spj", "text judge", language="Text")}, "written answers"),
        ({"more": tag("spj", "x", language="Cobol")}, "Cobol"),
        ({"more": tag("spj", TESTLIB_CHECKER, language="C++")}, "testlib.h"),
        ({"more": tag("solution", "select 1", language="SQL(sqlite3)")}, "exercise in SQL"),
        ({"time_limit": tag("time_limit", "soon")}, '"soon s"'),
        ({"time_limit": tag("time_limit", "1", unit="h")}, '"1 h"'),
        ({"time_limit": tag("time_limit", "1000")}, "at most 60 s"),
        ({"title": " "}, "no title"),
    ],
)
def test_what_cannot_be_judged_is_refused_with_its_cause(tmp_path, parts, cause):
    assert cause in refusal_of(fps(item(**parts)), tmp_path)


def test_a_problem_with_only_a_sample_is_flagged(tmp_path):
    got = Converted(fps(item(tests="")), tmp_path)
    assert (got.cases(), got.doubts) == ([("1 2\n", "3\n")], "")
    assert "printing their answers gets AC" in got.remarks
    assert "gets AC" in Converted(fps(item(tests=fps_test(1, 2))), tmp_path).remarks
    assert (
        "another site"
        in Converted(fps(item(more=tag("remote_oj", "x"), tests="")), tmp_path).doubts
    )


def test_a_sample_without_an_output_is_only_shown(tmp_path):
    got = Converted(fps(item(sample=tag("sample_input", "9 9") + tag("sample_output"))), tmp_path)
    assert got.cases("sample") == []
    assert "9 9" in got.statements["en"]


def test_names_give_points_and_subtasks(tmp_path):
    names = ("easy[20]", "hard.1[30]", "hard.2[50]")
    tests = "".join(fps_test(1, n, name=name) for n, name in enumerate(names))
    assert list(Converted(fps(item(tests=tests)), tmp_path).groups.values()) == [
        (100, "sum"),
        (20, "pass-fail"),
        (80, "pass-fail"),
    ]


def test_a_special_judge_needs_no_answers(tmp_path):
    got = Converted(
        fps(item(more=tag("spj", HUSTOJ_CHECKER, language="Python"), tests=inputs(1))), tmp_path
    )
    assert [each.convention for each in got.package.rules.validators] == [Convention.HUSTOJ]
    assert got.cases() == [("1\n", "")]


@pytest.mark.parametrize("first_line", ["", "# coding=utf-8\n"])
def test_an_exported_solution_loses_its_driver(tmp_path, first_line):
    parts = {
        "prepend": "import sys\r\n",
        "template": "def add(a, b): ...",
        "append": "print(add(1, 2))\n",
    }
    code = "".join(tag(name, text, language="Python") for name, text in parts.items())
    whole = tag(
        "solution",
        first_line + "import sys\r\n\ndef add(a, b): return a + b\nprint(add(1, 2))\n",
        language="Python",
    )
    got = Converted(fps(item(more=code + whole)), tmp_path)
    assert got.files["submissions/accepted/solution.py"].read() == b"def add(a, b): return a + b\n"
    assert got.files["exercise/python3/after.py"].read() == b"print(add(1, 2))\n"


@pytest.mark.parametrize(
    "damaged",
    [
        item("Bad", tests=fps_test(1, 1).replace("1 1", "1\x01")),
        item("Bad", "<hint>a < b</hint>"),
        item("Bad", "<hint>&nbsp;</hint>"),
        item("Bad").replace("</item>", ""),
    ],
)
def test_a_damaged_item_is_named_with_its_line_and_spares_the_rest(tmp_path, damaged):
    first, bad, last = problems_of(fps(item("First"), damaged, item("Last")), tmp_path)
    assert (first.slug, first.error, last.slug, last.error) == ("first", None, "last", None)
    assert (bad.title, bad.error_code) == ("Bad", "xml-invalid")
    assert int(str(bad.error).split("line ")[1].split(":")[0]) >= int(bad.origin.split(":")[1]) > 10


def test_a_file_that_is_cut_short_keeps_its_whole_items(tmp_path):
    first, cut = problems_of(fps(item("First"), item("Cut"))[:-40], tmp_path)
    assert (first.error, cut.title) == (None, "Cut")
    assert "ends in the middle" in str(cut.error)


@pytest.mark.parametrize(
    "entity", ['a "AAAA"', 'a SYSTEM "file:///etc/passwd"', '% a SYSTEM "a.dtd"']
)
def test_entities_are_refused(tmp_path, entity):
    with pytest.raises(InvalidInputError, match="never expanded"):
        problems_of(
            fps(item(more="<hint>&a;</hint>"), doctype=f"<!DOCTYPE fps [<!ENTITY {entity}>]>"),
            tmp_path,
        )


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("gbk"),
        lambda text: text.replace("UTF-8", "GB2312").encode("gbk"),
        lambda text: text.replace("UTF-8", "GB2312").encode(),
        lambda text: "\n  " + text.replace("\n", "\r\n"),
        lambda text: {"export/problem.xml": text, "__MACOSX/._problem.xml": "x"},
    ],
)
def test_a_file_as_people_save_it_gives_the_same_package(tmp_path, saved):
    text = fps(item("两数之和", description=tag("description", "输入两个整数，输出它们的和。")))

    def hashes(bank):
        return {path: file.sha256 for path, file in Converted(bank, tmp_path).files.items()}

    assert hashes(saved(text)) == hashes(text)


def test_tags_in_text_and_long_tests_stay_as_they_are(tmp_path):
    text = "</item><item>]]><!--" + "7" * 3_000_000 + "\n"
    got = Converted(
        fps(item(tests=tag("test_input", text) + outputs(1)), "<!-- <item> -->"), tmp_path
    )
    assert got.cases() == [(text, "1\n")]


class Trickle(io.BytesIO):
    def __init__(self, data, step):
        super().__init__(data)
        self.step = step

    def read(self, _):
        return super().read(self.step)


@given(
    st.lists(
        st.sampled_from(
            [*fps_items.OPAQUE, *fps_items.OPAQUE.values(), b"<item>", b"</item>", b"\n", b"]"]
        )
    ),
    st.integers(1, 12),
)
def test_marks_do_not_depend_on_where_a_piece_ends(parts, step):
    data = b"".join(parts)
    assert list(fps_items._marks(Trickle(data, step))) == list(fps_items._marks(io.BytesIO(data)))


def test_slugs_come_from_titles_ids_or_places(tmp_path):
    items = (
        item("Café A+B"),
        item("求和 2", tag("url", "http://oj/problem.php?id=1007")),
        item("求和"),
    )
    slugs = [each.slug for each in problems_of(fps(*items), tmp_path, "Week 1.xml")]
    assert slugs == ["cafe-a-b", "p1007", "week-1-3"]


@pytest.mark.parametrize("stray", ["你好，世界".encode("gbk"), b"\xff\xfe\x81", "好".encode()[:-1]])
def test_a_test_in_another_encoding_garbles_no_other_problem(tmp_path, stray):
    text = fps(item("两数之和"), item("问候", tests=inputs(1) + outputs("@")), item("进位"))
    first, bad, last = problems_of(text.encode().replace(b"@", stray), tmp_path)
    assert (first.title, first.error, last.title, last.error) == ("两数之和", None, "进位", None)
    line = text[: text.index("@")].count("\n") + 1
    assert f"line {line}: this is not UTF-8" in str(bad.error)


@pytest.mark.parametrize(
    ("given", "printed", "is_judged"),
    [
        ("3  4", "7", True),
        ("...\n.#.", "5", True),
        ("3 4", "8", False),
        ("", "3", False),
        ("1 2 …", "3", False),
        ("1 2", "（略）", False),
        ("样例1：1 2\n样例2：2 2", "3\n4", False),
        ("1\u00a02", "3", False),
    ],
)
def test_a_sample_that_a_right_program_would_fail_is_only_shown(
    tmp_path, given, printed, is_judged
):
    sample = tag("sample_input", given) + tag("sample_output", printed)
    got = Converted(fps(item(sample=sample)), tmp_path)
    assert (bool(got.cases("sample")), got.cases()) == (is_judged, USUAL)
    assert (printed in got.statements["en"]) != is_judged


def test_a_blank_pair_is_no_test(tmp_path):
    got = Converted(fps(item(tests="<test_input/><test_output/>")), tmp_path)
    assert got.cases() == [("1 2\n", "3\n")]
    assert "gets AC" in got.remarks


def test_samples_are_bounded(tmp_path):
    sample = tag("sample_input", "1 2") + tag("sample_output", "3")
    assert "at most 50 samples" in refusal_of(fps(item(sample=sample * 51)), tmp_path)
