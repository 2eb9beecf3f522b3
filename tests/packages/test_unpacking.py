"""Zips and folders as people make them, and those that escape, link or explode."""

import io
import os
import struct
import zipfile

import pytest

from app.domain.errors import InvalidInputError, TooLargeError
from app.domain.limits import MIB
from app.files.encoding import DEFAULT
from app.packages import bounds
from app.packages.tidying import tidy_files
from app.packages.unpacking import unpack_path
from tests.support.packages import Link, as_bytes, modern, written, zipped

PLAIN = {path: as_bytes(data) for path, data in modern().items()}
LITTER = {".DS_Store": "x", "data/secret/Thumbs.db": "x", ".git/config": "x", "data/._1.in": "x"}


def contents(files):
    return {path: file.read() for path, file in files.items()}


def with_stated_size(data, name, size):
    """The zip, with a false size for one entry in its directory."""
    at = data.rindex(name.encode()) - 46 + 24
    return data[:at] + struct.pack("<I", size) + data[at + 4 :]


@pytest.mark.parametrize("folder", ["", "sums/", "week 1/加法/", "./"])
@pytest.mark.parametrize("form", ["folder", "sums.zip", "sums.kpp"])
def test_every_form_gives_the_same_files(tmp_path, spool, notes, folder, form):
    path = tmp_path / form
    if form == "folder":
        written(modern(LITTER), path / folder)
    else:
        path.write_bytes(zipped(modern(LITTER), folder))
    assert (contents(unpack_path(path, spool, notes)), notes) == (PLAIN, [])


def test_a_package_saved_and_zipped_on_windows_is_the_same(unpack):
    saved = {
        f"sums/{path}".replace("/", "\\"): text.replace("\n", "\r\n").encode(codec)
        for (path, text), codec in zip(modern().items(), ["utf-16", "utf-8-sig"] * 9, strict=False)
    }
    assert contents(unpack(saved)) == PLAIN


@pytest.mark.parametrize(
    ("saved", "clean"),
    [
        (b"1\r\n2", b"1\n2\n"),
        (b"1\r2\r", b"1\n2\n"),
        (b"", b""),
        ("是\r\n".encode("gbk"), "是\n".encode()),
        ("1 2\r\n".encode("utf-16-be"), b"1 2\n"),
        (b"1" * (MIB - 1) + b"\r\n2\r\n", b"1" * (MIB - 1) + b"\n2\n"),
        (b"1\r\n\x1a", b"1\n"),
        ("déjà vu au café".encode("cp1252"), "déjà vu au café\n".encode()),
        (b"OTTO\r\n", b"OTTO\n"),
        (b"1 2\r\n" * 50_000 + "没有答案".encode("gbk"), b"1 2\n" * 50_000 + "没有答案\n".encode()),
        (b"1 2\n" * 30_000 + "中".encode() * MIB, b"1 2\n" * 30_000 + "中".encode() * MIB + b"\n"),
        (b"\0\1\r\n\xff", b"\0\1\r\n\xff"),
    ],
    ids=[
        "CRLF",
        "CR",
        "empty",
        "GBK",
        "UTF-16 unmarked",
        "CRLF across chunks",
        "Ctrl-Z",
        "ends with an accent",
        "starts like a font",
        "GBK far in",
        "one long line",
        "binary",
    ],
)
def test_text_is_tidied_and_other_data_is_not(spool, saved, clean):
    assert tidy_files({"a": spool.add([saved])}, DEFAULT, spool, [])["a"].read() == clean


def test_what_is_skipped_is_named(unpack, notes):
    files = unpack(zipped({**modern({"data/secret/1 copy.in": "1"})}, "sums/"))
    assert contents(files) == PLAIN
    assert "data/secret/1 copy.in" in notes[0].en


@pytest.mark.parametrize("path", ["../out", "data/../../out", "/tmp/out", "C:/out", "..\\out"])
def test_a_path_that_escapes_is_refused_before_anything_is_written(tmp_path, unpack, path):
    with pytest.raises(InvalidInputError, match="leads outside the zip"):
        unpack(modern({path: "x"}))
    assert not any(each.is_file() for each in tmp_path.rglob("*"))


