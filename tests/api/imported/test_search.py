"""Searching the problems, and their tags."""

import pytest
import yaml

from tests.support.api import all_items, refusal
from tests.support.course import in_days
from tests.support.packages import imported, legacy, modern, unzipped

NO_PROGRAM = {"submissions/accepted/sum.py": None}


def tagged(admin, slug, keywords, **query):
    return imported(admin, slug, modern(NO_PROGRAM, f"keywords: {keywords}\n"), **query)


def found(client, **filters):
    slugs = [each["slug"] for each in all_items(client, "/problem-summaries", **filters)]
    assert slugs == [each["slug"] for each in all_items(client, "/problems", **filters)]
    return slugs


def tag_counts(client):
    return {each["name"]: each["problems"] for each in all_items(client, "/problem-tags")}


def test_words_are_found_in_the_slug_in_any_title_and_in_tags(admin, student):
    tagged(admin, "needle-1", "[Sieve]")
    tagged(admin, "needle-2", "[sieve, 数论]")
    for language, title in (("zh", "最短的路径"), ("en", "Éclair 100%")):
        admin.patch("/problems/needle-2", json={"title": title, "statement_language": language})
    for words in ("短的路", "éCLAIR", "ＮＥＥＤＬＥ 2", "100%", "needle 数论"):
        assert found(student, q=words) == ["needle-2"]
    assert found(student, q="needle_1") == found(student, q="needle\0") == []
    assert found(student, q="needle", limit=1) == ["needle-1", "needle-2"]
    assert found(student, tag="SIEVE") == ["needle-1", "needle-2"]
    assert found(student, tag=["sieve", "数论"]) == ["needle-2"]
    assert found(student, tag="siev") == []
    assert tag_counts(student)["Sieve"] == 2


@pytest.mark.parametrize(
    ("keywords", "tags", "is_noted"),
    [
        ("dp graphs DP", ["dp", "graphs"], False),
        ("'number theory，图论'", ["number theory", "图论"], False),
        ("[2024, ' a  b ']", ["2024", "a b"], False),
        (f"[ok, {'x' * 51}]", ["ok"], True),
        ("{a: b}", [], True),
    ],
)
def test_keywords_become_tags(admin, slug, keywords, tags, is_noted):
    problem = tagged(admin, slug, keywords)
    assert problem["tags"] == tags
    assert any("keywords" in note for note in problem["notes"]) == is_noted


@pytest.mark.parametrize("package", [modern(NO_PROGRAM), legacy(NO_PROGRAM | {".timelimit": "1"})])
def test_edited_tags_are_exported_and_outlast_a_new_version(admin, slug, package):
    first = imported(admin, slug, package)
    change = {"tags": ["two pointers", " 贪心 ", ""], "version": first["version"]}
    tags = admin.patch(f"/problems/{slug}", json=change).json()["tags"]
    assert tags == ["two pointers", "贪心"]
    refusal(admin.patch(f"/problems/{slug}", json=change), 409)
    assert "20 tags" in refusal(admin.patch(f"/problems/{slug}", json={"tags": ["x" * 51]}), 422)
    assert imported(admin, slug, package)["tags"] == tags
    export = unzipped(admin.get(f"/problems/{slug}/export").content)
    assert "贪心" in yaml.safe_load(export["problem.yaml"])["keywords"][-3:]
    assert imported(admin, f"{slug}-copy", export)["tags"] == tags
    assert admin.patch(f"/problems/{slug}", json={"tags": []}).json()["tags"] == []


def test_tags_reveal_neither_an_unseen_problem_nor_an_exam_s_method(server, admin, slug):
    tagged(admin, f"{slug}-unseen", f"[{slug}-secret]", hidden=True)
    tagged(admin, slug, f"[{slug}-method]")
    sitter, other = server.new_user(), server.new_user()
    admin.patch(f"/users/{sitter.username}", json={"section": slug}).raise_for_status()
    exam = {"slug": slug, "title": "Exam", "problems": [slug], "sections": [slug]}
    times = {"opens_at": in_days(-1).isoformat(), "due_at": in_days(1).isoformat()}
    admin.post("/assignments", json=exam | times | {"explanations": False}).raise_for_status()
    for client, tag, is_seen in (
        (admin, "secret", True),
        (other, "secret", False),
        (other, "method", True),
        (sitter, "method", False),
    ):
        name = f"{slug}-{tag}"
        seen = [found(client, q=name), found(client, tag=name), name in tag_counts(client)]
        assert list(map(bool, seen)) == [is_seen] * 3
    assert sitter.get(f"/problems/{slug}").json()["tags"] == []
    assert slug in found(sitter, q=slug)
