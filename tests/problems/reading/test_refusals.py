import gzip

import pytest

from app.domain.errors import TooLargeError
from app.domain.limits import UploadLimits
from tests.problems.reading.support import (
    BONE,
    BONE_TEXT,
    CITY,
    CITY_GRIDS,
    CITY_TEXT,
    FORMATS,
    read,
    refusal,
    zipped,
)
from tests.support.translations import assert_has_code_and_chinese


@pytest.mark.parametrize(
    ("lines", "line", "cause"),
    [
        ("", None, "no map"),
        ("Just a title/0 0", None, "no map"),
        ("2 3/YEE/ET", 3, "2 cells, not 3"),
        ("2 3//YEE///EETE", 6, "4 cells, not 3"),
        ("2 3/YEE/TEY", 3, "second Y"),
        ("2 3/YEE/EEE", 1, "no T"),
        ("3 2/YEE/EET", 1, "says 3 by 2, but the map is 2 by 3"),
        ("3 3/YEE/EET/2 2/YT/EE", 1, "says 3 by 3, but the map is 2 by 3"),
        ("2 3/0 0", 1, "no rows"),
        ("2 3/YQE/EET", 2, '"Q" is not one of the cells'),
        ("2 3/YЕE/EET", 2, "U+0415"),
        ("2 3/Y\u202eEE/EET", 2, "U+202E"),
        ("2 3/YEE/Map 2/EET", 3, "row 2 of 2"),
        ("2 3/Y,,E,E/E,E,T", 2, "column 2 is empty"),
        ("2 3/Y\t\tE\tE/E\tE\tT", 2, "column 2 is empty"),
        ("2 3/YE,E/E,E,T", 2, "more than one cell"),
        ("Y,E,/,E,T", 2, "column 1 is empty"),
        ("2 3/YEE/EET/BBB", 4, "extra row"),
        ("2 3/YEE/EET//BQB/2 2/YT/EE", 5, '"Q"'),
        ("2 3/YEE/EET/# B B", 4, '"#"'),
        ("1 3/YET", 1, "M is 1, but it must be from 2 to 300"),
        ("2 301/YT", 1, "N is 301"),
        ("1/2 2/YT/EE", 1, "counts"),
        ("2/YT/EE//TY/EE", 1, "counts"),
        ("2 2/YT/EE/0", 4, 'end mark is "0 0"'),
        ("2 2/YT/EE/0 O/2 2/YT/EE", 4, "size line"),
        ("2 2/YT/EE/0 0/Map 2/2 2/YT/EE", 6, "map after the end mark"),
        ("2 2/YT/EE/0 0/Sample Output/1", 6, "answer"),
        ("2 2/YT/EE/Map 2/TY/EE", 5, "no size line"),
        ("YT/EE/2 2/YT/EE", 1, "no size line"),
        ("YT/EE/Map 2/2 2/YT/EE", 4, "grid above has none"),
        *(
            (f"{header}/YEE/EET", 1, "size line")
            for header in ("2 e3", "l 3", "2 3a", "2.3", "-2 3", "2x", "2 3 cells", "23", "2 3 4")
        ),
        *(
            (f"{title}/YEE/EET", 1, "but the map is 2 by 3")
            for title in ("Map (3x3)", "M=3 N=3", "rows: 3, cols: 3", "Size 3 3")
        ),
        ("TEST/2 4/YEEE/EEET", 1, "If it is a title"),
        ("BEST/YEEE/EEET", 3, "second T"),
        ("Beer/YEEE/EEET", 1, "unlike the other rows"),
        ("BEER//YEEE/EEET", 1, "set apart"),
        ("YE E/ETE", 1, "gap"),
        ("YEE/EET/EE", 3, "2 cells, not 3"),
        ("YT/EE/TY/EE", 3, "second Y"),
        ("Y,T,top/E,E,bottom//YEEE/EEET", 1, "looks like a row"),
        ("YEE//EEE/EET", 1, "set apart"),
        ("YEE/EEE//EET", 1, "A blank line ends a grid"),
        ("YT/EE//S.X./...D", 4, "row"),
        ("YT/" + "EE/" * 300, 301, "300 rows"),
        ("2 2/YT/E\0E/0 0", 3, "zero byte"),
    ],
)
def test_refused_with_line_and_cause(lines, line, cause):
    error = refusal(lines.replace("/", "\n"))
    assert (error.file, error.line) == ("maps.txt", line)
    assert cause in error.cause.en


