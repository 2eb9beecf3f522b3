import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.domain.errors import InvalidFileError, TooLargeError
from app.domain.grid import GridMap
from app.files.encoding import Decoding
from tests.problems.reading.support import (
    BONE,
    CITY,
    CITY_MAPS,
    CITY_TEXT,
    FORMATS,
    maps_of,
    read,
    zipped,
)

SLUGS = st.sampled_from([CITY, BONE])
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


@st.composite
def grids(draw, map_format):
    height, width = draw(st.integers(2, 4)), draw(st.integers(2, 5))
    common = [cell.symbol for cell in map_format.cells if not cell.unique]
    cells = [cell.symbol for cell in map_format.cells if cell.unique]
    free = height * width - len(cells)
    cells += draw(st.lists(st.sampled_from(common), min_size=free, max_size=free))
    flat = "".join(draw(st.permutations(cells)))
    return GridMap(
        tuple(flat[start : start + width] for start in range(0, len(flat), width)),
        tuple(draw(st.integers(each.minimum, each.maximum)) for each in map_format.parameters),
    )


@st.composite
def renderings(draw):
    """A problem, its maps, and typed lines, each with its role: row, size or other."""
    slug = draw(SLUGS)
    map_format = FORMATS[slug]
    maps = tuple(draw(st.lists(grids(map_format), min_size=1, max_size=2)))
    sized = bool(map_format.parameters) or draw(st.booleans())
    separator = draw(st.sampled_from(["", "", " ", ",", ";", "\t", " | ", ", "]))
    cell = draw(st.sampled_from(["{}", "{}", '"{}"'])) if separator else "{}"
    margin = draw(st.sampled_from(["{}", "  {} ", "\u3000{}", f"{separator}{{}}{separator * 2}"]))
    case = draw(st.sampled_from([str.upper, str.lower]))
    width = draw(st.sampled_from([{}, {}, FULL_WIDTH]))

    def typed(values, between):
        return margin.format(case(between.join(map(cell.format, values)))).translate(width)

    lines = []
    for grid in maps:
        lines.append(("other", draw(st.sampled_from(["", "Map 2", "第一组", "# a remark"]))))
        if sized:
            size = (grid.height, grid.width, *grid.parameters)
            lines.append(("size", typed(size, separator or " ")))
        lines += [("row", typed(row, separator)) for row in grid.rows]
    if draw(st.booleans()):
        lines.append(("other", typed([0] * len(map_format.header), separator or " ")))
    return slug, maps, lines


@given(
    renderings(),
    st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32", "gb18030"]),
)
def test_any_rendering_reads_back_the_same(rendering, line_end, codec):
    slug, maps, lines = rendering
    data = line_end.join(text for _, text in lines).encode(codec)
    [file] = read(data, slug, decoding=Decoding(["gb18030"])).files
    assert file.maps == maps


TYPOS = st.sampled_from(["", *'#/%-=.,;|\t \n"01EeYTXxQq空…\u200b']) | st.characters(codec="utf-8")


@given(renderings(), TYPOS, st.data())
def test_one_typo_never_loses_a_row_or_a_map(rendering, typo, data):
    slug, maps, lines = rendering
    texts = [text for _, text in lines]
    index = data.draw(st.sampled_from([i for i, (role, _) in enumerate(lines) if role != "other"]))
    for place in range(len(texts[index]) + 1):
        for replaced in (0, 1):
            damaged = texts[index][:place] + typo + texts[index][place + replaced :]
            with contextlib.suppress(InvalidFileError):
                found = maps_of("\n".join([*texts[:index], damaged, *texts[index + 1 :]]), slug)
                assert shapes(found) == shapes(maps)
                changed = [
                    new for old, new in zip(cells(maps), cells(found), strict=True) if old != new
                ]
                assert len(changed) <= 1
                assert all(map(FORMATS[slug].allows, found))


@pytest.mark.parametrize("typed", ["EE", "ee", "E E", "E,E", '"E" "E"', '"e","e"', "  EE", "|E|E|"])
@pytest.mark.parametrize("index", [0, 2])
def test_one_typo_never_drops_a_row_that_a_narrow_grid_could_do_without(typed, index):
    middle = "".join({"E": "Y", "e": "y"}.get(each, each) for each in typed)
    middle = middle.replace("Y", "T", 1).replace("y", "t", 1)
    for typo in ["", *'#/%-=.,;|\t "1Qq空…']:
        for place in range(len(typed) + 1):
            for replaced in (0, 1):
                rows = [typed, middle, typed]
                rows[index] = typed[:place] + typo + typed[place + replaced :]
                with contextlib.suppress(InvalidFileError):
                    assert shapes(maps_of("\n".join(rows))) == [(3, 2)], rows


def shapes(maps):
    return [(grid.height, grid.width) for grid in maps]


def cells(maps):
    return "".join(row for grid in maps for row in grid.rows)


def read_or_refuse(data, slug=CITY, name="maps"):
    """The upload or None, having checked all that is shown to the user."""
    try:
        upload = read(data, slug, name)
    except (InvalidFileError, TooLargeError) as error:
        assert str(error).isprintable()
        assert len(str(error)) < 600
        return None
    assert all(note.en.isprintable() for note in upload.notes)
    for file in upload.files:
        assert file.name.isprintable()
        assert 0 < len(file.name) <= 100
        assert all(map(FORMATS[slug].allows, file.maps))
    return upload


PIECES = ["2 2\n", "2 2 3\n", "YT\n", "EE\n", "S.\n", ".D\n", "0 0\n", *'\n,\t"#2²٣E\x1b']


@given(st.binary() | st.lists(st.sampled_from(PIECES)).map("".join), SLUGS)
def test_any_bytes_raise_only_our_errors(data, slug):
    read_or_refuse(data, slug)


@given(st.text(st.characters(exclude_categories=())))
def test_any_file_name_gives_a_clean_case_name(name):
    assert read_or_refuse(CITY_TEXT, name=name)


ARCHIVE = zipped({"w/图1.txt": CITY_TEXT, "w/2.txt": CITY_TEXT})


@given(st.lists(st.tuples(st.integers(0, len(ARCHIVE) - 1), st.integers(0, 255)), max_size=4))
def test_a_damaged_zip_is_refused_or_read_whole(damage):
    data = bytearray(ARCHIVE)
    for place, value in damage:
        data[place] = value
    if upload := read_or_refuse(bytes(data)):
        assert [file.maps for file in upload.files] == [CITY_MAPS, CITY_MAPS]


@given(
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gbk"]),
    st.lists(st.tuples(st.integers(0, 80), st.integers(0, 3), st.binary(max_size=3)), max_size=4),
    st.booleans(),
)
def test_a_file_with_damaged_bytes_is_refused_or_read(codec, damage, in_zip):
    data = bytearray(f"# 地图\n{CITY_TEXT}".encode(codec))
    for place, lost, inserted in damage:
        data[place : place + lost] = inserted
    read_or_refuse(zipped({"1.txt": bytes(data)}) if in_zip else bytes(data))
