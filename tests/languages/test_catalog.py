import pytest

from app.domain.errors import InvalidInputError
from app.domain.limits import Limits
from app.languages.catalog import all_languages, language_named, language_of_file
from app.languages.sources import check_is_source


def test_every_promised_id_is_there():
    promised = "c cpp cpp20 cpp98 python java pypy javascript go rust"
    promised += " csharp kotlin pascal haskell ruby php"
    assert set(promised.split()) <= set(all_languages())


@pytest.mark.parametrize(
    ("file_name", "language"),
    [("a.c", "c"), ("a.C", "cpp"), ("A.CPP", "cpp"), ("坦克.py", "python"), ("a.b.java", "java")],
)
def test_a_file_name_tells_the_language(file_name, language):
    assert language_of_file(file_name).id == language


def test_other_names_are_understood_or_refused():
    assert language_named(" C++ ").id == "cpp"
    assert language_named("cobol") is None
    assert language_of_file("main.cpp.txt") is None


def test_allowances_add_to_the_limits():
    allowed = all_languages()["java"].allowance.apply(Limits(1000, 64, 8))
    assert allowed == Limits(time_ms=2500, memory_mb=176, output_kb=8)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"\x7fELF\x02", "a compiled program"),
        (b"MZ\x90\x00", "a compiled program"),
        (b"PK\x03\x04", "an archive"),
        (b"{\\rtf1 int main", "an RTF document"),
        (b"\xef\xbb\xbf \r\n", "empty"),
    ],
)
def test_what_is_not_source_is_named(data, words):
    with pytest.raises(InvalidInputError, match=f"main.cpp is {words}"):
        check_is_source(data, "main.cpp")


@pytest.mark.parametrize(
    "start", ["<?xml", "<html>", "BM", "MZ = 1", "GIF89a = 1", "RIFF = 'WEBP'"]
)
def test_a_source_may_start_like_another_kind_of_file(start):
    check_is_source(f"{start}\n".encode(), "main.py")