@pytest.mark.parametrize(
    "row",
    [
        *("EQEB", "QQEB", "QQQQ", "QQQEQ", "#EEB", "# EEEB", "####", "----", "????", "E3EB"),
        *("EEEB // a remark", "Row 1: EEEB", "1 EEEB", "E E E B <- Top", "['E','E','E','B']"),
        *("E,,E,B", "E Q E B", "ЕЕЕВ", "空空砖空", "EE空B", "EEEB第一行", "eqeb", '"EEEB'),
    ],
)
@pytest.mark.parametrize(("layout", "line"), [("{}\nYEEE\nEEET", 1), ("YEEE\nEEET\n{}", 3)])
def test_a_faulty_outer_row_is_no_title(row, layout, line):
    assert refusal(layout.format(row)).line == line


def test_a_capitalised_row_among_lower_case_rows_is_no_title():
    assert refusal("Eqeb\nyeee\neeet").line == 1


@pytest.mark.parametrize("end", ["\r\n", "\r", "\r\r\n", "\u2028"])
def test_lines_are_counted_as_an_editor_counts_them(end):
    assert refusal(end.join(["Map", "", "2 2", "YT", "E"]).encode("utf-16")).line == 5


def test_a_map_appended_in_another_encoding_is_not_lost():
    first, second = "2 2\nYT\nEE\n", "2 2\nTY\nEE\n"
    assert "another encoding" in refusal(first.encode("utf-16") + second.encode()).cause.en
    assert "another encoding" in refusal(first.encode() + second.encode("utf-16")).cause.en


def test_a_file_for_another_problem_is_told_which():
    error = refusal("Maze\n" + BONE_TEXT)
    assert error.line == 2
    assert "reads as a tempter-of-the-bone map" in error.cause.en
    for text in (CITY_TEXT, CITY_GRIDS):
        assert "reads as a battle-city map" in refusal(text, BONE).cause.en


def test_a_cell_is_named_in_the_readers_language():
    error = refusal("2 2\nYT\nTE")
    [target] = (cell for cell in FORMATS[CITY].cells if cell.symbol == "T")
    assert error.code == "map-cell-twice"
    assert target.name_zh in error.message.zh and target.name not in error.message.zh


def test_braces_in_a_row_are_no_placeholders():
    assert "{text}" in refusal("2 2\nYT\n{text}").message.zh


def test_a_grid_alone_lacks_the_parameters():
    assert "does not give T" in refusal("S.\n.D\n", BONE).cause.en


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"Rar!\x1a\x07\x01\0", "this is a RAR"),
        (b"7z\xbc\xaf\x27\x1c", "7z"),
        (gzip.compress(b"2 2", mtime=0), "gzip"),
        (b"a.txt".ljust(257, b"\0") + b"ustar\0", "tar archive"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", ".xls"),
        (zipped({"xl/workbook.xml": ""}), "as CSV"),
        (zipped({"word/document.xml": ""}), ".docx"),
        (b"%PDF-1.7", "PDF"),
        (b"{\\rtf1", "RTF"),
        (b"<!DOCTYPE html>", "HTML"),
        (b"\x89PNG\r\n", "PNG"),
        (b"\xff\xd8\xff\xe0", "JPEG"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_kinds_of_file_are_named(data, kind):
    assert kind in refusal(data, name="maps.zip").cause.en


@pytest.mark.parametrize(
    ("make", "limits", "limit"),
    [
        (lambda: CITY_TEXT, UploadLimits(max_bytes=20), "20 bytes"),
        (lambda: CITY_TEXT, UploadLimits(max_maps=1), "1 maps"),
        (lambda: "E" * 100_000, UploadLimits(), "20,000 characters"),
        (lambda: "\n" * 2_000_000, UploadLimits(), "1,000,000 lines"),
        (lambda: "9" * 5000 + " 2\n", UploadLimits(), "100 digits"),
        (lambda: "a\n" * 31_000, UploadLimits(), "30,000 lines outside maps"),
        (lambda: ("a" * 10_000 + "\n") * 101, UploadLimits(), "1,000,000 characters"),
    ],
)
def test_limits_are_named(make, limits, limit):
    with pytest.raises(TooLargeError, match=limit) as caught:
        read(make(), limits=limits)
    assert_has_code_and_chinese(caught.value)


def test_messages_are_short_and_printable():
    error = refusal("2 2\nY\x1b" + "Q" * 9000, name="\udc80\n" + "a\x07" * 5000)
    assert str(error).isprintable()
    assert len(str(error)) < 400
