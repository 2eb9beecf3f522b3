"""Running a program on its author's own input."""

import pytest

from tests.support.api import SUBMIT, all_items, refusal
from tests.support.programs import SLUG, WRONG
from tests.support.server import Server, Worker, wait_until

TRIALS = f"/problems/{SLUG}/trials"
SHOW_INPUT = "import sys\nprint(sys.stdin.buffer.read())\nprint('note', file=sys.stderr)\n"


def tried(client, source, language="python", **fields):
    body = {"language": language, "source": source, **fields}
    response = client.post(TRIALS, params={"wait": True}, json=body)
    assert response.status_code == 201, response.text
    assert response.headers["location"] == f"/api/v1/trials/{response.json()['id']}"
    return response.json()


def test_a_trial_shows_both_streams_and_is_no_submission(student):
    trial = tried(student, SHOW_INPUT, input="1 2\r\nYT\r\n0 0")
    assert (trial["status"], trial["failure"], trial["exit_code"]) == ("done", None, 0)
    assert (trial["stdout"], trial["stderr"]) == ("b'1 2\\nYT\\n0 0\\n'\n", "note\n")
    assert trial["memory_kb"] > 0
    assert all_items(student, "/submissions") == []
    assert "正常结束" in student.get(f"/trials/{trial['id']}?lang=zh").json()["message"]


def test_files_saved_on_windows_work(student):
    files = {"file": ("a.py", SHOW_INPUT), "input": ("in.txt", "1 2\r\n".encode("utf-16"))}
    trial = student.post(TRIALS, params={"wait": True}, files=files).json()
    assert (trial["language"], trial["stdout"]) == ("python", "b'1 2\\n'\n")


def test_a_program_may_have_several_files(student):
    files = {"maze.py": "size = 7", "start.py": "import maze\nprint(maze.size)"}
    body = {"files": files, "entry_point": "start.py"}
    assert student.post(TRIALS, params={"wait": True}, json=body).json()["stdout"] == "7\n"


def test_a_compile_error_has_hints(student):
    trial = tried(student, "int main(void) {\n  return 0；\n}\n", "c")
    assert (trial["failure"], trial["time_ms"]) == ("CE", None)
    assert "error" in trial["compile_output"]
    assert [hint["line"] for hint in trial["hints"]] == [2]


def test_a_crash_keeps_what_was_printed(student):
    trial = tried(student, "import os\nos.write(1, b'a\\0\\xff')\nraise SystemExit(3)\n")
    assert (trial["failure"], trial["exit_code"], trial["stdout"]) == ("RE", 3, "a\ufffd\ufffd")
    assert "3" in trial["message"]


def test_the_problems_limits_apply(student):
    trial = tried(student, "for _ in range(200): print('a' * 1_000_000)\n")
    assert trial["failure"] == "OLE"
    assert trial["stdout"] == "a" * 65_536 + "\n[cut]"


@pytest.mark.parametrize(
    ("sent", "status", "cause"),
    [
        ({"json": WRONG | {"input": "a" * (2**20 + 1)}}, 413, "The input is"),
        ({"json": WRONG | {"language": "cobol"}}, 422, "cobol"),
        ({"json": {"input": "1"}}, 422, "`source`"),
        ({"files": {"input": ("a", "1")}}, 422, "no file in a field"),
        ({"json": WRONG | {"stdin": "1"}}, 422, "stdin"),
        ({"files": {"file": ("a.py", "pass"), "stdin": ("a", "1")}}, 422, "stdin"),
    ],
)
def test_refusals(student, sent, status, cause):
    assert cause in refusal(student.post(TRIALS, **sent), status)


def test_old_trials_are_deleted_with_their_files(server, student):
    old, recent = tried(student, "pass")["id"], tried(student, "pass")["id"]
    server.sql("UPDATE trials SET finished_at = '2020-01-01 00:00:00' WHERE id = ?", old)
    tried(student, "pass")
    refusal(student.get(f"/trials/{old}"), 404)
    assert server.sql("SELECT name FROM trial_files WHERE trial_id = ?", old) == []
    assert student.get(f"/trials/{recent}").status_code == 200


@pytest.mark.slow
def test_the_quota_the_order_and_the_cap_on_attempts_with_a_separate_worker(tmp_path):
    with Server(tmp_path, workers=0, languages="c", submissions_per_minute=3) as server:
        eager, other = server.new_user(), server.new_user()
        first, second, poison = (eager.post(TRIALS, json=WRONG).json()["id"] for _ in range(3))
        assert "3 trial runs a minute" in refusal(eager.post(TRIALS, json=WRONG), 429)
        others = other.post(TRIALS, json=WRONG).json()["id"]
        assert eager.post(SUBMIT, json=WRONG).status_code == 202
        assert eager.get(f"/trials/{first}").json()["status"] == "queued"
        server.sql("UPDATE trials SET attempts = 3 WHERE id = ?", poison)

        with Worker(server, tmp_path / "worker"):
            wait_until(lambda: not server.sql("SELECT id FROM trials WHERE finished_at IS NULL"))
        ended = server.sql("SELECT id, failure, finished_at FROM trials ORDER BY finished_at")
        assert [row[:2] for row in ended] == [
            (first, None),
            (others, None),
            (second, None),
            (poison, "JE"),
        ]
        assert server.sql("SELECT finished_at FROM judgings")[0][0] < ended[0][2]
