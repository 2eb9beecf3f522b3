"""Submitting programs and answers."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from tests.support.api import SUBMIT, all_items, case_ids, refusal, right_answers
from tests.support.programs import ACCEPTED, BROKEN, SLUG, WRONG

SOURCE_LIMIT = 256 * 1024


def test_a_submission_is_acknowledged_and_then_judged(server, student):
    response = student.post(SUBMIT, json=ACCEPTED)
    assert response.status_code == 202
    submission_id = response.json()["id"]
    assert response.headers["location"] == f"/api/v1/submissions/{submission_id}"

    done = student.verdict_of(submission_id)
    wanted = {
        "user": student.username,
        "problem": SLUG,
        "kind": "source",
        "language": "c",
        "verdict": "AC",
        "score": 100,
    }
    assert {key: done[key] for key in wanted} == wanted
    assert done["time_ms"] >= 0
    assert done["memory_kb"] > 0
    assert datetime.fromisoformat(done["created_at"]).tzinfo
    every_case = [i for kind in ("sample", "open", "hidden") for i in case_ids(server, kind)]
    assert [(c["case_id"], c["verdict"]) for c in done["cases"]] == [(i, "AC") for i in every_case]
    assert student.get(f"/submissions/{submission_id}/source").text == ACCEPTED["source"]


def test_a_compile_error_shows_the_compilers_words(student):
    done = student.judged(SLUG, **BROKEN)
    assert (done["verdict"], done["score"], done["cases"]) == ("CE", 0, [])
    assert "missing" in done["compile_output"]


def test_a_sample_decides_the_verdict_but_earns_no_score(student):
    on_first_sample = '!strcmp(grid[0], "YBEB") && rows == 3 && ftell(stdin) == 18'
    source = ACCEPTED["source"].replace(
        "fewest_turns(start_r, start_c))", f"({on_first_sample}) + fewest_turns(start_r, start_c))"
    )
    done = student.judged(SLUG, language="c", source=source)
    assert (done["verdict"], done["score"]) == ("WA", 100)


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-8-sig"])
def test_a_file_is_judged_and_kept_byte_for_byte(student, encoding):
    data = f"// 坦克大战，广度优先搜索\n{ACCEPTED['source']}".replace("\n", "\r\n").encode(encoding)
    response = student.post(f"{SUBMIT}?wait=true", files={"file": ("作业.c", data)})
    done = response.json()
    assert (response.status_code, done["language"], done["verdict"]) == (201, "c", "AC")
    source = student.get(f"/submissions/{done['id']}/source")
    assert source.content == data
    assert source.headers["content-disposition"].startswith("attachment")


def test_a_given_language_wins_over_the_files_name(student):
    files = {"file": ("a.py", WRONG["source"])}
    assert student.post(SUBMIT, files=files, data={"language": "c"}).json()["language"] == "c"


def test_any_bytes_from_a_program_come_back_as_json(student):
    source = (
        '#include <stdio.h>\nint main(void) { fwrite("a\\0\\xff\\xed\\xa0\\x80", 1, 6, stdout); }'
    )
    assert student.judged(SLUG, language="c", source=source)["cases"][0]["output"][:2] == "a\ufffd"


def test_answers_are_graded_over_all_open_cases(server, student):
    answers = right_answers(server)
    done = student.judged(SLUG, answers=answers)
    assert (done["kind"], done["language"], done["verdict"]) == ("answers", None, "AC")
    assert student.get(f"/submissions/{done['id']}/source").json() == answers

    first, second, *_ = answers
    del answers[first]
    done = student.judged(SLUG, answers=answers | {second: "0"})
    assert [case["verdict"] for case in done["cases"]] == ["WA", "WA", "AC", "AC"]
    assert (done["verdict"], done["score"]) == ("WA", 50)


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ({"json": {}}, 422, "either"),
        ({"json": {**WRONG, "answers": {"3": "1"}}}, 422, "either"),
        ({"json": {"source": "x"}}, 422, "language"),
        ({"json": {"language": "cobol", "source": "x"}}, 422, "c, cpp, python"),
        ({"json": {"language": "java", "source": "x"}}, 422, "does not offer java"),
        ({"json": {"language": "c", "source": " \n"}}, 422, "empty"),
        ({"json": {"language": "c", "code": "x"}}, 422, "code"),
        ({"json": {"answers": {}}}, 422, "empty"),
        ({"json": {"answers": {"open-1": "1"}}}, 422, "not a case id"),
        ({"json": {"answers": {"1": "8"}}}, 422, "not an open case"),
        ({"content": "int main() {}"}, 422, "JSON"),
        ({"files": {"file": ("a.txt", "x")}}, 422, "language"),
        ({"files": {"file": ("a.c", b"\x7fELF")}}, 422, "compiled"),
        ({"files": {"source": ("a.c", "x")}}, 422, "`file`"),
        ({"files": [("file", ("a.c", "x")), ("file", ("a.c", "y"))]}, 422, "a.c"),
        ({"json": {"language": "c", "source": "x" * (SOURCE_LIMIT + 1)}}, 413, "256 KiB"),
        ({"files": {"file": ("a.c", "x" * (SOURCE_LIMIT + 1))}}, 413, "256 KiB"),
        ({"json": {"answers": {"3": "1" * SOURCE_LIMIT}}}, 413, "256 KiB"),
        ({"content": b" " * (2 * 1024 * 1024 + 1)}, 413, "2 MiB"),
    ],
)
def test_a_refused_submission_is_told_why_and_not_stored(student, body, status, words):
    assert words in refusal(student.post(SUBMIT, **body), status)
    assert all_items(student, "/submissions") == []


def test_the_largest_source_fits_however_json_spells_it(student):
    source = WRONG["source"].ljust(SOURCE_LIMIT)
    escaped = "".join(f"\\u{ord(each):04x}" for each in source)
    response = student.post(SUBMIT, content=f'{{"language": "c", "source": "{escaped}"}}')
    assert student.get(f"/submissions/{response.json()['id']}/source").text == source


def test_json_saved_on_windows_is_read(student):
    assert student.post(SUBMIT, content=json.dumps(WRONG).encode("utf-16")).status_code == 202


def test_retries_with_one_key_make_one_submission(server, student):
    def send(client, body=WRONG):
        return client.post(SUBMIT, json=body, headers={"Idempotency-Key": "try-1"})

    with ThreadPoolExecutor(10) as pool:
        ids = {response.json()["id"] for response in pool.map(send, [student] * 10)}
    [stored] = all_items(student, "/submissions")
    assert ids == {stored["id"]}
    assert len(all_items(student, f"/submissions/{stored['id']}/judgings")) == 1
    assert "Idempotency-Key" in refusal(send(student, ACCEPTED), 422)
    assert send(server.new_user()).json()["id"] != stored["id"]
