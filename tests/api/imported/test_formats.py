"""Each feature of the format, from the import to a verdict."""

import pytest

from tests.support.api import refusal
from tests.support.packages import (
    ANY_SIGN,
    ASKER,
    DIFFERENCE,
    GROUPS,
    PNG,
    SMALL_SUMS,
    SUM,
    cases_of,
    draft,
    imported,
    legacy,
    modern,
    outcome,
    scoring,
    sums,
    unzipped,
    zipped,
)

SUM_WITH_DECIMALS = "a, b = map(int, input().split())\nprint(a + b + 1e-9)\n"
NEGATIVE_SUM = "a, b = map(int, input().split())\nprint(-a - b)\n"
FROM_FILE = (
    "import sys\na, b = map(int, input().split())\n"
    "print(open(sys.argv[1]).read() if a == 20 else a + b)\n"
)
ANY_SIGN_IN_C = """#include <stdio.h>
#include <stdlib.h>
#include "codes.h"
int main(int count, char **names) {
    int wanted, got;
    if (fscanf(fopen(names[2], "r"), "%d", &wanted) != 1) return 1;
    return scanf("%d", &got) == 1 && abs(got) == wanted ? RIGHT : WRONG;
}
"""
ONE_SECOND = {".timelimit": "1\n"}
AC, WA = ("AC", 100), ("WA", 0)

JUDGED = {
    "legacy flags": (
        legacy(ONE_SECOND, "validator_flags: float_tolerance 1e-6\n"),
        {SUM_WITH_DECIMALS: AC, DIFFERENCE: WA},
    ),
    "flags of one group": (
        modern(
            {
                "data/sample/test_group.yaml": "output_validator_args: [float_tolerance, 1e-6]\n",
                "data/secret/1.yaml": "output_validator_args: [float_tolerance, 0.001]\n",
            }
        ),
        {SUM_WITH_DECIMALS: WA, f"{SUM[:-2]} + (a < 10) * 1e-9 if a < 10 else a + b)\n": AC},
    ),
    "legacy validator": (
        legacy({**ONE_SECOND, "output_validators/sign.py": ANY_SIGN}, "validation: custom\n"),
        {NEGATIVE_SUM: AC, DIFFERENCE: WA},
    ),
    "validator of several files, with constants": (
        modern(
            {
                "output_validator/check.c": ANY_SIGN_IN_C,
                "output_validator/codes.h": "#define RIGHT {{right}}\n#define WRONG 43\n",
            },
            "constants: {right: 42}\n",
        ),
        {NEGATIVE_SUM: AC, DIFFERENCE: WA},
    ),
    "validator with a build script saved on Windows": (
        modern(
            {
                "output_validator/build": "#!/bin/sh\r\ncp sign.txt sign.py\r\n",
                "output_validator/run": '#!/bin/sh\nexec python3 "$(dirname "$0")/sign.py" "$@"\n',
                "output_validator/sign.txt": ANY_SIGN,
            }
        ),
        {NEGATIVE_SUM: AC},
    ),
    "validator that crashes on a wrong answer": (
        modern({"output_validator/crash.py": ANY_SIGN.replace("43", "0")}),
        {DIFFERENCE: ("JE", 0)},
    ),
    "interactive": (
        modern({"output_validator/ask.py": ASKER}, "type: interactive\n"),
        {SUM: AC, DIFFERENCE: WA},
    ),
    "legacy interactive": (
        legacy({**ONE_SECOND, "output_validators/ask.py": ASKER}, "validation: custom interactive"),
        {SUM: AC, f"{SUM}raise SystemExit(1)\n": ("RE", 0)},
    ),
    "groups": (scoring(), {SUM: AC, SMALL_SUMS: ("WA", 30)}),
    "legacy groups": (
        legacy(
            {
                **GROUPS,
                **ONE_SECOND,
                "data/testdata.yaml": "on_reject: continue\ngrader_flags: ignore_sample\n",
                "data/secret/testdata.yaml": "grader_flags: accept_if_any_accepted\n",
                "data/secret/a/testdata.yaml": "accept_score: 25\ngrader_flags: min\n",
                "data/secret/b/testdata.yaml": "accept_score: 75\ngrader_flags: min\n",
            },
            "type: scoring\n",
        ),
        {SUM: AC, SMALL_SUMS: ("AC", 25)},
    ),
    "draft with a grader of its own": (
        draft(
            {
                "data/testdata.yaml": "grading: custom\non_reject: continue\nrange: 0 10\n",
                "graders/mild.py": "import sys\nsaid = sys.stdin.read()\n"
                "print('AC', 4 if 'WA' in said or '4' in said else 10)\n",
            },
            "type: scoring\n",
        ),
        {SUM: AC, SMALL_SUMS: ("AC", 40)},
    ),
    "a case's arguments and files": (
        modern({"data/secret/2.yaml": "args: [extra]\n", "data/secret/2.files/extra": "42\n"}),
        {FROM_FILE: AC},
    ),
    "unbounded scores count against the best example": (
        legacy(
            {
                **ONE_SECOND,
                "output_validators/more.py": "import sys\n"
                "open(sys.argv[3] + 'score.txt', 'w').write(input())\nsys.exit(42)\n",
            },
            "type: scoring\nvalidation: custom score\n",
        ),
        {SUM: AC, "a, b = map(int, input().split())\nprint((a + b) / 2)\n": ("AC", 50)},
    ),
    "an included driver": (
        modern({"include/python3/__main__.py": "import solution\nsolution.run()\n"}),
        {"def run():\n    print(sum(map(int, input().split())))\n": AC},
    ),
    "included files": (
        modern({"include/python3/adding.py": "def add(a, b):\n    return a + b\n"}),
        {"from adding import add\nprint(add(*map(int, input().split())))\n": AC},
    ),
}


