"""Rosters with people who are no students, and with headings that we do not know."""

import pytest

from app.domain.errors import InvalidInputError
from app.sheets.chosen_columns import ChosenColumns
from app.sheets.roster import read_roster
from tests.sheets.rosters import read, students_in, workbook

CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section\nOne,11,,one,A\n"


@pytest.mark.parametrize(
    "row",
    [
        f'"Student, Test",12,,{"ab12" * 10},A',
        f"Test Student,12,,{'ab12' * 10},A",
        f"测试学生,12,,{'ab12' * 10},A",
        '"Student, Test",12,,,A',
        "Lee_PreviewUser,12,,lee_previewuser,A",
    ],
)
def test_a_platform_s_test_account_is_skipped_with_a_note(row):
    roster = read(CANVAS + row)

    assert list(roster.students) == ["one"]
    assert any("row 3, which is no student" in note.en for note in roster.notes)


def test_a_student_who_is_only_named_like_one_is_read():
    assert students_in("id,name\nt1,Test Student\n") == [("t1", "Test Student", "", "")]


@pytest.mark.parametrize(
    "role",
    [
        "Teacher",
        "TA",
        "TaEnrollment",
        "Non-editing teacher",
        "Student Assistant",
        "Observer",
        "助教",
    ],
)
def test_staff_are_skipped_with_a_note(role):
    roster = read(f"Login ID,Role\none,StudentEnrollment\ntwo,{role}\nthree,\n")

    assert list(roster.students) == ["one", "three"]
    assert any('"two"' in note.en and role in note.en for note in roster.notes)


def test_an_unknown_role_is_read_and_named():
    roster = read('id,角色\none,Auditor\ntwo,"Student, Tutor"\n')

    assert list(roster.students) == ["one", "two"]
    assert 'Read those with the role "Auditor" as students.' in map(str, roster.notes)


@pytest.mark.parametrize("address", ["one+cs@example.edu", "o'ne@example.edu"])
def test_without_ids_the_addresses_are_user_names(address):
    assert students_in(f"Surname,E-mail,Given name\nB,{address},A\n") == [
        (address, "A B", "", address)
    ]
    assert students_in(f"email\n{address}\n") == [(address, "", "", address)]


def test_a_title_that_says_email_is_no_header():
    assert students_in("Email:,office@example.edu\nid\none\n") == [("one", "", "", "")]


@pytest.mark.parametrize("last", ["Nachname", "Name"])
def test_german_headings_are_known(last):
    assert students_in(f"{last};Vorname;Matrikel-Nr.\nB;A;0070\n") == [("0070", "A B", "", "")]


def picked(data, *choices, first_row=None):
    data = data.encode() if isinstance(data, str) else data
    roster = read_roster(data, "class", chosen=ChosenColumns.parse(choices, first_row))
    return [(each.username, each.name) for each in roster.students.values()]


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_columns_are_picked_by_heading_or_by_number(separator):
    rows = [["Kurssi 2026"], ["Nimi", "Tunnus"], ["A B", "007"], ["C D", "008"]]
    both = [("007", "A B"), ("008", "C D")]

    for data in ("\n".join(map(separator.join, rows)), workbook(*rows)):
        assert picked(data, "id=tunnus", "name=Nimi") == both
        assert picked(data, "id=2", "name=1", first_row=3) == both


def test_a_file_without_a_header_loses_no_student():
    assert picked("007,A\n008,B\n", "id=1", "name=2") == [("007", "A"), ("008", "B")]


@pytest.mark.parametrize(
    ("choices", "words"),
    [
        (["id=Nro"], 'no column "Nro"'),
        (["id=4"], 'no column "4"'),
        (["id=Koodi"], "several columns"),
        (["name=1"], "no column is chosen"),
        (["shoe=1"], "picks no column"),
        (["id=1", "id=2"], "picks no column"),
    ],
)
def test_a_wrong_choice_is_refused_with_its_cause(choices, words):
    with pytest.raises(InvalidInputError, match=words):
        picked("Nimi,Koodi,Koodi\nA,1,2\n", *choices)
