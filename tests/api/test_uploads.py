"""Uploading maps."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.api import CASES, refusal, sql, upload
from tests.support.processes import upload_solver
from tests.support.programs import CLASSIC_ANSWER, CLASSIC_MAP, SLUG, corridor, zipped

MIB = 1024 * 1024
SHORT_ROW = "3 4\nYBEB\nEER\nSSTE\n0 0\n"
LARGEST_MAP = "300 300\nY" + "E" * 299 + "\n" + ("B" * 300 + "\n") * 298 + "E" * 299 + "T\n"


@pytest.fixture
def admin(own_server):
    return own_server.admin


def stored(server):
    return [sql(server, f"SELECT count(*) FROM {each}") for each in ("cases", "blobs", "revisions")]


def test_a_raw_body_makes_one_hidden_case(admin):
    text = corridor(5).removesuffix("0 0\n") + corridor(7)
    # This is the type that curl gives to --data-binary.
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    response = admin.post(CASES, content=text, headers=headers)
    assert response.status_code == 201
    assert response.json()["notes"] == []
    [case] = response.json()["items"]
    assert (case["visibility"], case["maps"], case["expected_output"]) == ("hidden", 2, "5\n7\n")
    assert admin.get(f"/cases/{case['id']}/input").text == text
    assert admin.get(f"/cases/{case['id']}/expected").text == "5\n7\n"


def test_a_file_from_windows_is_stored_as_canonical_text(admin):
    data = corridor(9).replace("\n", "\r\n").encode("utf-16")
    body = admin.post(f"{CASES}?visibility=open", files={"file": ("第3周.txt", data)}).json()
    [case] = body["items"]
    assert case["name"].startswith("第3周")
    assert case["visibility"] == "open"
    assert "UTF-16" in " ".join(body["notes"])
    assert admin.get(f"/cases/{case['id']}/input").content == corridor(9).encode()


@pytest.mark.parametrize("as_form", [False, True])
def test_a_zip_makes_a_case_for_each_file(admin, as_form):
    data = zipped({"week/1.txt": corridor(11), "week/2.txt": corridor(12), "week/.DS_Store": "x"})
    body = {"files": {"file": ("week.zip", data)}} if as_form else {"content": data}
    items = admin.post(CASES, **body).json()["items"]
    assert [case["expected_output"] for case in items] == ["11\n", "12\n"]


def test_repeated_maps_make_a_new_case_with_a_note(admin):
    body = admin.post(CASES, content=CLASSIC_MAP).json()
    assert body["items"][0]["expected_output"] == CLASSIC_ANSWER
    [note] = body["notes"]
    assert "repeats" in note
    assert "sample-1" in note


@pytest.mark.parametrize(
    ("name", "data", "status", "words"),
    [
        ("maps.txt", SHORT_ROW, 422, ["maps.txt, line 3", "3", "4"]),
        ("a.zip", zipped({"1.txt": corridor(21), "2.txt": SHORT_ROW}), 422, ["2.txt", "line 3"]),
        ("a.zip", b"Rar!\x1a\x07\x00" + bytes(40), 422, ["a.zip", "RAR"]),
        ("empty.txt", b"", 422, ["empty.txt"]),
        ("dog.txt", "2 2 1\nSD\n..\n0 0 0\n", 422, ["tempter-of-the-bone"]),
        ("a.zip", zipped({"1.txt": b"E" * (33 * MIB)}), 413, ["32 MiB"]),
        ("a.zip", zipped({f"{n}.txt": corridor(2) for n in range(501)}), 413, ["500 files"]),
        ("many.txt", "2 2\nYT\nEE\n" * 10_001, 413, ["10,000 maps"]),
        ("huge.txt", b"E" * (16 * MIB + 1), 413, ["16 MiB"]),
    ],
    ids=["row", "half", "rar", "empty", "other", "unpacked", "files", "maps", "size"],
)
def test_a_refused_upload_names_its_cause_and_stores_nothing(own_server, name, data, status, words):
    before = stored(own_server)
    detail = refusal(own_server.admin.post(CASES, files={"file": (name, data)}), status)
    assert all(word in detail for word in words), detail
    assert stored(own_server) == before


def test_a_visibility_that_would_not_count_is_refused(admin):
    files = {"file": ("a.txt", corridor(2))}
    assert "URL" in refusal(admin.post(CASES, files=files, data={"visibility": "open"}), 422)
    assert "visibility" in refusal(admin.post(f"{CASES}?visibility=public", files=files), 422)


def test_no_answer_may_outgrow_the_output_limit(own_server, admin):
    long_answer = "2 2\nYT\nEE\n" * 600
    assert admin.patch(f"/problems/{SLUG}", json={"output_limit_kb": 1}).status_code == 200
    before = stored(own_server)
    response = admin.post(CASES, content=zipped({"1.txt": corridor(22), "2.txt": long_answer}))
    assert "output limit" in refusal(response, 422)
    assert stored(own_server) == before

    admin.patch(f"/problems/{SLUG}", json={"output_limit_kb": 1024})
    upload(own_server, long_answer)
    assert "1,200" in refusal(admin.patch(f"/problems/{SLUG}", json={"output_limit_kb": 1}), 422)


def test_other_requests_are_answered_while_an_upload_is_solved(own_server, admin):
    with ThreadPoolExecutor(1) as pool:
        uploading = pool.submit(upload, own_server, LARGEST_MAP * 20)
        solver = upload_solver(own_server)
        os.kill(solver, signal.SIGSTOP)
        try:
            assert own_server.new_user().get("/problems").status_code == 200
            assert not uploading.done()
        finally:
            os.kill(solver, signal.SIGCONT)
    assert uploading.result()["maps"] == 20


def test_a_solver_that_is_killed_stores_nothing(own_server, admin):
    before = stored(own_server)
    with ThreadPoolExecutor(1) as pool:
        uploading = pool.submit(admin.post, CASES, content=LARGEST_MAP * 50)
        os.kill(upload_solver(own_server), signal.SIGKILL)
    assert "Nothing was stored" in refusal(uploading.result(), 503)
    assert stored(own_server) == before