@pytest.mark.parametrize("feature", JUDGED)
def test_a_package_is_judged_as_it_says_and_so_is_its_export(admin, slug, feature):
    files, outcomes = JUDGED[feature]
    imported(admin, slug, files)
    assert {source: outcome(admin, slug, source) for source in outcomes} == outcomes
    imported(admin, f"{slug}-again", unzipped(admin.get(f"/problems/{slug}/export").content))
    source = list(outcomes)[-1]
    assert outcome(admin, f"{slug}-again", source) == outcomes[source]


def test_a_submission_of_several_files_joins_the_included_ones(admin, slug):
    imported(admin, slug, modern({"include/default/reading.py": "words = input().split()\n"}))
    files = {
        "main.py": "import adding, reading\nprint(adding.add(reading.words))\n",
        "adding.py": "def add(words):\n    return sum(map(int, words))\n",
        "reading.py": "words = []\n",
    }
    assert admin.judged(slug, files=files)["verdict"] == "AC"


def test_every_program_of_a_package_runs_in_the_sandbox(admin, slug, tmp_path):
    trespass = f"try:\n    open('{tmp_path}/left', 'w')\nexcept OSError:\n    pass\n"
    changes = {
        "output_validators/sign/build": f"#!/bin/sh\necho > {tmp_path}/left\nexit 0\n",
        "output_validators/sign/run": f"#!/usr/bin/env python3\n{trespass}{ANY_SIGN}",
        "graders/all.py": f"{trespass}print('AC 1')\n",
        "data/testdata.yaml": "grading: custom\n",
        "submissions/accepted/sum.py": trespass + SUM,
    }
    imported(admin, slug, legacy(changes, "validation: custom\n"))
    assert outcome(admin, slug, SUM) == AC
    assert list(tmp_path.iterdir()) == []


def test_a_missing_time_limit_is_derived_with_the_allowance_of_the_language(admin, slug):
    # 0.25 s times 14 is 3.5 s, and Python gets three times the problem's limit.
    busy = f"import time\n{SUM}while a == 20 and time.process_time() < 0.25:\n    pass\n"
    files = legacy({"submissions/accepted/sum.py": busy}, "limits: {time_multiplier: 14}\n")
    problem = imported(admin, slug, files)
    assert problem["time_limit_ms"] == 2000
    assert "derived: accepted/sum.py takes" in problem["notes"][-1]
    assert (problem["title"], problem["statement"].strip()) == ("Sums", "Add $a$ and *b*.")


