"""Importing, creating, changing, exporting and deleting problems through the pages."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.support import packages
from tests.support.packages import SUM, modern, zipped
from tests.web.support import MARKUP
from tests.web.teach_problems.support import PROBLEMS, cases_of, files_of, sent, words


def package(name, files):
    return {"file": (name, zipped(files))}


def test_a_new_version_needs_consent_and_offers_a_rejudge(workshop, author):
    first = sent(author, "/import", files=package("Two Sums.kpp", modern()))
    assert "The problem is ready. New cases 3" in words(first)
    assert packages.outcome(workshop.new_user(), "two-sums", SUM)[0] == "AC"
    newer = package("two-sums.zip", modern({"data/secret/2.ans": "41\n"}))

    assert (
        "There is a problem two-sums already"
        in sent(author, "/import", None, 409, files=newer).text
    )
    assert workshop.admin.get("/problems/two-sums").json()["revision"] == 1
    page = sent(author, "/import", {"replace": "on"}, files=newer)

    assert "New cases 1 Unchanged cases 2 Retired cases 1" in words(page)
    assert "earlier cases or limits: 1" in page.text
    assert page.find("form", action=f"{PROBLEMS}/two-sums/rejudges")
    assert "it has 1 submission" in sent(author, "/two-sums/delete", status=409).text


@pytest.mark.parametrize(
    ("path", "data", "content", "cause"),
    [
        ("/import", {}, b"Rar!\x1a\x07\x00", "faulty.zip"),
        ("/import", {"slug": "new"}, zipped(modern()), "cannot be a slug"),
        ("/import", {}, zipped(modern(yaml="type: multi-pass\n")), "multi-pass"),
        ("/new", {"slug": "faulty", "title": " ", "statement": "x"}, b"", "cannot be empty"),
        (
            "/new",
            {"slug": "faulty", "title": MARKUP, "statement": MARKUP},
            zipped({"1.in": "1 2\n"}),
            "no answer file goes with",
        ),
    ],
    ids=range(5),
)
def test_a_refused_problem_leaves_nothing(workshop, author, path, data, content, cause):
    page = sent(author, path, data, 422, files={"file": ("faulty.zip", content)})

    assert cause in page.text
    assert not page.find(id="injected")
    assert page.value_of("slug") == data.get("slug", "")
    assert workshop.admin.get("/problems/faulty").status_code == 404


def test_a_plain_problem_is_made_translated_exported_and_deleted(workshop, author):
    assert author.page(f"{PROBLEMS}/new").value_of("memory_limit_mb") == "256"
    fields = {"slug": "plain", "title": MARKUP, "statement": MARKUP, "time_limit_ms": "1500"}
    tests = [("file", ("sample.in", "1 2\n")), ("file", ("big.in", "20 22\r\n"))]

    made = sent(author, "/new", fields, files=[*tests, ("reference", ("sum.py", SUM))])

    cases = cases_of(workshop, "plain")
    assert files_of(workshop, cases["big"]) == ["20 22\n", "42\n"]
    assert cases["sample"]["visibility"] == "sample"
    assert "Time limit 1500 ms" in words(made)
    for path in ("", "/plain", "/plain/settings", "/plain/statement", "/plain/cases"):
        page = author.page(PROBLEMS + path)
        assert MARKUP in page.text
        assert not page.find(id="injected")

    chinese = {"statement_language": "zh", "title": "求和", "statement": "求 $a+b$。"}
    assert sent(author, "/plain/statement", chinese).value_of("title") == "求和"
    assert workshop.admin.get("/problems/plain?lang=zh").json()["statement"] == "求 $a+b$。"
    assert workshop.admin.get("/problems/plain").json()["title"] == MARKUP

    exported = author.get(f"{PROBLEMS}/plain/export")
    assert exported.headers["content-disposition"] == 'attachment; filename="plain.zip"'
    assert b"42\n" in packages.unzipped(exported.content).values()
    assert "The problem is deleted." in sent(author, "/plain/delete").text
    assert workshop.admin.get("/problems/plain").status_code == 404


def test_limits_and_explanations_are_changed_together_or_not_at_all(workshop, author):
    packages.imported(workshop.admin, "limited", modern())
    wanted = {"time_limit_ms": "2500", "memory_limit_mb": "8", "explanations": "off"}

    def stored():
        problem = workshop.admin.get("/problems/limited").json()
        return problem["time_limit_ms"], problem["explanations"], problem["revision"]

    assert sent(author, "/limited/settings", wanted, 422).value_of("time_limit_ms") == "2500"
    assert stored() == (1000, True, 1)
    sent(author, "/limited/settings", wanted | {"memory_limit_mb": "128"})
    assert stored() == (2500, False, 2)


def test_a_problem_is_kept_unseen_until_its_assignment_opens(workshop, author):
    packages.imported(workshop.admin, "exam", modern())
    opens, due = ((datetime.now(UTC) + timedelta(days)).isoformat() for days in (1, 2))
    exam = {"slug": "final", "title": MARKUP, "problems": ["exam"]}
    workshop.admin.post("/assignments", json=exam | {"opens_at": opens, "due_at": due})
    student = workshop.new_user()

    for status, badge in ((404, "Unseen until it opens"), (200, "Does not hide it")):
        offered = author.page(f"{PROBLEMS}/exam/settings")
        fields = {name: offered.value_of(name) for name in ("assignment", "hide")}
        page = sent(author, "/exam/unseen", fields)

        assert student.get("/problems/exam").status_code == status
        assert f"{MARKUP} {badge}" in words(page)


def test_a_problem_is_hidden_and_shown_by_its_own_switch(workshop, author):
    packages.imported(workshop.admin, "secret", modern())
    student = workshop.new_user()

    for status in (404, 200):
        offered = author.page(f"{PROBLEMS}/secret/settings")
        sent(author, "/secret/settings", {"hidden": offered.value_of("hidden")})

        assert student.get("/problems/secret").status_code == status
