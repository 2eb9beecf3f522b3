"""Problems without a package, and tests that are added later."""

import pytest

from tests.support.api import refusal
from tests.support.packages import (
    PNG,
    SMALL_SUMS,
    SUM,
    SUM_IN_C,
    cases_of,
    imported,
    modern,
    outcome,
    scoring,
    send_package,
    send_plain,
    unzipped,
    zipped,
)

TESTS = {"t/data1.in": "1 2\r\n", "t/data1.ans": "3", "t/data10.in": "20 22", "t/data10.ans": "42"}
INPUTS = {"sample.txt": "1 2\n", "大.txt": "20 22\n", "b.txt": "3 4\n"}


def reference(name, source):
    return [("reference", (name, source.encode()))]


def add(admin, slug, tests, **query):
    return admin.post(f"/problems/{slug}/cases", params=query, content=zipped(tests))


def test_a_problem_from_inputs_and_answers(admin, student, slug):
    tests = TESTS | {"t/data2.in": "3 4", "t/data2.ans": "7", "t/make.py": ""}
    files = [("attachments", ("a.png", PNG))]
    fields = {"samples": "data1", "statement": "![](a.png)", "time_limit_ms": 500}
    problem = send_plain(admin, slug, tests, files, **fields).json()
    assert (problem["time_limit_ms"], problem["files"][0]["name"]) == (500, "a.png")
    assert "Skipped, since they are not named like test data: t/make.py." in problem["notes"]
    assert list(cases_of(admin, slug)) == ["data1", "data2", "data10"]
    assert list(cases_of(student, slug)) == ["data1"]
    assert outcome(student, slug, SMALL_SUMS) == ("WA", 50)
    assert "already" in refusal(send_plain(admin, slug, TESTS), 409)
    assert send_plain(admin, slug, TESTS, replace=True).json()["cases_kept"] == 2


def test_a_reference_program_makes_the_answers_now_and_later(admin, slug):
    response = send_plain(admin, slug, INPUTS, reference("加法.c", SUM_IN_C))
    assert response.json()["case_counts"] == {"sample": 1, "open": 0, "hidden": 2}
    assert admin.get(f"/cases/{cases_of(admin, slug)['大']['id']}/expected").text == "42\n"
    (item,) = add(admin, slug, {"b.in": "50 50"}, visibility="open").json()["items"]
    assert (item["name"], item["visibility"], item["expected_output"]) == ("b-2", "open", "100\n")
    assert len(cases_of(admin, slug)) == 4
    assert outcome(admin, slug, SUM) == ("AC", 100)


@pytest.mark.parametrize(
    ("tests", "files", "fields", "cause"),
    [
        (INPUTS, [], {}, "no answer file goes with b.txt"),
        (INPUTS, reference("a.py", "1 / 0"), {}, "reference program gets RE on sample"),
        (INPUTS, reference("a.py", "def"), {}, "a.py: The program does not compile"),
        (INPUTS, reference("a.py", "print('1' * 2000)"), {"output_limit_kb": 1}, "gets OLE"),
        (INPUTS, reference("a.ml", "let"), {}, "does not tell the language"),
        (TESTS | {"t/data1.ans": "3" * 2000}, [], {"output_limit_kb": 1}, "data1: its answer"),
        (TESTS, [], {"samples": "7"}, 'No test is named "7"'),
        (TESTS, [], {"comparison": "loosely"}, "loosely"),
        (TESTS, [], {"title": " "}, "title"),
        (TESTS, [], {"time_limit": 1}, "time_limit"),
    ],
)
def test_what_cannot_be_judged_is_refused(admin, slug, tests, files, fields, cause):
    assert cause in refusal(send_plain(admin, slug, tests, files, **fields), 422)
    refusal(admin.get(f"/problems/{slug}"), 404)


def test_a_test_added_to_a_package_joins_its_group(admin, slug):
    imported(admin, slug, scoring())
    pair = {"big.in": "30 1\n", "big.out": "31\n"}
    assert "secret/a, secret/b" in refusal(add(admin, slug, pair), 422)
    assert add(admin, slug, pair, group="a").json()["items"][0]["name"] == "secret/a/big"
    assert outcome(admin, slug, SMALL_SUMS) == ("WA", 0)


def test_a_renamed_case_stays_in_its_group_through_changes_and_an_export(admin, slug):
    imported(admin, slug, scoring())
    case_id = cases_of(admin, slug)["secret/b/1"]["id"]
    admin.patch(f"/cases/{case_id}", json={"name": "大 numbers"})
    response = add(admin, slug, {"1.in": "5 1\n", "1.out": "6\n"}, group="b")
    assert [item["name"] for item in response.json()["items"]] == ["secret/b/1-2"]
    imported(admin, f"{slug}-copy", unzipped(admin.get(f"/problems/{slug}/export").content))
    for each in (slug, f"{slug}-copy"):
        assert "大 numbers" in cases_of(admin, each)
        assert outcome(admin, each, SMALL_SUMS) == ("WA", 30)
    imported(admin, slug, scoring())
    assert cases_of(admin, slug)["大 numbers"]["id"] == case_id


def test_a_problem_can_be_hidden_from_the_start_and_stays_so(server, admin, slug):
    student, copy = server.new_user(), f"{slug}-copy"
    assert send_plain(admin, slug, TESTS, hidden="true").json()["hidden"] is True
    assert send_plain(admin, slug, TESTS, replace="true").json()["hidden"] is True
    package = admin.get(f"/problems/{slug}/export").content
    admin.post(f"/problems/import?slug={copy}&hidden=true", content=package).raise_for_status()
    for each in (slug, copy):
        refusal(student.get(f"/problems/{each}"), 404)


