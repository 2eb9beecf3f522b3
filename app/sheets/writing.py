"""Writes tables for spreadsheet programs. Numbers are numbers, and text stays text."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence

from openpyxl import Workbook
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from app.domain.text import printable, shown_width

Value = str | int | float | None
Rows = Sequence[Sequence[Value]]

FORMULA_STARTS = ("=", "+", "-", "@")
# Where ; separates lists, Excel splits a line there, whatever its commas and quotes say.
FORMULA_AFTER_SEMICOLON = re.compile(r'(?<=;)(?=[ "]*[-=+@])')
# Excel would drop the leading zeros, show 2.02601E+11, or read 12e3 as 12000.
ALTERED_NUMBER = re.compile(r"0[0-9]+|[0-9]{12,64}|[0-9]{1,60}[eE][0-9]{1,3}")
MAX_COLUMN_WIDTH = 50


class Verbatim(str):
    """A text of our own that a program expects as it is."""


def write_csv(rows: Rows, *, guard_numbers: bool = False) -> bytes:
    """UTF-8 with a BOM, without which Excel reads the local code page.

    CSV has no way to say "text". With `guard_numbers`, an id such as 007 is written as ="007",
    which spreadsheet programs show as 007, but which other programs take as it stands.
    """
    text = io.StringIO()
    csv.writer(text).writerows([_csv_field(each, guard_numbers) for each in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def write_xlsx(rows: Rows, title: str) -> bytes:
    """The first row is the header."""
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title = title
    sheet.freeze_panes = "B2"
    widths: dict[int, int] = {}
    for row_number, row in enumerate(rows, start=1):
        for column, value in enumerate(row, start=1):
            if value is None or value == "":
                continue
            cell = sheet.cell(row_number, column)
            if isinstance(value, str):
                cell.value = _one_line(value)
                # Or openpyxl would store =1+1 as a formula, and #N/A as an error.
                cell.data_type, cell.number_format = "s", "@"
            else:
                cell.value = value
            if row_number == 1:
                cell.font = Font(bold=True)
            widths[column] = max(widths.get(column, 0), shown_width(str(value)))
    for column, width in widths.items():
        sheet.column_dimensions[get_column_letter(column)].width = min(width + 2, MAX_COLUMN_WIDTH)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def csv_text(text: str) -> str:
    """As a CSV file holds it: on one line, and guarded if it could run as a formula."""
    text = FORMULA_AFTER_SEMICOLON.sub("'", _one_line(text))
    # East Asian versions of Excel take the full-width signs too.
    is_formula = unicodedata.normalize("NFKC", text).lstrip().startswith(FORMULA_STARTS)
    return f"'{text}" if is_formula else text


def _csv_field(value: Value, guard_numbers: bool) -> Value:
    if not isinstance(value, str):
        return int(value) if isinstance(value, float) and value.is_integer() else value
    text = value if isinstance(value, Verbatim) else csv_text(value)
    return f'="{text}"' if guard_numbers and ALTERED_NUMBER.fullmatch(text) else text


def _one_line(text: str) -> str:
    """XML has no place for most controls, nor for the last two code points of this plane."""
    return re.sub("[\ufffe\uffff]", "\ufffd", re.sub("[\t\r\n]+", " ", printable(text)))
