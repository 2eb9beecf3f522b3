"""gridjudge user, while the server runs."""

import pytest

from tests.support.server import run_command


def user(server, *arguments):
    return run_command("user", *arguments, "--data-dir", server.data_dir)


def client_from(server, result):
    assert result.returncode == 0, result.stderr
    return server.client(result.stdout.decode().removesuffix("\n"))


def test_add_token_and_revoke(server):
    first = client_from(server, user(server, "add", "teacher1", "--role", "instructor"))
    second = client_from(server, user(server, "token", "teacher1"))
    assert first.get("/me").json() == second.get("/me").json()
    assert first.get("/me").json()["role"] == "instructor"

    assert user(server, "revoke", "teacher1").stdout == b"Revoked 2 tokens.\n"
    assert first.get("/me").status_code == second.get("/me").status_code == 401
    assert server.admin.get("/me").status_code == 200


@pytest.mark.slow
def test_a_refusal_prints_no_token(server):
    for arguments, cause in ((("add", "Admin"), b"already"), (("token", "student9"), b"no user")):
        result = user(server, *arguments)
        assert (result.returncode, result.stdout) == (1, b"")
        assert cause in result.stderr


@pytest.mark.slow
def test_password_deactivate_and_activate(server):
    student = server.new_user()
    password = user(server, "password", student.username).stdout.decode().removesuffix("\n")
    login = {"username": student.username, "password": password}
    assert server.client().post("/login", json=login).status_code == 201

    for command, status in (("deactivate", 401), ("activate", 200)):
        assert user(server, command, student.username).returncode == 0
        assert student.get("/me").status_code == status
