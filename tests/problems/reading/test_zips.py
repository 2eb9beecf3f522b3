import stat
import zipfile
import zlib

import pytest

from app.domain.errors import TooLargeError
from app.domain.limits import KIB, UploadLimits
from tests.problems.reading.support import (
    CITY_MAPS,
    CITY_TEXT,
    read,
    refusal,
    with_directory_field,
    zipped,
)
from tests.support.translations import assert_has_code_and_chinese, assert_in_chinese

FLAGS, CHECKSUM, PACKED_SIZE, UNPACKED_SIZE, COMMENT_LENGTH = 8, 16, 20, 24, 32
ONE_FILE = zipped({"a.txt": CITY_TEXT})


def names_of(data, name="maps.zip"):
    return [file.name for file in read(data, name=name).files]


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["10.in", "2.in", "1.in"], ["1", "2", "10"]),
        (["w/t/Map10.txt", "w/t/map9.txt"], ["map9", "Map10"]),
        (["w\\b\\1.txt", "w\\a\\1.txt"], ["a/1", "b/1"]),
        (["1.in", "1.txt", "1.txt"], ["1", "1 (2)", "1 (3)"]),
        (["../../a.txt", "/b"], ["a", "b"]),
        (["v1.2", "way-out.txt", "answer-is-8.txt"], ["answer-is-8", "v1.2", "way-out"]),
        (["cafe\u0301\x07.txt"], ["café\ufffd"]),
        (["a" * 200 + "1", "a" * 200 + "2"], ["a" * 100, "a" * 96 + " (2)"]),
    ],
)
def test_names_and_order(paths, names):
    assert names_of(zipped([(path, CITY_TEXT) for path in paths])) == names


@pytest.mark.parametrize(
    ("file_name", "name"), [("C:\\maps\\week 1.txt", "week 1"), ("", "maps"), ("a.zip", "a")]
)
def test_name_of_a_text_file(file_name, name):
    assert names_of(CITY_TEXT, file_name) == [name]


@pytest.mark.parametrize(
    ("name", "codec"),
    [("地图", "gbk"), ("第1关", "gbk"), ("地图", "utf-8"), ("größe", "cp437"), ("café", "cp437")],
)
def test_names_in_an_unmarked_encoding(name, codec):
    raw = name.encode(codec)
    stand_in = "q" * len(raw)
    archive = zipped({f"{stand_in}.txt": CITY_TEXT}, zipfile.ZIP_STORED)
    assert names_of(archive.replace(stand_in.encode(), raw)) == [name]


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        *((path, "system") for path in ("__MACOSX/w/._1.in", "w/.DS_Store", "w/Thumbs.db")),
        *((path, "answer") for path in ("w/1.out", "w/1.ANS", "w/output1.txt", "1.out.txt")),
        ("README.md", "README"),
        ("w/solve.cpp", "program"),
        ("w/1.in~", "backup"),
    ],
)
def test_skipped_with_the_reason(path, reason):
    upload = read(zipped({"w/": "", "w/1.in": CITY_TEXT, path: b"\0"}), name="maps.zip")
    assert [(file.name, file.maps) for file in upload.files] == [("1", CITY_MAPS)]
    [note] = upload.notes
    assert path in note.en
    assert reason in note.en
    assert_in_chinese(note)


def test_a_fault_names_the_file_inside():
    error = refusal(zipped({"w/1.in": CITY_TEXT, "w/2.in": "2 2\nYT\nE"}), name="maps.zip")
    assert (error.file, error.line) == ("maps.zip/w/2.in", 3)


def link():
    entry = zipfile.ZipInfo("a.txt")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped([(entry, "b.txt")])


def with_a_hidden_entry():
    archive = bytearray(zipped({"a.txt": CITY_TEXT, "b.txt": CITY_TEXT}))
    archive[archive.index(b"PK\x01\x02") + COMMENT_LENGTH] = 200
    return bytes(archive)


def with_a_short_size_and_its_checksum():
    start = CITY_TEXT[: CITY_TEXT.index("2 2")].encode()
    archive = with_directory_field(ONE_FILE, UNPACKED_SIZE, len(start), 4)
    return with_directory_field(archive, CHECKSUM, zlib.crc32(start), 4)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({}), "empty"),
        (zipped({"1.out": "8"}), "no map files"),
        (zipped({"a.txt": ""}), "no map"),
        (zipped({"inner.zip": ONE_FILE}), "inside the zip"),
        (zipped({"inner.rar": b"Rar!\x1a\x07\0"}), "RAR"),
        (zipped({"a.txt": CITY_TEXT}, zipfile.ZIP_BZIP2), "bzip2"),
        (with_directory_field(ONE_FILE, FLAGS, 1, 2), "password"),
        (link(), "link"),
        (ONE_FILE[:-30], "damaged"),
        (with_directory_field(ONE_FILE, CHECKSUM, 1, 4), "damaged"),
        (with_a_hidden_entry(), "damaged"),
        (with_directory_field(ONE_FILE, PACKED_SIZE, 9000, 4), "damaged"),
        (with_directory_field(ONE_FILE, UNPACKED_SIZE, 9000, 4), "damaged"),
        (with_a_short_size_and_its_checksum(), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refused(data, cause):
    assert cause in refusal(data, name="maps.zip").cause.en


@pytest.mark.parametrize(
    ("data", "limit"),
    [
        (zipped({"a": " " * 9000}), "8 KiB unpacked"),
        (zipped({"a": " " * 5000, "b": " " * 5000}), "8 KiB unpacked"),
        (with_directory_field(zipped({"a": " " * 900_000}), UNPACKED_SIZE, 9, 4), "8 KiB unpacked"),
        (zipped(dict.fromkeys("abcd", CITY_TEXT)), "3 files"),
        (zipped({f"{number}/": "" for number in range(31)}), "3 files"),
        (zipped(dict.fromkeys("abc", CITY_TEXT)), "5 maps"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits_span_the_whole_zip(data, limit):
    with pytest.raises(TooLargeError, match=limit) as caught:
        read(data, limits=UploadLimits(max_unpacked_bytes=8 * KIB, max_files=3, max_maps=5))
    assert_has_code_and_chinese(caught.value)


def test_a_long_path_is_refused():
    with pytest.raises(TooLargeError, match="1,000 characters"):
        read(zipped({"a" * 1001: CITY_TEXT}))
