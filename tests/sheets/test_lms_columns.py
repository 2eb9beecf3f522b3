"""The ids that a roster keeps from an export of Canvas or Moodle."""

import pytest

from app.sheets.chosen_columns import ChosenColumns
from app.sheets.roster import read_roster
from tests.sheets.rosters import read, workbook

CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Integration ID,Section,Quiz (31),Final Score\n"
    ",,,,,,Manual Posting,\n"
    "    Points Possible,,,,,,10.00,(read only)\n"
    '"One, Student",4711,007,one,i-1,A,8.50,85\n'
)
CANVAS_IDS = {"canvas_id": "4711", "sis_user_id": "007", "sis_login_id": "one"}
MOODLE_IDS = {"moodle_id_number": "007", "moodle_email": "one@example.edu"}


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (CANVAS, CANVAS_IDS | {"integration_id": "i-1"}),
        (
            "LastName;FirstName;ID;SIS User ID;SIS Login ID;Section\nOne;S;4711;007;one;A",
            CANVAS_IDS,
        ),
        (
            workbook(["Student", "ID", "SIS User ID", "SIS Login ID"], ["S", 4711.0, "007", "one"]),
            CANVAS_IDS,
        ),
        ("First name,Last name,ID number,Email address\nS,One,'007,one@example.edu", MOODLE_IDS),
        (
            "First name,Surname,Username,ID number,Email address\nS,One,s,,one@example.edu",
            {"moodle_username": "s", "moodle_email": "one@example.edu"},
        ),
        ("Email address,Last name,ID number,First name\none@example.edu,One,007,S", MOODLE_IDS),
        (
            "Quiz,SIS Login ID,SIS User ID,ID,Student\n10,,,,Points Possible\n8,one,007,4711,One",
            CANVAS_IDS,
        ),
        ("First Name,Last Name,ID Number,Email Address\nS,One,007,one@example.edu", {}),
        # Canvas would take a registrar's ID for somebody else's.
        ("Student,ID,Section\nOne,12,A", {}),
        ("ID,Name,SIS User ID\n1,One,007", {"sis_user_id": "007"}),
        ("Last Name,First Name,Username,Student ID\nOne,S,one,007", {}),
    ],
)
def test_only_an_lms_s_own_export_gives_ids(data, expected):
    [student] = read(data).students.values()

    assert student.lms_ids == expected


@pytest.mark.parametrize("first_row", [None, 4])
def test_chosen_columns_keep_the_ids(first_row):
    chosen = ChosenColumns.parse(["id=SIS Login ID"], first_row)

    roster = read_roster(CANVAS.encode(), "class", chosen=chosen)

    assert roster.students["one"].lms_ids.items() >= CANVAS_IDS.items()


@pytest.mark.parametrize("damaged", ["1.2E+13", "12ab", "#REF!"])
def test_a_damaged_id_is_noted_and_not_kept(damaged):
    roster = read(CANVAS.replace("4711", damaged))

    assert "canvas_id" not in roster.students["007"].lms_ids
    assert any("Canvas ID in row 4" in note.en for note in roster.notes)
