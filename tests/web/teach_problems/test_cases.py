"""Adding, reading and changing cases through the pages."""

import pytest

from tests.support import packages
from tests.support.programs import CLASSIC_MAP, SLUG, corridor, zipped
from tests.web.support import MARKUP
from tests.web.teach_problems.support import PROBLEMS, cases_of, files_of, sent, words

UPLOAD = f"/{SLUG}/cases/new"


def as_files(*files):
    return [("file", each) for each in files]


def test_a_file_from_windows_shows_its_notes_answer_and_route(workshop, author):
    data = ("第一组\n" + CLASSIC_MAP).replace("\n", "\r\n").encode("gbk")

    page = sent(author, UPLOAD, {"visibility": "open"}, files=as_files(("第三周.txt", data)))

    assert 'dropped as a title or comment: "第一组" (line 1)' in page.text
    assert "Map 1 Answer 8" in words(page)
    assert "Route: 8 steps (6 moves, 2 shots)" in page.text
    case = cases_of(workshop, SLUG)["第三周"]
    assert (case["visibility"], files_of(workshop, case)) == ("open", [CLASSIC_MAP, "8\n"])


def test_loose_files_are_stored_together_or_not_at_all(workshop, author):
    good, before = ("first.txt", corridor(3)), cases_of(workshop, SLUG)

    refused = sent(author, UPLOAD, status=422, files=as_files(good, ("b.txt", "2 2\nYT\nEEE\n")))
    assert "b.txt, line 3: has 3 cells, not 2." in refused.text
    assert cases_of(workshop, SLUG).keys() == before.keys()

    page = sent(author, UPLOAD, files=as_files(good, ("second.txt", corridor(4)), ("b.out", "9")))
    assert "b.out: skipped" in page.text
    assert cases_of(workshop, SLUG).keys() - before.keys() == {"first", "second"}


def test_a_refusal_keeps_what_was_typed_and_names_the_line_in_chinese(author):
    typed = {"input": "2 2\nYT\nEEE\n", "name": "week 3/4.b"}

    page = sent(author, UPLOAD, typed, 422, headers={"Accept-Language": "zh"})

    assert "你的输入 第 3 行：有 3 个格子，应为 2 个。" in page.text
    assert typed["input"] in page.text
    assert page.value_of("name") == typed["name"]


@pytest.mark.parametrize(
    ("path", "data", "files", "cause"),
    [
        ("new", {"input": CLASSIC_MAP}, [("a.txt", CLASSIC_MAP)], "Either choose files or type"),
        ("new", {}, [("a.zip", zipped({"a": CLASSIC_MAP})), ("b", "")], "Send it on its own"),
        ("new", {}, [("a.txt", CLASSIC_MAP)] * 2, 'Two files are named "a.txt"'),
        ("new", {}, [("x" * 3000, "\0"), ("../", "")], "xxx: "),
        ("new", {"input": CLASSIC_MAP, "visibility": "secret"}, [], "visibility: Input should"),
        ("generate", {"kind": "maze", "rows": "301"}, [], "rows must be from 2 to 300"),
        ("generate", {"kind": "maze", "maps": "many"}, [], '"many" is not a whole number'),
        ("generate", {"kind": "maze", "seed": "9" * 30}, [], "seed: Input should"),
    ],
)
def test_a_faulty_form_is_refused_with_its_cause(author, path, data, files, cause):
    assert cause in sent(author, f"/{SLUG}/cases/{path}", data, 422, files=as_files(*files)).text


def test_a_seed_gives_the_same_maps_and_a_case_shows_them_in_pages(workshop, author):
    wanted = {"kind": "maze", "rows": "3", "columns": "5", "maps": "13", "seed": "7"}
    sent(author, f"/{SLUG}/cases/generate", wanted)

    again = sent(author, f"/{SLUG}/cases/generate", wanted | {"name": "again"})

    assert "again: repeats the maps of the hidden case" in again.text
    case = cases_of(workshop, SLUG)["maze-3x5-7"]
    given, expected = files_of(workshop, case)
    first = author.page(f"{PROBLEMS}/{SLUG}/cases/{case['id']}")
    last = author.page(first.find("a", rel="next")[0]["href"])
    assert f"Map 13 Answer {expected.split()[12]}" in words(last)
    copy = author.page(f"{PROBLEMS}/{SLUG}/paint?case={case['id']}&map=13")
    assert "\n".join(given.split("\n")[48:]) in copy.text
    author.page(f"{PROBLEMS}/{SLUG}/paint?case={case['id']}&map=14", 404)


def test_a_case_is_renamed_opened_and_retired(workshop, author):
    sent(author, UPLOAD, {"input": corridor(5), "name": "short-lived"})
    case_id = cases_of(workshop, SLUG)["short-lived"]["id"]
    address = f"/{SLUG}/cases/{case_id}"

    assert "cannot be empty" in sent(author, address, {"name": " "}, 422).text
    renamed = sent(author, address, {"name": MARKUP, "next": "//elsewhere.invalid"})
    opened = sent(author, address, {"visibility": "sample", "next": f"{PROBLEMS}/{SLUG}/cases"})
    assert renamed.value_of("name") == MARKUP
    assert cases_of(workshop, SLUG)[MARKUP]["visibility"] == "sample"
    sent(author, f"/islands/cases/{case_id}/retire", status=404)
    retired = sent(author, f"{address}/retire")

    assert MARKUP not in cases_of(workshop, SLUG)
    assert "This case is retired" in author.page(PROBLEMS + address).text
    for page in (renamed, opened, retired):
        assert MARKUP in page.text
        assert not page.find(id="injected")


def test_the_painter_works_without_a_script(author):
    page = sent(author, "/tempter-of-the-bone/paint/answer", {"map": "2 2 2\nS.\nXD\n"})
    two = sent(author, f"/{SLUG}/paint/answer", {"map": "2 2\nYT\nEE\n" * 2}, 422)

    assert "Answer YES Route: 2 steps" in words(page)
    assert "The text holds 2 maps" in two.text


def test_a_package_takes_a_typed_test(workshop, author):
    packages.imported(workshop.admin, "typed-sums", packages.modern())
    typed = {"input": f"7 8 {MARKUP}\r\n", "expected": MARKUP, "name": "extra"}

    added = sent(author, "/typed-sums/cases/new", typed)

    case = cases_of(workshop, "typed-sums")["secret/extra"]
    assert [text.strip() for text in files_of(workshop, case)] == [f"7 8 {MARKUP}", MARKUP]
    for page in (added, author.page(f"{PROBLEMS}/typed-sums/cases/{case['id']}")):
        assert MARKUP in page.text
        assert not page.find(id="injected")
    assert "no folder" in author.page(f"{PROBLEMS}/typed-sums/paint", 422).text
