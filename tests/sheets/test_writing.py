"""Text stays text in the files that are written."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from app.sheets.writing import write_csv, write_xlsx

FORMULAS = ["=1+1", "+1", "-1+2", "@SUM(A1)", " =1", "\t=1", "\r\n=1", "＝1+1", '=A1&",x"']


def read_csv(data, **dialect):
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), **dialect))


def read_xlsx(data):
    return next(load_workbook(io.BytesIO(data)).active.iter_rows())


@pytest.mark.parametrize("guard", [False, True])
def test_no_csv_field_is_a_formula(guard):
    [row] = read_csv(write_csv([FORMULAS], guard_numbers=guard))
    assert [field[0] for field in row] == ["'"] * len(FORMULAS)


def test_nor_where_semicolons_separate_fields():
    [row] = read_csv(write_csv([["a;=1+1;", 'b;"@x']]), delimiter=";")
    assert [field for field in row if field.lstrip('"').startswith(("=", "@"))] == []


def test_ordinary_values_are_written_as_they_are():
    row = ["007", "学生甲", 'a, "b"', 90.0, 33.33, -1, None]
    assert read_csv(write_csv([row])) == [["007", "学生甲", 'a, "b"', "90", "33.33", "-1", ""]]


def test_ids_that_a_spreadsheet_would_alter_can_be_guarded():
    row = ["007", "202601020304", "12e3", "2026", '0"&A1&"', 7]
    assert read_csv(write_csv([row], guard_numbers=True)) == [
        ['="007"', '="202601020304"', '="12e3"', "2026", '0"&A1&"', "7"]
    ]


def test_xlsx_cells_have_their_types():
    cells = read_xlsx(write_xlsx([["007", "=1+1", "#N/A", "a\0\x1b\uffff", 90.5]], "Sheet"))
    assert [(cell.value, cell.data_type) for cell in cells] == [
        ("007", "s"),
        ("=1+1", "s"),
        ("#N/A", "s"),
        ("a\ufffd\ufffd\ufffd", "s"),
        (90.5, "n"),
    ]


@settings(max_examples=30)
@given(st.lists(st.text(st.characters(exclude_categories=()), min_size=1), min_size=1))
def test_any_text_gives_files_that_open(texts):
    assert [len(row) for row in read_csv(write_csv([texts]))] == [len(texts)]
    assert {cell.data_type for cell in read_xlsx(write_xlsx([texts], "Sheet"))} == {"s"}