@pytest.fixture(params=["zip", "folder"])
def unpack_either(request, tmp_path, unpack, spool, notes):
    if request.param == "zip":
        return unpack
    return lambda files: unpack_path(written(files, tmp_path / "sums"), spool, notes)


def test_links_inside_the_package_stand_for_their_targets(unpack_either):
    links = {"data/secret/3.in": Link("../sample/1.in"), "data/secret/again": Link("../sample")}
    files = contents(unpack_either(modern(links)))
    assert files["data/secret/3.in"] == files["data/secret/again/1.in"] == b"1 2\n"


@pytest.mark.parametrize(
    ("links", "cause"),
    [
        ({"data/secret/3.in": "{private}"}, "points outside the package"),
        ({"data/secret/3.in": "../../../private"}, "points outside the package"),
        ({"data/up": "..", "data/secret/3.in": "../up/../private"}, "points outside the package"),
        ({"data/secret/3.in": "4.in"}, "which is not there"),
        ({"data/a": "b", "data/b": "a"}, "in a circle"),
        ({"data/secret/z": "."}, "in a circle"),
    ],
)
def test_other_links_are_refused(tmp_path, unpack_either, links, cause):
    (private := tmp_path / "private").write_text("1 2\n")
    with pytest.raises(InvalidInputError, match=cause):
        unpack_either(modern({at: Link(to.format(private=private)) for at, to in links.items()}))


def test_nothing_is_written_through_a_link(tmp_path, unpack):
    with pytest.raises(InvalidInputError, match="both a folder and a file or link"):
        unpack(modern({"way": Link(str(tmp_path)), "way/planted": "x"}))
    assert not (tmp_path / "planted").exists()


def test_a_pipe_in_a_folder_is_not_read(tmp_path, spool, notes):
    os.mkfifo(written(modern(), tmp_path / "sums") / "data/secret/3.in")
    assert contents(unpack_path(tmp_path / "sums", spool, notes)) == PLAIN


def test_links_cannot_multiply_files_without_end(unpack):
    links = {f"l{n}/{name}": Link(f"../l{n + 1}") for n in range(12) for name in "abcd"}
    with pytest.raises(TooLargeError, match="With its links followed"):
        unpack(modern({**links, "l12/end": "x"}))


@pytest.mark.parametrize(
    ("count", "size", "cause"),
    [(1, bounds.MAX_FILE_BYTES + 1, "256 MiB a file"), (5, bounds.MAX_FILE_BYTES, "Unpacked")],
)
def test_a_bomb_is_refused_by_its_stated_size(tmp_path, unpack, count, size, cause):
    names = [f"data/secret/big{number}.in" for number in range(count)]
    data = zipped(modern(dict.fromkeys(names, "0")))
    for name in names:
        data = with_stated_size(data, name, size)
    with pytest.raises(TooLargeError, match=cause):
        unpack(data)
    assert not any(each.is_file() for each in tmp_path.rglob("*"))


def test_a_bomb_that_understates_its_size_is_not_unpacked(tmp_path, unpack):
    data = zipped(modern({"data/secret/big.in": bytes(8 * MIB)}))
    with pytest.raises(InvalidInputError, match=r"big\.in: .*damaged"):
        unpack(with_stated_size(data, "data/secret/big.in", 10))
    assert sum(each.stat().st_size for each in tmp_path.rglob("*") if each.is_file()) < MIB


def test_too_many_entries_are_refused(unpack):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for number in range(bounds.MAX_ENTRIES + 1):
            archive.mkdir(str(number))
    with pytest.raises(TooLargeError, match="30,000 files and folders"):
        unpack(buffer.getvalue())


@pytest.mark.parametrize(
    ("package", "cause"),
    [
        (b"", "the file is empty"),
        (b"Rar!\x1a\x07\x00" + bytes(20), "RAR"),
        (zipped(modern())[:-30], "damaged"),
        ({"1.in": "1"}, "it has no problem.yaml. It holds 1.in"),
        ({"a/problem.yaml": "", "b/problem.yaml": ""}, "several packages: a/, b/"),
        (modern({"./problem.yaml": ""}), "two files with this name"),
    ],
    ids=["empty", "RAR", "cut short", "no package", "two packages", "one name twice"],
)
def test_what_is_no_package_is_named(unpack, package, cause):
    with pytest.raises(InvalidInputError, match=cause):
        unpack(package)
