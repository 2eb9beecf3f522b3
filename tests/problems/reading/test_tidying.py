import pytest

from app.domain.grid import CellKind, GridMap, HeaderNumber, MapFormat
from app.files.encoding import DEFAULT
from app.problems.reading.upload import MapFile, Upload, read_upload
from tests.problems.reading.support import (
    BONE,
    BONE_MAPS,
    BONE_TEXT,
    CITY_GRIDS,
    CITY_MAPS,
    CITY_TEXT,
    maps_of,
    read,
    refusal,
)
from tests.support.translations import assert_in_chinese

CSV = "3,4,,\nE,Y,R,B\nB,S,E,E\nE,E,T,E\n2,2,,\nT,B,,\nE,Y,,\n"


def each_line(template, text=CITY_TEXT):
    return "".join(template.format(line) + "\n" for line in text.splitlines())


def test_canonical_text_needs_no_notes():
    assert read(CITY_TEXT) == Upload((MapFile("maps", CITY_MAPS),), ())


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (CITY_TEXT.encode("utf-8-sig"), "UTF-8 with BOM"),
        (CITY_TEXT.encode("utf-16"), "UTF-16"),
        (CITY_TEXT.encode("utf-16-be"), "UTF-16"),
        (CITY_TEXT.encode("utf-32"), "UTF-32"),
        (f"迷宫\n{CITY_TEXT}".encode("gbk"), '"迷宫" (line 1)'),
        (each_line("\xa0\xa0{}").encode("cp1252"), "Windows-1252"),
        *(
            (CITY_TEXT.replace("\n", end), "line ends")
            for end in ("\r\n", "\r", "\r\r\n", "\x85", "\u2028", "\u2029", "\v")
        ),
        (CITY_TEXT + "\x1a", "invisible"),
        (CITY_TEXT + "\0\0", "invisible"),
        (CITY_TEXT.replace("2 2", "\ufeff2 2"), "invisible"),
        (CITY_TEXT.replace("Y", "Y\u200b"), "invisible"),
        (each_line("\t {} \t"), "spacing"),
        (CITY_TEXT.replace(" ", "   "), "spacing"),
        (each_line("{}\n"), "blank lines"),
        (CITY_TEXT.replace("EYRB", "EY RB"), "separators"),
        *((CSV.replace(",", each), "separators") for each in [",", ";", "\t", " ", " | ", "，"]),
        (each_line(",,{}", CSV), "separators"),
        (each_line("{}\n,,,", CSV), "blank lines"),
        (each_line('"{}"', CSV.replace(",", '","')), "separators"),
        (each_line('"{}",,'), "separators"),
        ("sep=;\n" + CSV.replace(",", ";"), "separators"),
        (each_line("|{}|", CSV.replace(",", "|")).replace("\n", "\n|---|:---:|\n", 1), "separ"),
        *(
            (CITY_TEXT.replace("3 4", size), "size lines")
            for size in ("3x4", "3 × 4", "3*4", "3.0 4.00", "3,0;4,0", "03 04", "3行4列", "3 by 4")
        ),
        (CITY_TEXT.lower(), "case"),
        (CITY_TEXT.title(), "case"),
        (CITY_TEXT.replace("3 4", "３　４").replace("Y", "ｙ"), "full-width"),
        (CITY_TEXT.removesuffix("0 0\n"), "missing end mark"),
        (CITY_TEXT + "0 0\n", "repeated end mark"),
        (CITY_GRIDS, "no size lines"),
        (CITY_GRIDS + "0 0\n", "no size lines"),
        (each_line("{}\n", CITY_GRIDS), "no size lines"),
        (f"```text\n{CITY_TEXT}```\n", '"```text" (line 1), "```" (line 10)'),
    ],
)
def test_tidied_and_noted(content, note):
    upload = read(content)
    assert upload.files[0].maps == CITY_MAPS
    assert sum(note in each.en for each in upload.notes) == 1
    assert all(each.en.startswith("maps.txt: ") for each in upload.notes)
    for each in upload.notes:
        assert_in_chinese(each)


@pytest.mark.parametrize(
    ("dots", "codec"),
    [("…", "utf-8"), ("…", "cp1252"), ("…", "gbk"), ("。。。", "gbk"), ("．．．", "utf-16")],
)
def test_dots(dots, codec):
    assert maps_of(BONE_TEXT.replace("...", dots).encode(codec), BONE) == BONE_MAPS


TITLES = [
    *("Map 2", "map2", "Test 1", "TEST 1", "Test case #3", "Case 1:", "Sample Input", "Easy"),
    *("Battle City", "Week 3, group 2", "2031-09-01", "2031-09-01 homework", "(1)", "#2"),
    *("# TEST MAPS", "// the hard one", "=======", "--- Map 2 ---", "**Input**", "rows,columns"),
    *("地图一", "图1", "第2组", "样例输入：", "测试地图", "Карта 1", "input"),
]


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize(
    "layout",
    [
        "{0}\n3 4\nEYRB\nBSEE\nEETE\n{0}\n2 2\nTB\nEY\n0 0\n",
        "{0}\nEYRB\nBSEE\nEETE\n{0}\nTB\nEY\n",
    ],
)
def test_titles_are_dropped_and_quoted(title, layout):
    upload = read(layout.format(title))
    assert upload.files[0].maps == CITY_MAPS
    assert upload.notes[-1].en.count(f'"{title}"') == 2


def test_a_marked_title_may_be_made_of_map_letters():
    assert maps_of("# BEST\n" + CITY_TEXT) == CITY_MAPS


def test_a_title_may_state_the_size_of_its_grid():
    assert maps_of("Map 1 (3x4)\n" + CITY_GRIDS) == CITY_MAPS


@pytest.mark.parametrize(
    ("symbols", "text", "rows"),
    [
        ("01", "2 2\n0 0\n0 1\n0 0\n", ("00", "01")),
        ("01", "010\n000\n", ("010", "000")),
        ("#.", "# A maze\n2 3\n# # #\n#..\n", ("###", "#..")),
        ("aA", "2 2\naA\nAa\n", ("aA", "Aa")),
        ("|-^]", "2 2\n|-\n^]\n", ("|-", "^]")),
    ],
)
def test_other_alphabets(symbols, text, rows):
    side = HeaderNumber("N", 1, 9)
    formats = {
        "maze": MapFormat(side, side, tuple(CellKind(each, "cell", "格") for each in symbols))
    }
    assert read_upload(text.encode(), "a.txt", "maze", formats).files[0].maps == (GridMap(rows),)


def test_a_refusal_names_the_encoding_that_may_be_its_cause():
    """Full-width spaces alone tell chardet nothing."""
    data = each_line("\u3000{}").encode("gbk")
    assert "It was read as Windows-1252." in str(refusal(data))
    assert read(data, decoding=DEFAULT.naming("gbk")).files[0].maps == CITY_MAPS
