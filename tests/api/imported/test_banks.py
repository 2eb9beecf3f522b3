"""Importing banks through the API, and judging what they held."""

import pytest

from tests.support.access import staff_elsewhere
from tests.support.api import refusal
from tests.support.banks import (
    as_upload,
    fps,
    fps_picture,
    fps_test,
    hydro,
    hydro_case,
    item,
    polygon,
    polygon_program,
    tag,
)
from tests.support.checkers import HEADER, HUSTOJ_CHECKER, INTERACTOR, NEGATED_SUM, TESTLIB_CHECKER
from tests.support.explaining import learned_model
from tests.support.packages import (
    DIFFERENCE,
    PNG,
    SMALL_SUMS,
    SUM,
    modern,
    outcome,
    send_plain,
    unzipped,
    written,
    zipped,
)
from tests.support.server import run_command, wait_until

ROUTE = "/problems/import-many"
SOLUTION = tag("solution", SUM, language="Python")
# As testlib calls it: the output before the answer.
PYTHON_TESTLIB_CHECKER = HUSTOJ_CHECKER.replace("wanted, got", "got, wanted")


def send(client, bank, status=201, testlib=None, **query):
    files = {"file": ("bank", as_upload(bank))} | (
        {"testlib": ("testlib.h", testlib)} if testlib else {}
    )
    response = client.post(ROUTE, params=query, files=files)
    assert response.status_code == status, response.text
    return response.json()


def slugs(result):
    return [each["slug"] for each in result["items"]]


def finished(client, result):
    def look():
        status = client.get(f"/problem-imports/{result['id']}").json()
        return status if status["state"] == "done" else None

    return wait_until(look, "the import")


def staged(server):
    return server.sql("SELECT count(*) FROM packages WHERE problem_id IS NULL")[0][0]


def test_an_fps_bank_is_judged_and_its_faulty_problems_are_named(server, admin, slug):
    picture = {
        "description": tag("description", '<img src="a.png">'),
        "more": fps_picture("a.png") + SOLUTION,
    }
    bank = fps(
        item(slug, **picture),
        item("Broken checker", tag("spj", "int main( {", language="C")),
        item("Essay", tag("spj", "text judge", language="Text")),
        item(f"{slug} signs", tag("spj", HUSTOJ_CHECKER, language="Python")),
        item(f"{slug} wrong", tag("solution", DIFFERENCE, language="Python")),
    )
    response = admin.post(ROUTE, content=bank)
    assert response.status_code == 201, response.text
    result = response.json()
    assert slugs(result) == [slug, f"{slug}-signs", f"{slug}-wrong"]
    assert [(each["title"], each["code"]) for each in result["refused"]] == [
        ("Broken checker", "build-failed"),
        ("Essay", "problem-type"),
    ]
    assert "disagrees with the answer" in result["items"][2]["notes"][0]
    student = server.new_user()
    assert outcome(student, slug, SUM) == ("AC", 100)
    assert outcome(student, slug, SMALL_SUMS) == ("WA", 50)
    assert outcome(student, f"{slug}-signs", NEGATED_SUM) == ("AC", 100)
    assert outcome(student, f"{slug}-signs", DIFFERENCE) == ("WA", 0)
    assert student.get(f"/problems/{slug}/files/picture-1.png").content == PNG
    assert learned_model(admin, slug)["state"] == "needs_approval"
    assert staged(server) == 0


def test_a_figure_must_keep_its_layout_also_after_an_export(admin, slug):
    tests = tag("test_input", "2") + tag("test_output", " *\n***\n")
    send(admin, fps(item(slug, sample="", tests=tests)))
    exported = admin.get(f"/problems/{slug}/export").content
    public = {path: data for path, data in unzipped(exported).items() if path.startswith("data/")}
    assert not any(b"line_sensitive" in data for data in public.values())
    admin.post(
        "/problems/import", params={"slug": f"{slug}-b"}, content=exported
    ).raise_for_status()
    for each in (slug, f"{slug}-b"):
        assert outcome(admin, each, "print(' * '); print('***', end='')") == ("AC", 100)
        assert outcome(admin, each, "print('*'); print('***')") == ("WA", 0)


def test_a_function_exercise_from_fps(server, admin, slug):
    parts = {
        "template": "def add(a, b):\n    pass\n",
        "append": "print(add(*map(int, input().split())))\n",
    }
    send(
        admin,
        fps(
            item(slug, "".join(tag(name, text, language="Python") for name, text in parts.items()))
        ),
    )
    student = server.new_user()
    assert outcome(student, slug, "def add(a, b):\n    return a + b") == ("AC", 100)
    shown = student.get(f"/problems/{slug}").text
    assert "def add" in shown and "input().split" not in shown


