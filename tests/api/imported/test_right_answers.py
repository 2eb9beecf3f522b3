"""What is stored must accept a right program: tests in any encoding, and working validators."""

import hashlib

import pytest

from tests.support.api import refusal
from tests.support.packages import (
    ANY_SIGN,
    ASKER,
    SUM,
    cases_of,
    imported,
    legacy,
    modern,
    outcome,
    send_package,
    send_plain,
    zipped,
)

ONE_SECOND = {".timelimit": "1\n"}
NO_ACCEPTED = {"submissions/accepted/sum.py": None}
CRASHES = {"output_validators/check.py": "import sys\nsys.exit(no_such_name)\n"}
SEVEN_POINTS = "import sys\nopen(sys.argv[3] + 'score.txt', 'w').write('7')\n"
SCORES = {"output_validators/check.py": SEVEN_POINTS + ANY_SIGN}
CUSTOM, SCORED = "validation: custom\n", "validation: custom\ntype: scoring\n"
REFERENCE = [("reference", ("sum.py", SUM.encode()))]


def printing(*texts):
    return f"print({list(texts)!a}[int(input())])"


def numbered(*answers):
    files = {f"{number}.in": f"{number}\r\n" for number in range(len(answers))}
    return files | {f"{number}.out": answer for number, answer in enumerate(answers)}


@pytest.mark.parametrize(
    ("texts", "saved", "fields"),
    [
        (["上——下", "朱镕基·喆"], lambda text: f"{text}\r\n".encode("gbk"), {}),
        (["IMPOSSÍVEL"], lambda text: f"{text}\r\n".encode("cp1252"), {}),
        (["НЕТ"], lambda text: text.encode("cp1251"), {"encoding": "windows-1251"}),
        (["7\x1a", "8\r\n\x1a\x1a", "9\r\n\x1a\r\n"], str.encode, {}),
    ],
    ids=["GBK", "Windows-1252", "Windows-1251", "Ctrl-Z"],
)
def test_answers_are_read_as_sources_are(admin, slug, texts, saved, fields):
    send_plain(admin, slug, numbered(*map(saved, texts)), **fields).raise_for_status()
    source = printing(*(text.rstrip("\x1a\r\n") for text in texts))
    assert outcome(admin, slug, source) == ("AC", 100)


def test_a_detected_encoding_is_shown_with_its_result(admin, slug):
    notes = send_plain(admin, slug, numbered("没有答案".encode("gbk"))).json()["notes"]
    assert any(note.startswith('0.out now reads "没有答案".') for note in notes)


def store_byte_for_byte(server, slug, answers):
    """Gives the problem's cases these answers, past all tidying."""
    attached = [("file", (f"{number}.bin", data)) for number, data in enumerate(answers)]
    server.admin.post(f"/problems/{slug}/files", files=attached).raise_for_status()
    for case, data in zip(cases_of(server.admin, slug).values(), answers, strict=True):
        digest = hashlib.sha256(data).hexdigest()
        server.sql("UPDATE cases SET expected_sha256 = ? WHERE id = ?", digest, case["id"])


@pytest.mark.parametrize(
    ("stored", "asked", "texts"),
    [
        (
            ["上――下\n".encode(), "朱镕基总理\n".encode("gbk"), b"3\r\n\x1a", "对\n".encode()],
            {},
            ["上——下", "朱镕基总理", "3", "对"],
        ),
        (
            [
                "ДА".encode("cp1251").decode("gb2312").encode(),
                "НЕТ\n".encode("cp1251"),
                "Я\n".encode(),
            ],
            {"encoding": "windows-1251"},
            ["ДА", "НЕТ", "Я"],
        ),
        (
            ["剪枝\n".encode("gbk").decode("big5").encode(), b"1\n"],
            {"encoding": "gbk", "read_as": "big5"},
            ["剪枝", "1"],
        ),
    ],
    ids=["detected", "named", "misread"],
)
def test_stored_answers_are_corrected_on_request(server, admin, slug, stored, asked, texts):
    send_plain(admin, slug, numbered(*["?"] * len(stored))).raise_for_status()
    store_byte_for_byte(server, slug, stored)
    before, path = cases_of(admin, slug), f"/problems/{slug}/corrections"

    preview = admin.post(path, json=asked | {"dry_run": True}).json()["items"]
    assert [each["after"] for each in preview if each["after"]] == [
        t for t in texts[:-1] if t != "3"
    ]
    assert len(preview) == len(texts) - 1
    assert admin.post(path, json=asked | {"cases": []}).json()["items"] == []
    assert cases_of(admin, slug) == before

    assert admin.post(path, json=asked).json()["items"] == preview
    assert cases_of(admin, slug).keys() == before.keys()
    assert outcome(admin, slug, printing(*texts)) == ("AC", 100)
    assert "taken the place" in refusal(admin.post(f"/cases/{before['0']['id']}/restore"), 409)
    newest = admin.get(f"/problems/{slug}/versions").json()["items"][0]
    admin.post(f"/problems/{slug}/versions/{newest['number']}/restore").raise_for_status()
    assert cases_of(admin, slug) == before


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (legacy(ONE_SECOND | CRASHES, CUSTOM), "no_such_name"),
        (legacy(ONE_SECOND | CRASHES | NO_ACCEPTED, CUSTOM), "no_such_name"),
        (legacy(SCORES, SCORED), "needs `validation: custom score`"),
        (legacy(ONE_SECOND | SCORES | NO_ACCEPTED, SCORED), "needs `validation: custom score`"),
        (modern({"output_validator/no.py": "raise SystemExit(43)\n"}), "rejects the answer files"),
        (
            modern({"output_validator/a.py": ASKER.replace("42", "0")}, "type: interactive\n"),
            "code 0",
        ),
        (
            legacy(
                ONE_SECOND | {"graders/g.py": "1 / 0\n", "data/testdata.yaml": "grading: custom"}
            ),
            "ZeroDivisionError",
        ),
        (
            legacy(
                ONE_SECOND | NO_ACCEPTED | {"data/testdata.yaml": "range: 0 2"}, "type: scoring\n"
            ),
            "outside its range",
        ),
    ],
    ids=["crash", "crash alone", "score", "score alone", "no", "interactive", "grader", "range"],
)
def test_a_problem_that_cannot_judge_a_right_answer_is_not_stored(admin, slug, files, cause):
    assert cause in refusal(send_package(admin, slug, files), 422)
    refusal(admin.get(f"/problems/{slug}"), 404)


def test_an_answer_that_the_reference_disagrees_with_is_named(admin, slug):
    tests = {"good.in": "1 2", "good.out": "3", "typo.in": "2 2", "typo.out": "5", "c.in": "4 4"}
    [warning] = send_plain(admin, slug, tests, REFERENCE).json()["warnings"]
    assert warning.startswith("The reference program sum.py disagrees with the answer of typo.")

    more = {"d.in": "1 1", "d.out": "2", "e.in": "5 5", "e.out": "11", "f.in": "x", "f.out": "1"}
    wrong, crashed = admin.post(f"/problems/{slug}/cases", content=zipped(more)).json()["warnings"]
    assert 'answer of e. e: Item 1 of the output is "10", not "11".' in wrong
    assert "gets RE on f." in crashed

    assert imported(admin, f"{slug}-b", modern())["warnings"] == []
    [warning] = imported(admin, f"{slug}-b", modern({"data/secret/2.ans": "41\n"}))["warnings"]
    assert "the answer of secret/2." in warning
