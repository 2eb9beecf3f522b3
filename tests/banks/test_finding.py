"""Finding the problems in a zip or a folder."""

import pytest

from app.banks import finding
from app.banks.reading import read_bank
from app.domain.errors import InvalidInputError, TooLargeError
from app.files.encoding import DEFAULT
from tests.support.banks import fps, hydro, item, polygon, problems_of
from tests.support.packages import legacy, modern, written, zipped


def inside(folder, files):
    return {folder + path: data for path, data in files.items()}


MIXED = {
    **inside("contest/b10/", modern({"attachments/more.zip": zipped(modern())})),
    **inside("contest/b9/", legacy({"data/secret/1.ans": None})),
    **hydro(folder="hydro/7/"),
    "more/broken.zip": zipped(modern())[:-30],
    "more/one.kpp": zipped(modern()),
    "more/two-3$linux.zip": zipped(polygon(name="")),
    "more/week.XML": fps(item("First"), item("Second")),
    "notes.txt": "",
}


@pytest.mark.parametrize("is_zipped", [True, False])
def test_formats_may_be_mixed_and_zipped_once_more(tmp_path, is_zipped):
    path = tmp_path / "bank"
    path.write_bytes(zipped(MIXED)) if is_zipped else written(MIXED, path)
    bank = read_bank(path, "bank", tmp_path, DEFAULT)
    assert [(each.format, each.slug or each.error_code) for each in bank.problems] == [
        ("Kattis", "answer-missing"),
        ("Kattis", "b10"),
        ("Hydro", "p1000"),
        (None, "zip-damaged"),
        ("Kattis", "one"),
        ("Polygon", "two"),
        ("FPS", "first"),
        ("FPS", "second"),
    ]
    assert "notes.txt" in str(bank.notes[0])


@pytest.mark.parametrize(
    ("bank", "cause"),
    [
        (
            {"a.txt": "1"},
            "no problem in the format of FPS, Hydro, Polygon or Kattis. It holds a.txt",
        ),
        ("<html></html>", "no problem in the format"),
        (fps(), "no problem in the format"),
        (b"Rar!\x1a\x07\0", "RAR archive"),
    ],
)
def test_what_is_no_bank_is_named(tmp_path, bank, cause):
    with pytest.raises(InvalidInputError, match=cause):
        problems_of(bank, tmp_path)


def test_too_many_problems_are_refused_before_any_is_converted(tmp_path):
    with pytest.raises(TooLargeError, match="at most 3,000 problems"):
        problems_of(fps("<item></item>" * 3001), tmp_path)


def test_zips_inside_the_zip_share_its_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(finding, "MAX_UNPACKED_BYTES", 150_000)
    inner = zipped(modern({"attachments/zeros": "0" * 100_000}))
    with pytest.raises(TooLargeError, match="Unpacked"):
        problems_of({"a.zip": inner, "b.zip": inner}, tmp_path)