def test_hydro_subtasks_and_a_checker(admin, slug):
    subtasks = [
        {"id": 1, "score": 30, "cases": [hydro_case(1)]},
        {"id": 2, "score": 70, "if": [1], "cases": [hydro_case(2)]},
    ]
    config = {"subtasks": subtasks, "checker_type": "hustoj", "checker": "chk.py"}
    send(admin, hydro(config, {"testdata/chk.py": HUSTOJ_CHECKER}, pid=slug))
    assert outcome(admin, slug, NEGATED_SUM) == ("AC", 100)
    assert outcome(admin, slug, SMALL_SUMS) == ("WA", 30)
    assert outcome(admin, slug, "print(42)") == ("WA", 0)


def test_an_interactive_polygon_package(admin, slug):
    assets = polygon_program("interactor", "i.py") + polygon_program("checker", "c.py")
    send(
        admin,
        polygon({"i.py": INTERACTOR, "c.py": PYTHON_TESTLIB_CHECKER}, assets=assets, name=slug),
    )
    assert outcome(admin, slug, NEGATED_SUM) == ("AC", 100)
    assert outcome(admin, slug, SMALL_SUMS) == ("WA", 0)


def test_testlib_comes_from_the_instructor(admin, slug):
    bank = fps(item(slug, tag("tpj", TESTLIB_CHECKER, language="C++")))
    assert "testlib.h" in refusal(admin.post(ROUTE, content=bank), 422)
    send(admin, bank, testlib=HEADER)
    assert outcome(admin, slug, NEGATED_SUM) == ("AC", 100)
    assert outcome(admin, slug, DIFFERENCE) == ("WA", 0)
    assert admin.post("/problems/import", params={"slug": slug}, content=bank).status_code == 201


def test_a_preview_stores_no_problem_until_some_are_chosen(server, admin, slug):
    remote = item(f"{slug} c", tag("remote_oj", "elsewhere"), tests="")
    preview = send(
        admin, fps(item(f"{slug} a"), item(f"{slug} b"), remote), 200, dry_run=True, hidden=True
    )
    assert slugs(preview) == [f"{slug}-a", f"{slug}-b"]
    assert [each["state"] for each in preview["refused"]] == ["doubtful"]
    assert admin.get(f"/problems/{slug}-a").status_code == 404
    start = f"/problem-imports/{preview['id']}/start"
    assert "no problem number 4" in refusal(admin.post(start, json={"only": [4]}), 422)
    result = admin.post(start, json={"only": [2, 3]}).json()
    assert slugs(result) == [f"{slug}-b", f"{slug}-c"]
    assert "another site" in result["items"][1]["warnings"][0]
    assert admin.get(f"/problems/{slug}-a").status_code == 404
    assert server.new_user().get(f"/problems/{slug}-b").status_code == 404
    refusal(admin.post(start), 409)
    assert staged(server) == 0


def test_a_discarded_preview_leaves_nothing(server, admin, slug):
    preview = send(admin, fps(item(slug)), 200, dry_run=True)
    admin.post(f"/problem-imports/{preview['id']}/stop").raise_for_status()
    assert [each["state"] for each in finished(admin, preview)["others"]] == ["left_out"]
    assert (admin.get(f"/problems/{slug}").status_code, staged(server)) == (404, 0)


def test_the_second_time_replaces_nothing_unless_asked(server, admin, slug):
    def states(bank, client=admin, **query):
        return [(each["slug"], each["state"]) for each in send(client, bank, **query)["items"]]

    first, changed = item(slug), item(slug, tests=fps_test(20, 22))
    assert states(fps(first)) == [(slug, "created")]
    assert states(fps(first)) == [(slug, "unchanged")]
    assert states(fps(changed), replace=True) == [(slug, "updated")]
    assert outcome(admin, slug, "print(sum(map(int, input().split())))") == ("AC", 100)
    third = item(slug, tests=fps_test(5, 5))
    assert states(fps(first, third)) == [(slug, "unchanged"), (f"{slug}-2", "created")]
    stranger = staff_elsewhere(server)[1]
    assert states(fps(first), stranger, replace=True) == [(f"{slug}-3", "created")]
    assert (
        slugs(send(admin, fps(item("New"), item("Battle City")), prefix=""))[1] == "battle-city-2"
    )


def test_a_large_bank_is_followed_checked_afterwards_and_undone(server, admin, slug):
    items = [item(f"n{n}") for n in range(12)]
    items[3] = item("n3", tag("solution", DIFFERENCE, language="Python"))
    items[4] = item("n4", tag("spj", "raise SystemExit(1)", language="Python") + SOLUTION)
    response = admin.post(ROUTE, params={"wait": False, "prefix": f"{slug}-"}, content=fps(*items))
    assert response.status_code == 202
    assert response.headers["location"].endswith(f"/problem-imports/{response.json()['id']}")
    result = finished(admin, response.json())
    assert (result["done"], result["total"], result["unchecked"]) == (12, 12, 0)
    assert [each["title"] for each in result["items"] if each["warnings"]] == ["n3"]
    assert [each["code"] for each in result["refused"]] == ["cannot-judge"]
    assert outcome(admin, f"{slug}-n0", SUM) == ("AC", 100)
    undone = admin.post(f"/problem-imports/{result['id']}/undo").json()
    assert slugs(undone) == [f"{slug}-n0"]
    assert "has 1 submission" in undone["items"][0]["notes"][0]
    assert admin.get(f"/problems/{slug}-n1").status_code == 404


