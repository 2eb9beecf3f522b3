"""What an import stores, replaces and leaves behind."""

import random

import pytest

from tests.support.api import refusal
from tests.support.packages import (
    PNG,
    SMALL_SUMS,
    SUM,
    cases_of,
    imported,
    legacy,
    modern,
    outcome,
    send_package,
    sums,
    unzipped,
)
from tests.support.server import Server, wait_until

TABLES = ("problems", "cases", "packages", "package_files", "preparations", "blobs", "blob_chunks")
# Several chunks, in several transactions.
LARGE = random.Random(1).randbytes(5 << 20)


@pytest.fixture(scope="module")
def quiet(tmp_path_factory, database_kind):
    """For counting rows. On the shared server, explanations store inputs at any time."""
    folder = tmp_path_factory.mktemp("quiet")
    with Server(folder, database=database_kind, languages="c,python") as server:
        yield server


def stored(server):
    counts = {table: server.sql(f"SELECT count(*) FROM {table}")[0][0] for table in TABLES}
    return counts, list((server.data_dir / "cache" / "incoming").glob("*"))


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (modern(yaml="type: multi-pass\n"), "multi-pass problems are not supported"),
        (
            modern({"output_validator/check.c": "int main( {", "attachments/large": LARGE}),
            "output_validator/check.c: it cannot be built",
        ),
        (legacy({"submissions/accepted/sum.py": "1 / 0\n"}), "accepted/sum.py gets RE"),
    ],
    ids=["type", "validator", "time limit"],
)
def test_a_failed_import_leaves_nothing_behind(quiet, slug, files, cause):
    server, admin = quiet, quiet.admin
    before, _ = stored(server)
    assert cause in refusal(send_package(admin, slug, files), 422)
    wait_until(lambda: stored(server) == (before, []), "the cleaning up")


def test_a_new_version_keeps_unchanged_cases_and_old_verdicts(admin, student, slug):
    imported(admin, slug, modern(dict.fromkeys(["data/secret/2.in", "data/secret/2.ans"])))
    first = cases_of(admin, slug)
    old = student.judged(slug, language="python", source=SMALL_SUMS)
    newer = modern(sums("sample", (2, 2)))
    problem = imported(admin, slug, newer)
    counts = [problem[f"cases_{what}"] for what in ("added", "kept", "retired")]
    assert (problem["created"], counts, problem["rejudgeable"]) == (False, [2, 1, 1], 1)
    assert cases_of(admin, slug)["secret/1"]["id"] == first["secret/1"]["id"]
    assert student.get(f"/submissions/{old['id']}").json()["verdict"] == "AC"
    assert admin.get(f"/cases/{first['sample/1']['id']}/input").text == "1 2\n"

    again = imported(admin, slug, newer, rejudge=True)
    assert (again["revision"], again["rejudge"]["queued"]) == (problem["revision"], 1)
    wait_until(lambda: student.get(f"/submissions/{old['id']}").json()["verdict"] == "WA")


def test_a_grid_problem_stays_as_it_is(admin):
    assert "grid problem" in refusal(send_package(admin, "battle-city", modern()), 409)
    refusal(admin.delete("/problems/battle-city"), 409)
    refusal(admin.patch("/problems/battle-city", json={"title": "Tanks"}), 422)


@pytest.mark.parametrize("bad", ["", "Two Sums", "import", "a/b", "a\0", "x" * 65])
def test_a_slug_must_fit_in_a_url(admin, bad):
    assert "slug" in refusal(send_package(admin, bad, modern()), 422)


def test_large_binary_data_comes_back_whole_and_goes_with_its_problem(quiet, slug):
    server, admin = quiet, quiet.admin
    before, _ = stored(server)
    imported(admin, slug, modern({"data/secret/1.in": LARGE}))
    assert admin.get(f"/cases/{cases_of(admin, slug)['secret/1']['id']}/input").content == LARGE
    assert unzipped(admin.get(f"/problems/{slug}/export").content)["data/secret/1.in"] == LARGE
    imported(admin, slug, modern())
    assert admin.delete(f"/problems/{slug}").status_code == 204
    assert stored(server) == (before, [])


def test_a_problem_in_use_cannot_be_deleted(admin, slug):
    imported(admin, slug, modern())
    times = dict.fromkeys(("due_at", "closes_at"), "2099-01-01T00:00:00Z")
    body = {"slug": slug, "title": "Week 1", "problems": [slug], "opens_at": "2020-01-01T00:00:00Z"}
    assert admin.post("/assignments", json=body | times).status_code == 201
    assert "assignment" in refusal(admin.delete(f"/problems/{slug}"), 409)
    assert outcome(admin, slug, SUM) == ("AC", 100)
    assert "1 submission" in refusal(admin.delete(f"/problems/{slug}"), 409)


def test_an_export_has_the_edits_made_since_the_import(admin, slug):
    imported(admin, slug, legacy({".timelimit": "1", "problem_statement/图.png": PNG}))
    change = {"title": "加法", "statement": "See ![it](图.png).", "output_limit_kb": 5}
    edited = admin.patch(f"/problems/{slug}", json=change | {"time_limit_ms": 1500}).json()
    assert [file["name"] for file in edited["files"]] == ["图.png"]
    cases = cases_of(admin, slug)
    admin.delete(f"/cases/{cases['secret/1']['id']}")
    admin.patch(f"/cases/{cases['secret/2']['id']}", json={"visibility": "open"})

    files = unzipped(admin.get(f"/problems/{slug}/export").content)
    copy = imported(admin, f"{slug}-copy", files)
    assert copy["statement"].strip() == change["statement"]
    for key in ("title", "time_limit_ms", "output_limit_kb", "files"):
        assert copy[key] == edited[key]
    assert copy["case_counts"] == {"sample": 1, "open": 1, "hidden": 0}
    files["domjudge-problem.ini"] = "timelimit = 3\n"
    assert imported(admin, f"{slug}-copy", files)["time_limit_ms"] == 3000
