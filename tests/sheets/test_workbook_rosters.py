"""Rosters in xlsx."""

import re
from datetime import date

import pytest

from tests.sheets.rosters import (
    HEADER,
    STUDENTS,
    faults_in,
    parts_of,
    read,
    students_in,
    why_refused,
    workbook,
    zipped,
)

CLEAN = workbook(HEADER, *STUDENTS)
SHEET = "xl/worksheets/sheet1.xml"


def with_id(value, number_format):
    def change(sheet):
        sheet["A2"].number_format = number_format

    return workbook(("id", "name"), (value, "Student 01"), change=change)


def edited(pattern, replacement, part=SHEET):
    parts = parts_of(CLEAN)
    parts[part], count = re.subn(pattern, replacement, parts[part], count=1)
    assert count
    return zipped(parts)


@pytest.mark.parametrize(
    ("value", "number_format", "username"),
    [
        ("007", "@", "007"),
        (7, "000000", "000007"),
        (1234567, "000", "1234567"),
        (7, "0_);[Red]\\(0\\)", "7"),
        (26007, "00\\-0000", "02-6007"),
        (7, '"S"0000', "S0007"),
        (2026001, "#,##0.00", "2026001"),
        (202600000001.0, "General", "202600000001"),
        (202612345678, "0.00E+00", "202612345678"),
    ],
)
def test_an_id_is_read_as_it_was_meant(value, number_format, username):
    assert students_in(with_id(value, number_format))[0][0] == username


@pytest.mark.parametrize(
    ("value", "number_format", "cause"),
    [
        (2.02e11, "0.00E+00", "lost digits"),
        (202612345678901000, "0", "lost digits"),
        (date(2026, 1, 2), "yyyy-mm", "cannot be a user name"),
        ("#REF!", "General", "spreadsheet error"),
        ("=B2", "General", "missing"),
    ],
)
def test_a_damaged_id_is_a_fault_of_its_row(value, number_format, cause):
    [(row, message)] = faults_in(with_id(value, number_format))
    assert row == 2 and cause in message


def test_merged_titles_headers_and_sections():
    def merge(sheet):
        for cells in ("A1:D1", "A3:A4", "B3:B4", "C3:C4", "D3:D4", "C5:C6", "A8:D9"):
            sheet.merge_cells(cells)

    rows = (("名单",), (), HEADER, (), *STUDENTS, ("任课教师签名：",))
    assert students_in(workbook(*rows, change=merge)) == STUDENTS


def test_every_visible_sheet_with_a_header_is_read():
    def add_sheets(sheet):
        for title, rows in {"B": (HEADER, STUDENTS[2]), "old": (HEADER, ("9", "x"))}.items():
            other = sheet.parent.create_sheet(title)
            for row in rows:
                other.append(row)
        other.sheet_state = "hidden"
        sheet.parent.create_sheet("cover", 0).append(("Class list",))

    data = workbook(HEADER, *STUDENTS[:2], change=add_sheets)
    assert students_in(data) == STUDENTS
    roster = read(data)
    assert str(roster.students["2026001"].place) == 'row 2 of sheet "B"'
    assert ["cover" in roster.notes[0].en, "hidden" in roster.notes[1].en] == [True, True]


def test_a_wrong_stated_size_loses_no_row():
    assert students_in(edited(rb'ref="A1:D4"', b'ref="A1"')) == STUDENTS


FAR_CELLS = b"".join(b'<row r="%d"><c r="XFD%d"/></row>' % (n, n) for n in range(5, 500))
ENTITY = b'<!DOCTYPE worksheet [<!ENTITY a "aaaa">]><worksheet'
REFUSED = [
    ("unpacks to more than 16 MiB", lambda: edited(b"</sheetData>", b" " * 2**24)),
    ("too many cells", lambda: edited(b"</row>", b"<c/>" * 40_000 + b"</row>")),
    ("too many cells", lambda: edited(b"</sheetData>", b"<row />" * 400_000 + b"</sheetData>")),
    ("too many cells", lambda: edited(b"</sheetData>", FAR_CELLS + b"</sheetData>")),
    ("too many cells", lambda: edited(b'<row r="4"', b'<row r="99999999999"')),
    ("styles", lambda: edited(b"</cellXfs>", b"<xf/>" * 40_000 + b"</cellXfs>", "xl/styles.xml")),
    ("50 sheets", lambda: edited(rb"<sheet [^>]*>", rb"\g<0>" * 51, "xl/workbook.xml")),
    ("2,000 parts", lambda: zipped(parts_of(CLEAN) | dict.fromkeys(map(str, range(2000)), ""))),
    ("damaged", lambda: edited(b"<worksheet", ENTITY)),
    ("cut short", lambda: CLEAN[:-100]),
    ("OpenDocument", lambda: zipped({"content.xml": ""})),
    ("zip archive", lambda: zipped({"class.csv": "id\n1\n"})),
]


@pytest.mark.parametrize(("cause", "make"), REFUSED)
def test_an_unusable_workbook_is_refused_with_its_cause(cause, make):
    assert cause in why_refused(make())