@pytest.mark.parametrize(
    ("query", "content", "cause"),
    [
        ({}, b"", "empty"),
        ({}, zipped({"a.txt": "1"}), "FPS, Hydro, Polygon or Kattis"),
        ({}, fps(item(), doctype='<!DOCTYPE fps [<!ENTITY a "b">]>'), "never expanded"),
        ({"dryrun": True}, fps(item()), "dryrun"),
        ({"only": "2"}, fps(item()), "no problem number 2"),
        ({"only": "3-1"}, fps(item()), "as in 1,4-6"),
        ({"prefix": "A B"}, fps(item()), "prefix"),
    ],
    ids=range(7),
)
def test_a_bad_request_names_its_cause(admin, query, content, cause):
    assert cause in refusal(admin.post(ROUTE, params=query, content=content), 422)


def test_the_route_for_one_problem_converts_it_or_names_the_format(admin, slug):
    def send_one(bank, **query):
        return admin.post(
            "/problems/import", params={"slug": slug, **query}, content=as_upload(bank)
        )

    assert "2 in the format of FPS: A, B" in refusal(send_one(fps(item("A"), item("B"))), 422)
    assert send_one(polygon()).json()["created"]
    uneven = hydro({"cases": [hydro_case(1), hydro_case(2, time="2s")]})
    assert "different limits" in refusal(send_one(uneven), 409)
    assert send_one(uneven, confirm=True).json()["time_limit_ms"] == 2000


def test_the_command(server, admin, slug, tmp_path):
    files = {f"{slug}/{path}": data for path, data in modern().items()}
    path = written(files | hydro({"type": "objective"}), tmp_path / "bank")

    def run(*flags):
        done = run_command("problem", "import-many", path, *flags, "--data-dir", server.data_dir)
        return done.returncode, done.stdout.decode()

    code, said = run("--dry-run")
    assert (code, admin.get(f"/problems/{slug}").status_code) == (1, 404)
    assert f"2 ready     {slug}  Sums" in said and "written answers" in said
    assert run("--only", "2") == (0, f"   2 created   {slug}  Sums\n1 created.\n")
    assert outcome(admin, slug, SUM) == ("AC", 100)


def test_a_solution_that_does_not_work_here_gives_way_to_one_that_does(admin, slug):
    solutions = (
        tag("solution", "int main() { return undeclared; }", language="C")
        + tag("solution", "print(sum(map(int, raw_input().split())))", language="Python")
        + tag("solution", SUM, language="Python")
    )
    solutions += tag("solution", "int main() { return 9; }", language="C")
    tests = fps_test(3, 4) + tag("test_input", "20 22\n")
    [made] = send(admin, fps(item(slug, solutions, tests=tests)))["items"]
    assert made["warnings"] == []
    assert outcome(admin, slug, SMALL_SUMS) == ("WA", 50)


def test_replacing_corrects_a_checker_s_convention(admin, slug):
    def state(convention):
        config = {"checker_type": convention, "checker": "chk.py"}
        bank = hydro(config, {"testdata/chk.py": HUSTOJ_CHECKER}, pid=slug)
        return send(admin, bank, replace=True)["items"][0]["state"]

    assert list(map(state, ("testlib", "hustoj", "hustoj"))) == ["created", "updated", "unchanged"]
    removed = admin.delete(f"/problems/{slug}/validators/checker", params={"confirm": True})
    assert removed.status_code == 200
    exported = unzipped(admin.get(f"/problems/{slug}/export").content)
    assert b"case_sensitive" in exported["data/secret/testdata.yaml"]


def test_a_new_version_from_tests_keeps_what_programs_are_built_with(admin, slug):
    config = {"user_extra_files": ["adding.py"], "langs": ["py.py3"]}
    bank = hydro(config, {"testdata/adding.py": "def add(a, b):\n    return a + b\n"}, pid=slug)
    driver = tag("append", "print(add(*map(int, input().split())))", language="Python")
    scored = fps_test(3, 4, name="a[30]") + fps_test(5, 6, name="b[70]")
    send(admin, bank | {"more.xml": fps(item(f"{slug} b", driver, tests=scored))})
    for each in (slug, f"{slug}-b"):
        made = send_plain(admin, each, {"1.in": "1 2", "1.out": "3"}, replace=True).json()
        assert made["languages"] == ["python", "pypy"]
    program = "from adding import add\nprint(add(*map(int, input().split())))"
    assert outcome(admin, slug, program) == ("AC", 100)
    assert outcome(admin, f"{slug}-b", "def add(a, b):\n    return a + b") == ("AC", 100)