def test_domjudge_s_variant_as_a_form(admin):
    files = {
        "domjudge-problem.ini": "name = 'Two sums'\r\ntimelimit='2.5'\r\n",
        "problem.pdf": b"%PDF-1.4\r\n",
        **sums("secret", (3, 4)),
    }
    response = admin.post("/problems/import", files={"file": ("Dom Judge.kpp", zipped(files))})
    problem = response.json()
    assert (problem["slug"], problem["title"]) == ("dom-judge", "Two sums")
    assert (problem["time_limit_ms"], problem["kind"]) == (2500, "package")
    assert problem["statement"] == "[problem.pdf](problem.pdf)\n"
    pdf = admin.get("/problems/dom-judge/files/problem.pdf")
    assert (pdf.content, pdf.headers["content-type"]) == (b"%PDF-1.4\r\n", "application/pdf")


def test_data_saved_on_windows_is_tidied(admin, slug):
    changes = {
        "data/secret/1.in": b"\xef\xbb\xbf3 4",
        "data/secret/1.ans": "7\r\n".encode("utf-16"),
    }
    notes = imported(admin, slug, modern(changes))["notes"]
    assert "Converted from UTF-16 to UTF-8: data/secret/1.ans." in notes
    assert "Added the missing final newline: data/secret/1.in." in notes
    case_id = cases_of(admin, slug)["secret/1"]["id"]
    assert admin.get(f"/cases/{case_id}/input").content == b"3 4\n"
    assert outcome(admin, slug, SUM) == AC


def test_only_the_allowed_languages_are_taken(admin, slug):
    assert imported(admin, slug, modern(yaml="languages: [c, cobol]\n"))["languages"] == ["c"]
    body = {"language": "python", "source": SUM}
    refusal(admin.post(f"/problems/{slug}/submissions", json=body), 422)


def test_an_interactive_sample_shows_its_transcript_and_not_its_files(admin, student, slug):
    changes = {"output_validator/ask.py": ASKER, "data/sample/1.interaction": "<1 2\n>3\n"}
    imported(admin, slug, modern(changes, "type: interactive\n"))
    problem = student.get(f"/problems/{slug}").json()
    assert problem["interactive"]
    assert "```\n<1 2\n>3\n```" in problem["statement"]
    assert cases_of(student, slug) == {}


def test_students_get_the_statement_s_pictures_and_the_attachments_only(admin, student, slug):
    changes = {
        "statement/problem.en.md": "![A](a.png) ![B](图.svg) up to {{most}}{{nextsample}}",
        "statement/a.png": PNG,
        "statement/图.svg": "<svg><script>1</script></svg>",
        "statement/solution-a.png": PNG,
        "attachments/tool.html": "<script>1</script>\r\n",
    }
    imported(admin, slug, modern(changes, "constants: {most: 99}\n"))
    problem = student.get(f"/problems/{slug}").json()
    assert problem["statement"].strip() == "![A](a.png) ![B](图.svg) up to 99"
    listed = {file["name"]: file["attachment"] for file in problem["files"]}
    assert listed == {"a.png": False, "图.svg": False, "tool.html": True}

    def get(name):
        return student.get(f"/problems/{slug}/files/{name}")

    assert (get("a.png").content, get("a.png").headers["content-type"]) == (PNG, "image/png")
    assert get("tool.html").content == b"<script>1</script>\r\n"
    assert get("tool.html").headers["content-type"] == "application/octet-stream"
    for name in ("图.svg", "tool.html"):
        assert get(name).headers["content-security-policy"].startswith("sandbox;")
        assert get(name).headers["content-disposition"].startswith("attachment;")
    for name in ("solution-a.png", "data/secret/1.ans", "..%2Fproblem.yaml", "%00"):
        refusal(get(name), 404)
