"""Rosters in CSV and its relatives."""

import pytest

from app.sheets.roster import MAX_STUDENTS
from tests.sheets.rosters import HEADER, STUDENTS, faults_in, lines, read, students_in, why_refused
from tests.support.translations import assert_in_chinese

CLEAN = lines(HEADER, *STUDENTS)
FIRST, SECOND, THIRD = STUDENTS
TITLE = ("2026 秋季, 算法; 名单",)
SAME_ROSTER = {
    **{f"separator {each!r}": CLEAN.replace(",", each) for each in ";\t|，；"},
    **{each: CLEAN.encode(each) for each in ("utf-8-sig", "gbk", "utf-16", "utf-16-le", "utf-32")},
    **{f"line end {each!r}": CLEAN.replace("\n", each) for each in ("\r\n", "\r", "\r\r\n")},
    "sep line": "sep=~\n" + CLEAN.replace(",", "~"),
    "two marks": "\ufeff\ufeff" + CLEAN,
    "end of file mark": CLEAN + "\x1a",
    "quoted and padded": lines(*([f' "{cell}" ' for cell in row] for row in (HEADER, *STUDENTS))),
    "titles": lines(TITLE, ("ID", "CS101"), (), ("", "", "", "")) + CLEAN,
    "title like a magic number": "GIF89a\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,\n \n"),
    "printed pages": lines(TITLE, HEADER, FIRST, ("第 1 页",), TITLE, HEADER, SECOND, THIRD),
    "footers": CLEAN + "合计,3\n共3人\nTotal,3\n制表人：教务处\nPage 1 of 1\n2026-09-01\n,,,\n",
    "banners": lines(HEADER, ("1班",), FIRST, SECOND, ("Section B",), THIRD),
    "other columns": lines(("序号", *HEADER, "家长姓名"), *(("1", *s, "x") for s in STUDENTS)),
    "reversed": lines(*(row[::-1] for row in (HEADER, *STUDENTS))),
    "second list": lines(HEADER, FIRST, *(row[::-1] for row in (HEADER, SECOND, THIRD))),
    "side by side": lines(HEADER * 2, FIRST + SECOND, THIRD),
    "guarded ids": CLEAN.replace("007", '="007"').replace("008", "'008"),
    "id as a float": CLEAN.replace("2026001", "2026001.0"),
    "wide and invisible": CLEAN.replace("007", "００７\u200b").replace("008", "\xa0008"),
    "no email": CLEAN.replace("1班,\n", "1班,无\n"),
    "short row": CLEAN.replace("1班,\n", "1班\n"),
    "repeated row": CLEAN + lines(FIRST),
}


@pytest.mark.parametrize("form", SAME_ROSTER)
def test_a_roster_reads_the_same_however_it_is_saved(form):
    assert students_in(SAME_ROSTER[form]) == STUDENTS


@pytest.mark.parametrize(
    "header",
    [
        "student id,name,section,email",
        "Student_ID,Full Name,Class,E-mail Address",
        "Student #,Student,Sec.,Mail",
        "ＩＤ,Ｎａｍｅ,Group,Email (optional)",
        "學號,姓名,班級,電子郵件",
        "学 号*,姓\u3000名,教学班,电子邮箱（选填）",
        '学号 Student ID,"姓名\nName",班级/Class,Email 邮箱',
    ],
)
def test_headings(header):
    assert students_in(lines((header,), *STUDENTS)) == STUDENTS