def roles(response):
    return {
        each["file"]: (each["role"], each["case"], each["public"])
        for each in response.json()["file_roles"]
    }


def test_each_file_s_role_is_listed_with_what_became_public(admin, student, slug):
    tests = {"example1.in": "1 2", "example1.out": "3", "spj.cc": ""}
    tests |= {"counterexample1.in": "2 2", "counterexample1.out": "4"}
    files = [*reference("sum.py", SUM), ("attachments", ("start.py", b"pass"))]

    made = send_plain(admin, slug, tests, files)

    assert roles(made) == {
        "counterexample1.in": ("input", "counterexample1", False),
        "counterexample1.out": ("answer", "counterexample1", False),
        "example1.in": ("input", "example1", True),
        "example1.out": ("answer", "example1", True),
        "spj.cc": ("skipped", None, False),
        "sum.py": ("program", None, False),
        "start.py": ("attachment", None, True),
    }
    assert list(cases_of(student, slug)) == ["example1"]
    assert "Public as samples, with their answers: example1." in made.json()["notes"]
    added = add(admin, slug, {"I.7": "3 4", "O.7": "7", "checker.cpp": ""}, visibility="open")
    assert roles(added) == {
        "I.7": ("input", "7", True),
        "O.7": ("answer", "7", False),
        "checker.cpp": ("skipped", None, False),
    }
    for response, name in ((made, "spj.cc"), (added, "checker.cpp")):
        [warning] = response.json()["warnings"]
        assert warning.startswith(f"No checker is in use from {name}.")


def test_a_package_s_files_are_listed_too(admin, slug):
    response = send_package(admin, slug, modern({"check.cpp": ""}))
    public = {name for name, (_, _, is_public) in roles(response).items() if is_public}
    assert public == {"data/sample/1.in", "data/sample/1.ans", "statement/problem.en.md"}
    assert "No checker is in use from check.cpp" in response.json()["warnings"][0]


def test_a_name_is_used_or_refused(admin, slug):
    send_plain(admin, slug, TESTS).raise_for_status()
    one = {"1.in": "5 5", "1.out": "10"}
    assert add(admin, slug, one, case_name="第 3 周").json()["items"][0]["name"] == "第 3 周"
    assert "files hold 2" in refusal(add(admin, slug, TESTS, case_name="both"), 422)
    assert "give `case_name`" in add(admin, slug, one, name="more").json()["notes"][-1]


def test_a_new_version_keeps_what_it_does_not_replace(admin, student, slug):
    tests = TESTS | {"t/example.in": "0 0", "t/example.out": "0"}
    files = [("attachments", (name, PNG)) for name in ("a.png", "tool.txt", "old.txt")]
    fields = {"statement": "![](a.png)", "comparison": "float_tolerance 0.1", "samples": "data1"}
    send_plain(admin, slug, tests, files + reference("sum.py", SUM), **fields).raise_for_status()
    path, chinese = f"/problems/{slug}", {"title": "求和", "statement": "![图](a.png)"}
    admin.patch(path, json=chinese | {"statement_language": "zh"}).raise_for_status()

    newer = [("attachments", ("tool.txt", b"newer"))]
    made = send_plain(admin, slug, tests | {"t/more.in": "8 8"}, newer, replace=True).json()

    assert (made["comparison"], made["warnings"]) == ("float_tolerance 0.1", [])
    assert chinese.items() <= student.get(f"{path}?lang=zh").json().items()
    stored = {each["name"]: student.get(f"{path}/files/{each['name']}") for each in made["files"]}
    assert {name: each.content for name, each in stored.items()} == {
        "a.png": PNG,
        "old.txt": PNG,
        "tool.txt": b"newer",
    }
    assert list(cases_of(student, slug)) == ["data1"]
    assert admin.get(f"/cases/{cases_of(admin, slug)['more']['id']}/expected").text == "16\n"
    # Another test under a sample's name is not published.
    send_plain(admin, slug, TESTS | {"t/data1.in": "2 1"}, replace=True).raise_for_status()
    assert cases_of(student, slug) == {}


def test_the_comparison_and_the_attachments_can_be_changed(admin, slug):
    send_plain(admin, slug, TESTS, [("attachments", ("old.txt", b"1"))]).raise_for_status()
    path, nearly = f"/problems/{slug}", SUM.replace("a + b", "a + b + 1e-9")

    assert "loosely" in refusal(admin.patch(path, json={"comparison": "loosely"}), 422)
    admin.patch(path, json={"comparison": "float_tolerance 1e-6"}).raise_for_status()
    assert outcome(admin, slug, nearly) == ("AC", 100)
    admin.post(f"{path}/files", files={"file": ("new.txt", b"2")}).raise_for_status()
    assert admin.delete(f"{path}/files/old.txt").status_code == 204
    refusal(admin.delete(f"{path}/files/problem.yaml"), 404)
    add(admin, slug, {"1.in": "5 5", "1.out": "10"}).raise_for_status()

    copy = imported(admin, f"{slug}-copy", unzipped(admin.get(f"{path}/export").content))
    for problem in (admin.get(path).json(), copy):
        assert problem["comparison"] == "float_tolerance 1e-6"
        assert [each["name"] for each in problem["files"]] == ["new.txt"]
    refusal(admin.patch("/problems/battle-city", json={"comparison": ""}), 422)
