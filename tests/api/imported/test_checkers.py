"""Checkers, interactors and input validators that are sent on their own."""

import pytest

from tests.support.checkers import (
    HEADER,
    HUSTOJ_CHECKER,
    INTERACTOR,
    NEGATED_SUM,
    TESTLIB_CHECKER,
    TESTLIB_VALIDATOR,
    with_conventions,
)
from tests.support.explaining import explanation_of, learned_model
from tests.support.packages import (
    ANY_SIGN,
    ASKER,
    DIFFERENCE,
    SMALL_SUMS,
    SUM,
    TWO_NUMBERS,
    imported,
    legacy,
    modern,
    outcome,
    send_package,
    send_plain,
    unzipped,
    zipped,
)

TESTS = {"sample.in": "1 2\n", "sample.out": "3\n", "1.in": "20 22\n", "1.out": "42\n"}
REFERENCE = ("reference", ("sum.py", SUM))
CHECKER = ("checker", ("check.cpp", TESTLIB_CHECKER))
TESTLIB = ("testlib", ("testlib.h", HEADER))
SPECIAL_JUDGE = ("checker", ("特判.py", HUSTOJ_CHECKER))


def send(admin, slug, *files, confirm=None, **fields):
    params = {} if confirm is None else {"confirm": confirm}
    return admin.post(f"/problems/{slug}/validators", files=files, data=fields, params=params)


def listed(admin, slug):
    items = admin.get(f"/problems/{slug}/validators").json()["validators"]
    return [(each["role"], each["convention"], *each["files"]) for each in items]


def test_a_new_problem_takes_testlib_programs_and_its_versions_keep_them(server, admin, slug):
    programs = [REFERENCE, CHECKER, ("input_validator", ("val.cpp", TESTLIB_VALIDATOR))]
    refusal = send_plain(admin, slug, TESTS, programs).json()
    assert refusal["code"] == "testlib-missing"
    assert "MikeMirzayanov/testlib" in refusal["detail"]

    created = send_plain(admin, slug, TESTS | {"spj.cc": "int main() {}"}, [*programs, TESTLIB])
    assert created.json()["warnings"] == []
    assert outcome(admin, slug, NEGATED_SUM) == ("AC", 100)
    student = server.new_user()
    wrong = student.judged(slug, language="python", source=DIFFERENCE)
    assert wrong["verdict"] == "WA"
    assert "secret sum" not in student.get(f"/submissions/{wrong['id']}").text
    assert "secret sum" in admin.get(f"/submissions/{wrong['id']}").text

    again = send_plain(admin, slug, TESTS | {"big.in": "500 1\n"}, replace="true").json()
    assert "The input validator refuses big.\nFAIL out of range" in again["warnings"]
    assert any("check.cpp" in note for note in again["notes"])
    assert outcome(admin, slug, NEGATED_SUM) == ("AC", 100)

    for role in ("input_validator", "checker"):
        assert admin.delete(f"/problems/{slug}/validators/{role}").json()["has_testlib"]
    assert send(admin, slug, CHECKER).status_code == 200
    assert listed(admin, slug) == [("checker", "testlib", "check.cpp", "testlib.h")]


@pytest.mark.parametrize("package", [legacy({".timelimit": "1"}), modern()], ids=["legacy", "new"])
def test_a_checker_is_added_replaced_removed_and_restored(admin, slug, package):
    imported(admin, slug, package)
    added = send(admin, slug, SPECIAL_JUDGE, checker_convention="hustoj").json()
    assert "compared in another way" in added["warnings"][0]
    assert outcome(admin, slug, NEGATED_SUM)[0] == "AC"
    send(admin, slug, ("checker", ("any.py", ANY_SIGN)), checker_convention="kattis")
    assert listed(admin, slug)[0] == ("checker", "kattis", "any.py")

    assert admin.delete(f"/problems/{slug}/validators/checker").status_code == 200
    assert admin.delete(f"/problems/{slug}/validators/checker").status_code == 404
    assert outcome(admin, slug, NEGATED_SUM)[0] == "WA"
    assert admin.post(f"/problems/{slug}/versions/2/restore").status_code == 200
    assert listed(admin, slug)[0] == ("checker", "hustoj", "program.py")
    assert outcome(admin, slug, NEGATED_SUM)[0] == "AC"


