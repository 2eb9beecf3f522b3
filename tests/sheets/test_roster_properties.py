"""Any file gives students or a clear error, and a sound one gives exactly its students."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.domain.errors import InvalidFileError
from app.domain.people import USERNAME
from app.domain.text import UNSAFE
from tests.sheets.rosters import (
    HEADER,
    STUDENTS,
    lines,
    parts_of,
    read,
    students_in,
    workbook,
    zipped,
)

TEXT = lines(HEADER, *STUDENTS)
WORKBOOK = workbook(HEADER, *STUDENTS, change=lambda sheet: sheet.merge_cells("C2:C3"))
PARTS = parts_of(WORKBOOK)
PIECES = [
    *"\",;\t\r\n\0='<>-9 ",
    "学号",
    "id",
    "sep=",
    "E+99",
    "_xD800_",
    "合计",
    "\ufeff",
    "1e999",
]
INSERTIONS = st.binary(max_size=3) | st.sampled_from(PIECES).map(str.encode)


@st.composite
def damaged(draw, data):
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(data)))
        data = data[:start] + draw(INSERTIONS) + data[start + draw(st.integers(0, 4)) :]
    return data


def assert_no_crash(data):
    try:
        roster = read(data)
    except InvalidFileError as error:
        sentences = [str(error)]
    else:
        assert roster.students or roster.faults
        sentences = [str(each) for each in roster.notes + [f.message for f in roster.faults]]
        for student in roster.students.values():
            assert USERNAME.fullmatch(student.username)
            assert not UNSAFE.search(student.name + student.section + student.email)
    assert all(each.endswith(".") and not UNSAFE.search(each) for each in sentences)


@settings(max_examples=300)
@given(st.one_of(*(damaged(TEXT.encode(each)) for each in ("utf-8", "gbk", "utf-16"))))
def test_damaged_text(data):
    assert_no_crash(data)


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(
    damaged(WORKBOOK)
    | st.sampled_from(sorted(PARTS)).flatmap(
        lambda name: damaged(PARTS[name]).map(lambda part: zipped(PARTS | {name: part}))
    )
)
def test_damaged_workbooks(data):
    assert_no_crash(data)


@given(
    names=st.dictionaries(
        st.text("0123456789", min_size=1, max_size=20),
        st.text('学生甲乙丙abc,;|"<', max_size=6).map("学生{}丁".format),
        min_size=1,
        max_size=5,
    ),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "gbk", "utf-16"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_is_written_is_read_back(names, separator, encoding, quoting):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, quoting=quoting).writerows([HEADER[:2], *names.items()])
    expected = [(username, name, "", "") for username, name in names.items()]
    assert students_in(file.getvalue().encode(encoding)) == expected
