"""The pages lose nothing that was typed, and ask before a change that affects right programs."""

import pytest

from tests.support import packages
from tests.support.programs import SLUG, corridor
from tests.web.teach_problems.support import PROBLEMS, cases_of, files_of, sent, words

TESTS = {"1.in": "1 2\n", "1.out": "3\n"}


@pytest.fixture
def plain(workshop, request):
    slug = request.node.originalname.replace("_", "-")[:60]
    packages.send_plain(workshop.admin, slug, TESTS, replace=True).raise_for_status()
    return slug


def test_a_typed_name_and_answer_go_with_a_file(workshop, author, plain):
    typed = {"name": "第 3 周", "expected": "七", "encoding": "gbk"}
    page = sent(author, f"/{plain}/cases/new", typed, files={"file": ("big.txt", "3 4")})
    sent(author, f"/{SLUG}/cases/new", {"name": "a/b"}, files={"file": ("m.txt", corridor(9))})

    assert files_of(workshop, cases_of(workshop, plain)["第 3 周"]) == ["3 4\n", "七\n"]
    assert "big.txt The input of 第 3 周" in words(page)
    assert "a/b" in cases_of(workshop, SLUG)


@pytest.mark.parametrize(
    ("typed", "names", "cause"),
    [
        ({"expected": "7"}, ["2.in", "2.out"], "2.out is the answer already."),
        ({"name": "x"}, ["2.in", "2.out", "3.in", "3.out"], "and the files hold 2."),
        ({"input": "3 4"}, [], "Type the answer too"),
        ({}, ["2.in"], "No answer file goes with 2.in"),
    ],
)
def test_typed_values_that_fit_no_case_are_refused(workshop, author, plain, typed, names, cause):
    files = [("file", (name, "3 4")) for name in names]
    page = sent(author, f"/{plain}/cases/new", typed, 422, files=files)

    assert cause in page.text
    assert "upload:" not in page.text
    assert list(cases_of(workshop, plain)) == ["1"]


def test_errors_name_only_files_that_were_sent(author):
    faulty = "2 2\nYT\nEEE\n"
    loose = [("file", ("a.txt", corridor(3))), ("file", ("b.txt", faulty))]
    named = {"name": "week"}

    assert " b.txt, line 3" in words(sent(author, f"/{SLUG}/cases/new", None, 422, files=loose))
    assert " b.txt, line 3" in words(
        sent(author, f"/{SLUG}/cases/new", named, 422, files=loose[1:])
    )
    assert "Your input, line 3" in sent(author, f"/{SLUG}/paint", {"map": faulty}, 422).text


def test_many_loose_files_are_taken_or_refused_with_the_limit(author, plain):
    def files(count):
        return [
            ("file", (f"t{each // 2}.{('in', 'out')[each % 2]}", "1\n")) for each in range(count)
        ]

    assert "Cases added: 101" in sent(author, f"/{plain}/cases/new", files=files(202)).text
    refused = sent(author, f"/{plain}/cases/new", status=413, files=files(1002))
    assert "more than 1,000 files" in refused.text
    assert "in one zip" in refused.text


@pytest.mark.parametrize(
    ("page", "newer", "older"),
    [
        ("settings", {"time_limit_ms": "3000"}, {"time_limit_ms": "1000", "explanations": "off"}),
        (
            "statement",
            {"statement_language": "en", "title": "New", "statement": "Newer."},
            {"statement_language": "en", "title": "Old", "statement": "Older."},
        ),
        ("cases/{id}", {"visibility": "open"}, {"name": "renamed", "visibility": "hidden"}),
    ],
)
def test_a_form_from_an_older_tab_is_a_conflict(workshop, author, plain, page, newer, older):
    def stored():
        return workshop.admin.get(f"/problems/{plain}").json(), cases_of(workshop, plain)

    path = f"/{plain}/{page.format(**cases_of(workshop, plain)['1'])}"
    seen = {"version": author.page(PROBLEMS + path).value_of("version")}
    sent(author, path, newer | seen)
    kept = stored()

    refused = sent(author, path, older | seen, 409)

    assert "Stored now" in refused.text
    assert stored() == kept
    sent(author, path, older | {"version": refused.value_of("version")})
    assert stored() != kept


def test_a_new_version_starts_from_the_problem_and_asks_first(workshop, author, plain):
    workshop.admin.patch(f"/problems/{plain}", json={"time_limit_ms": 2500})
    assert author.page(f"{PROBLEMS}/new?slug={plain}").value_of("time_limit_ms") == "2500"
    form = {"slug": plain, "title": "T", "statement": "S", "replace": "on", "time_limit_ms": "900"}
    files = {"file": ("t.zip", packages.zipped(TESTS))}

    asked = sent(author, "/new", form | {"confirm": "no"}, 409, files=files)
    assert "falls from 2,500 to 900 ms" in asked.text
    sent(author, "/new", form | {"confirm": ["yes", "no"]}, files=files)

    number = author.page(f"{PROBLEMS}/{plain}/settings").find("option")[-1]["value"]
    restored = sent(author, f"/{plain}/versions/restore", {"number": number, "confirm": "no"})
    assert restored.value_of("time_limit_ms") == "2500"


def test_a_garbled_answer_is_shown_and_then_corrected(workshop, author):
    garbled = {"1.in": "1\n", "1.out": "上――下\n"}
    packages.send_plain(workshop.admin, "garbled", garbled).raise_for_status()

    preview = sent(author, "/garbled/corrections")
    assert "上――下上——下" in preview.text
    sent(author, "/garbled/corrections", {"apply": "yes", "cases": preview.value_of("cases")})

    assert files_of(workshop, cases_of(workshop, "garbled")["1"])[1] == "上——下\n"