@pytest.mark.parametrize(
    ("text", "encoding", "name"),
    [
        ("學號,姓名\n1,學生甲\n", "big5", "學生甲"),
        ("id,name\n1,学生甲\n", "gbk", "学生甲"),
        ("id;name\n1;Élève 01\n", "cp1252", "Élève 01"),
        ("id,first name,last name\n1,Student,01\n", "utf-8", "Student 01"),
        ("id,surname,name\n1,01,Student\n", "utf-8", "Student 01"),
        ("学号,名,姓\n1,甲,学生\n", "utf-8", "学生甲"),
        ("学号,姓名\n1,甲\u3000\u3000乙\n", "utf-8", "甲乙"),
        ("学号  姓名\n1  学生甲\n", "utf-8", "学生甲"),
        ('id,name\n1,"01, ""Student"""\n', "utf-8", '01, "Student"'),
        ("ID,Student ID,Name,State\n55,1,Student,ID\n", "utf-8", "Student"),
        ("id\n1\n", "utf-8", ""),
    ],
)
def test_names(text, encoding, name):
    assert students_in(text.encode(encoding)) == [("1", name, "", "")]


@pytest.mark.parametrize(
    "text",
    [
        "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n#007,#s7,01,Student,#\n",
        "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n"
        'Student 01,55,007,s7,\n"Student, Test",56,,9f3a,A\n',
        "Last Name\tFirst Name\tUsername\tStudent ID\n01\tStudent\t007\t\n",
    ],
)
def test_exports_of_learning_platforms(text):
    assert students_in(text) == [("007", "Student 01", "", "")]


@pytest.mark.parametrize(
    "text",
    ["ID,学号,姓名\n1,,学生甲\n", "username,student id,name\ns1,,Student 01\ns2,2,Student 02\n"],
)
def test_row_numbers_and_single_user_names_do_not_stand_in_for_missing_ids(text):
    assert faults_in(text) == [(2, "The student id is missing.")]


def test_a_section_written_as_a_float_moves_nobody():
    assert [each[2] for each in students_in("id,section\n1,2.0\n2,2.10\n")] == ["2", "2.10"]


def test_a_student_whose_id_is_a_heading_is_no_header():
    assert [each[0] for each in students_in("login,name\nsid,Student 01\n")] == ["sid"]


def test_every_faulty_row_is_named_by_its_line():
    text = (
        'Class list\n\nid,name,email\n1,"Student\n01",\n2.02E+11,Student 02,\n,Student 03,\n'
        "1,Student 04,\n5 5,Student 05,nowhere\n6,06, Student,s@example.edu\n7,#N/A,\n2026 008\n"
    )
    expected = [
        (6, "lost digits"),
        (7, "id is missing"),
        (8, "also in row 4"),
        (9, "cannot be a user name"),
        (9, "not an email address"),
        (10, "more cells"),
        (11, "#N/A"),
        (12, "cannot be a user name"),
    ]
    for (row, message), (expected_row, cause) in zip(faults_in(text), expected, strict=True):
        assert row == expected_row and cause in message


def test_what_is_passed_over_is_noted():
    notes = read("id,name,major\n1,Student 01,CS\n1,Student 01,CS\nTotal: 1\n").notes
    for note in notes:
        assert_in_chinese(note)
    assert [note.en for note in notes] == [
        'Ignored these columns: "major".',
        "Skipped row 3, which repeats row 2.",
        'Skipped row 4, which is no student: "Total: 1".',
    ]


REFUSED = {
    "empty": b" \r\n,,\r\n",
    'no column is headed "student id"': lines(*STUDENTS),
    "Add a header row": "student id name\n1 Student 01\n",
    "no students": lines(HEADER),
    "row 2, a quotation mark": 'id,name,remark\n1,Student 01,"late\n2,Student 02,\n',
    "old .xls": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500),
    "web page": "\n<html><table><tr><td>学号</td></tr></table></html>".encode("gbk"),
    "PDF": b"%PDF-1.7",
    "neither text": bytes(range(256)),
    "5,000 students": lines(("id",), *((str(n),) for n in range(MAX_STUDENTS + 1))),
    "20,000 rows": "id\n" + "1\n" * 30_000,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_an_unusable_file_is_refused_with_its_cause(cause):
    assert cause in why_refused(REFUSED[cause])
