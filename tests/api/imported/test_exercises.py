"""Function exercises, from setting one to exporting it."""

import json

import pytest

from tests.support.api import finished_judgings, refusal
from tests.support.exercises import PYTHON, SECRET, C
from tests.support.explaining import explanation_of, learned_model
from tests.support.packages import (
    SUM,
    SUM_IN_C,
    imported,
    modern,
    outcome,
    send_package,
    send_plain,
    unzipped,
)
from tests.support.programs import SLUG

STARTER = "def add(a, b):\n    pass  # 你的代码\n"
EXERCISE = {"languages": {"python3": PYTHON.texts(STARTER)}}
FILES = {
    "exercise/python3/starter.py": STARTER.replace("\n", "\r\n").encode("utf-16"),
    "exercise/python3/before.py": PYTHON.before,
    "exercise/python3/after.py": PYTHON.after,
    "submissions/accepted/sum.py": PYTHON.right,
}


def put(admin, slug, **body):
    return admin.put(f"/problems/{slug}/exercise", json=EXERCISE | body)


def test_a_student_sends_a_function_and_never_reads_the_driver(admin, student, slug):
    assert imported(admin, slug, modern(FILES))["warnings"] == []
    problem = student.get(f"/problems/{slug}").json()
    assert problem["starters"] == {"python": STARTER, "pypy": STARTER}
    assert problem["languages"] == problem["drivers"] == ["python", "pypy"]
    assert outcome(student, slug, PYTHON.right) == ("AC", 100)
    sent = f"/problems/{slug}/submissions"
    whole = student.post(sent, json={"language": "c", "source": SUM_IN_C})
    assert "does not take c" in refusal(whole, 422)
    two = student.post(sent, files=[("file", (name, PYTHON.right)) for name in ("main.py", "b.py")])
    assert "only one file" in refusal(two, 422)
    refusal(student.get(f"/problems/{slug}/files/exercise/python3/after.py"), 404)

    learned_model(admin, slug)
    crashed = student.judged(slug, language="python", source=PYTHON.crashing)
    explanation = explanation_of(student, crashed)
    assert explanation["counterexample"]["expected"].strip().isdigit()
    assert [hint["line"] for hint in explanation["hints"]] == [2]
    assert 'main.py", line 2, in add\n    return a // 0' in crashed["cases"][0]["stderr"]
    assert student.get(f"/submissions/{crashed['id']}/source").text == PYTHON.crashing
    program = {"language": "python", "source": PYTHON.misnamed, "input": "1 2"}
    trial = student.post(f"/problems/{slug}/trials?wait=true", json=program).json()
    assert "name 'add' is not defined" in trial["message"]
    assert SECRET not in json.dumps([problem, crashed, explanation, trial])


def test_setting_changing_and_removing(admin, student, slug):
    imported(admin, slug, modern())
    path = f"/problems/{slug}/exercise"
    early = student.judged(slug, language="python", source=PYTHON.right)
    first = admin.get(path).json()
    assert (early["verdict"], first["references"]) == ("WA", {"python3": SUM})
    assert "sum.py gets RE" in refusal(put(admin, slug), 409)
    assert admin.get(path).json() == first

    change = {"references": {"python3": PYTHON.right}, "version": first["version"]}
    assert "drivers change" in refusal(put(admin, slug, **change), 409)
    saved = put(admin, slug, **change, confirm=True).json()
    assert saved["languages"] == EXERCISE["languages"]
    assert "changed since" in refusal(put(admin, slug, **change, confirm=True), 409)
    admin.post(f"/problems/{slug}/rejudge").raise_for_status()
    assert "AC" in [each["verdict"] for each in finished_judgings(admin, early["id"])]

    assert put(admin, slug, whole_programs=True).json()["warnings"] == []
    assert outcome(student, slug, SUM_IN_C, "c") == ("AC", 100)
    both = {"languages": EXERCISE["languages"] | {"c": C.texts("")}}
    misfit = put(admin, slug, **both, references={"c": C.misnamed})
    assert "reference.c does not compile with its driver" in refusal(misfit, 409)
    assert "tried the driver for c" in put(admin, slug, **both, confirm=True).json()["warnings"][-1]

    removed = admin.delete(path, params={"confirm": True}).json()
    assert removed["references"] == {"python3": PYTHON.before + PYTHON.right + PYTHON.after}
    assert outcome(student, slug, SUM) == ("AC", 100)
    number = admin.get(f"/problems/{slug}/versions").json()["items"][0]["number"]
    restored = admin.post(f"/problems/{slug}/versions/{number}/restore").json()
    assert restored["starters"]["python"] == STARTER
    assert outcome(student, slug, C.right, "c") == ("AC", 100)


def test_a_starter_alone_restricts_nothing(admin, student, slug):
    before = imported(admin, slug, modern())
    put(admin, slug, languages={"cpp": {"starter": "// all"}, "cpp20": {"starter": "// new"}})
    after = admin.get(f"/problems/{slug}").json()
    assert after["starters"] == {"cpp": "// all\n", "cpp20": "// new\n", "cpp98": "// all\n"}
    assert (after["languages"], after["revision"]) == (None, before["revision"])


def test_a_plain_problem_keeps_its_exercise_through_versions_and_exports(admin, slug):
    reference = [("reference", ("add.py", PYTHON.right))]
    made = send_plain(admin, slug, {"1.in": "1 2"}, reference, exercise=json.dumps(EXERCISE))
    assert made.status_code == 201, made.text
    again = send_plain(admin, slug, {"1.in": "20 22"}, replace=True).json()
    assert (again["starters"]["python"], again["warnings"]) == (STARTER, [])
    export = unzipped(admin.get(f"/problems/{slug}/export").content)
    whole = PYTHON.before + PYTHON.right + PYTHON.after
    assert export["submissions/accepted/add.py"].decode() == whole
    assert imported(admin, f"{slug}-copy", export)["warnings"] == []
    original, copy = (admin.get(f"/problems/{each}/exercise") for each in (slug, f"{slug}-copy"))
    assert original.json() == copy.json()
    assert outcome(admin, f"{slug}-copy", PYTHON.right) == ("AC", 100)


@pytest.mark.parametrize(
    ("files", "yaml", "cause"),
    [
        ({"exercise/c/append.c": "x"}, "", "only starter, before and after"),
        ({"exercise/c/after.c": "x", "exercise/c/after.h": "x"}, "", "the same part"),
        ({"exercise/cobol/after.cob": "x"}, "", "no driver is in a language"),
        ({"exercise/c/after.c": "x"}, "languages: python3\n", "has a driver"),
        ({"exercise/c/starter.c": "x" * 10**6}, "", "past the limit"),
        ({"exercise/exercise.yaml": "whole_program: true"}, "", "whole_program"),
    ],
)
def test_a_faulty_exercise_is_refused(admin, slug, files, yaml, cause):
    assert cause in refusal(send_package(admin, slug, modern(files, yaml)), 413, 422)


def test_bad_requests_name_their_cause(admin, slug):
    assert "grid problem" in refusal(put(admin, SLUG), 422)
    assert "python3" in refusal(put(admin, SLUG, languages={"../py": {}}), 422)
    assert "exercise" in refusal(send_plain(admin, slug, {"1.in": ""}, exercise="{"), 422)
