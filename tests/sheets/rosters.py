"""Makes roster files, and reads them."""

import io
import zipfile

import pytest
from openpyxl import Workbook

from app.domain.errors import InvalidFileError
from app.sheets.roster import read_roster
from tests.support.translations import assert_has_code_and_chinese, assert_in_chinese

HEADER = ("学号", "姓名", "班级", "邮箱")
STUDENTS = [
    ("007", "学生甲", "1班", "student7@example.edu"),
    ("008", "学生乙", "1班", ""),
    ("2026001", "Student 01", "2班", "student1@example.edu"),
]


def lines(*rows, separator=","):
    return "".join(separator.join(row) + "\n" for row in rows)


def workbook(*rows, change=lambda sheet: None):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return file.getvalue()


def read(data):
    return read_roster(data.encode() if isinstance(data, str) else data, "class")


def students_in(data):
    roster = read(data)
    assert roster.faults == []
    return [(s.username, s.name, s.section, s.email) for s in roster.students.values()]


def faults_in(data):
    faults = read(data).faults
    for fault in faults:
        assert_has_code_and_chinese(fault)
        assert_in_chinese(fault.place.wording)
    return [(fault.place.row, fault.message.en) for fault in faults]


def why_refused(data):
    with pytest.raises(InvalidFileError) as refused:
        read(data)
    assert_has_code_and_chinese(refused.value)
    return str(refused.value)