def test_a_faulty_program_changes_nothing(admin, slug):
    send_plain(admin, slug, TESTS, [REFERENCE])
    validator = ("input_validator", ("v.py", TWO_NUMBERS))
    for code, file, fields in [
        ("convention-missing", SPECIAL_JUDGE, {}),
        ("convention-invalid", SPECIAL_JUDGE, {"checker_convention": "testlib-interactor"}),
        ("cannot-judge", SPECIAL_JUDGE, {"checker_convention": "kattis"}),
        ("build-failed", ("checker", ("a.py", "(")), {"checker_convention": "hustoj"}),
        ("program-unsupported", ("checker", ("a.txt", "a")), {}),
        ("file-empty", ("checker", ("a.c", " ")), {}),
        ("file-missing", TESTLIB, {}),
        ("inputs-invalid", validator, {"input_validator_convention": "testlib"}),
        (
            "build-failed",
            ("input_validator", ("v.py", "(")),
            {"input_validator_convention": "kattis"},
        ),
    ]:
        assert send(admin, slug, file, **fields).json()["code"] == code
    assert send(admin, "battle-city", CHECKER).json()["code"] == "not-editable"
    assert listed(admin, slug) == []
    assert admin.get(f"/problems/{slug}/versions").json()["items"] == []


def test_a_checker_that_rejects_the_reference_needs_confirming(admin, slug):
    send_plain(admin, slug, TESTS, [REFERENCE])
    picky = ("checker", ("a.py", "import sys\nsys.exit(int(open(sys.argv[3]).read()) > 9)\n"))
    refusal = send(admin, slug, picky, checker_convention="hustoj")
    assert (refusal.status_code, listed(admin, slug)) == (409, [])
    assert "disagrees with the answer of 1" in refusal.json()["detail"]
    assert send(admin, slug, picky, checker_convention="hustoj", confirm=True).status_code == 200


def test_an_interactive_problem_needs_no_answer_files(admin, slug):
    interactor = ("interactor", ("ask.py", INTERACTOR))
    created = send_plain(
        admin, slug, {"1.in": "1 2\n"}, [interactor], interactor_convention="testlib"
    )
    assert created.json()["interactive"]
    added = admin.post(
        f"/problems/{slug}/cases", files={"file": ("t.zip", zipped({"2.in": "3 4"}))}
    )
    assert added.status_code == 201
    assert [outcome(admin, slug, each)[0] for each in (SUM, "print('x')")] == ["AC", "WA"]


def test_an_interactor_comes_and_goes_beside_a_checker(admin, slug):
    send_plain(admin, slug, TESTS, [REFERENCE, SPECIAL_JUDGE], checker_convention="hustoj")
    kattis = send(admin, slug, ("interactor", ("ask.py", ASKER)), interactor_convention="kattis")
    assert kattis.json()["code"] == "validator-count"
    send(admin, slug, ("interactor", ("ask.py", INTERACTOR)), interactor_convention="testlib")
    assert admin.get(f"/problems/{slug}").json()["interactive"]
    assert [outcome(admin, slug, each)[0] for each in (NEGATED_SUM, DIFFERENCE)] == ["AC", "WA"]
    admin.delete(f"/problems/{slug}/validators/interactor")
    assert not admin.get(f"/problems/{slug}").json()["interactive"]

    copy = f"{slug}-copy"
    imported(admin, copy, unzipped(admin.get(f"/problems/{slug}/export").content))
    assert listed(admin, copy) == listed(admin, slug) == [("checker", "hustoj", "program.py")]
    assert outcome(admin, copy, NEGATED_SUM) == ("AC", 100)


def test_counterexamples_use_a_testlib_validator_and_checker(server, admin, slug):
    programs = [REFERENCE, CHECKER, ("input_validator", ("val.cpp", TESTLIB_VALIDATOR)), TESTLIB]
    send_plain(admin, slug, TESTS, programs)
    assert learned_model(admin, slug)["validators"] == ["validator"]
    student = server.new_user()
    wrong = student.judged(slug, language="python", source=SMALL_SUMS.replace("a + b", "-a - b"))
    explanation = explanation_of(student, wrong)
    assert int(explanation["counterexample"]["input"].split()[0]) >= 10
    assert "secret sum" not in str(explanation)


@pytest.mark.parametrize(
    ("path", "convention", "source", "code"),
    [
        ("input_validators/v", "hustoj", "", "convention-invalid"),
        ("output_validators/c", "syzoj", "open('code')", "checker-reads-source"),
    ],
)
def test_a_package_is_refused_for_what_cannot_work(admin, slug, path, convention, source, code):
    package = with_conventions({path: (convention, {"a.py": source})})
    assert send_package(admin, slug, package).json()["code"] == code
