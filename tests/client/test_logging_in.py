import json
import socket

import pytest

from app.client.credentials import judge_url
from app.domain.errors import InvalidInputError


def test_logging_in_and_out(command, server, tmp_path):
    body = {"username": "学生甲", "with_password": True}
    password = server.admin.post("/users", json=body).json()["password"]
    file = tmp_path / "gridjudge/login.json"

    refused = command("login", server.url, "--user", "学生甲", stdin="not the password\n")
    assert (refused.returncode, file.exists()) == (1, False)
    assert "password" in refused.stderr

    done = command("login", server.url, stdin=f"学生甲\r\n{password}\r\n")
    assert done.stdout == f"Logged in to {server.url} as 学生甲.\n"
    assert file.stat().st_mode & 0o777 == 0o600
    assert password not in file.read_text()
    first = server.client(json.loads(file.read_text())["token"])
    assert command("history").returncode == 0

    assert command("login", "-u", "学生甲", stdin=password).returncode == 0
    second = server.client(json.loads(file.read_text())["token"])
    assert [each.get("/me").status_code for each in (first, second)] == [401, 200]

    assert command("logout").returncode == 0
    assert second.get("/me").status_code == 401
    assert "gridjudge login" in command("history").stderr


def test_a_pasted_token_goes_only_to_its_judge_and_outlives_the_login(command, server):
    student = server.new_user()
    assert command("login", server.url, "--with-token", stdin=student.token).returncode == 0

    assert "not logged in" in command("history", GRIDJUDGE_URL=f"{server.url}/other").stderr
    command("logout")
    assert student.get("/me").status_code == 200


def test_a_judge_that_is_down_is_named(command):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        done = command("login", url, "--with-token", stdin="gj_x")

    assert done.returncode == 1
    assert done.stderr.startswith(f"gridjudge: Cannot reach {url}")


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("judge.example.edu", "https://judge.example.edu"),
        ("localhost:8000", "http://localhost:8000"),
        (" https://judge.example.edu/api/v1/ ", "https://judge.example.edu"),
        ("https://judge.example.edu/login?next=/", "https://judge.example.edu"),
    ],
)
def test_an_address_as_people_type_it(typed, url):
    assert judge_url(typed) == url


@pytest.mark.parametrize("typed", ["", "ftp://a", "http://", "http://a:port", "[", "http://u:p@a"])
def test_what_is_no_address(typed):
    with pytest.raises(InvalidInputError):
        judge_url(typed)
