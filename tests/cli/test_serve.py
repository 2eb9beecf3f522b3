"""gridjudge serve."""

import re
import socket
import stat
import subprocess
from pathlib import Path

import pytest

from tests.support.api import case_ids
from tests.support.server import (
    GRIDJUDGE,
    PATIENCE_SECONDS,
    ROOT,
    Server,
    clean_environment,
    run_command,
)


def hidden_inputs(server):
    return [server.admin.get(f"/cases/{i}/input").text for i in case_ids(server, "hidden")]


def complaint(result):
    text = result.stderr.decode()
    assert result.returncode == 1
    assert "Traceback" not in text, text
    return text.splitlines()[-1]


def test_it_listens_only_on_loopback(server):
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f"{server.port:04X}")]
    assert listening == [f"0100007F:{server.port:04X}"]


def test_the_data_folder_is_private_and_holds_no_token(server):
    tokens = [server.admin_token.encode(), server.new_user().token.encode()]
    assert stat.S_IMODE(server.data_dir.stat().st_mode) == 0o700
    stored = b"".join(each.read_bytes() for each in server.data_dir.rglob("*") if each.is_file())
    assert b"student1" in stored
    assert not any(token in stored for token in tokens)


@pytest.mark.slow
def test_each_installation_makes_its_own_secrets_once(server, tmp_path):
    (tmp_path / "data").mkdir(mode=0o755)
    with Server(tmp_path, fresh=True, languages="c") as other:
        assert stat.S_IMODE(other.data_dir.stat().st_mode) == 0o700
        assert other.log.count(other.admin_token) == 1
        password = re.search(r"password: (\S+)", other.log)[1]
        login = other.client().post("/login", json={"username": "admin", "password": password})
        assert login.is_success
        assert other.admin_token != server.admin_token
        first = hidden_inputs(other)
        assert first
        assert not set(first) & set(hidden_inputs(server))
        other.stop()
        assert other.process.returncode == 0

        other.start()
        assert "token" not in other.log
        assert hidden_inputs(other) == first


@pytest.mark.slow
def test_a_port_in_use(server, tmp_path):
    result = run_command("serve", "--data-dir", tmp_path, "--port", server.port)
    assert f"port {server.port}" in complaint(result)


@pytest.mark.slow
def test_a_port_that_is_taken_during_the_start(tmp_path):
    with socket.socket() as rival:
        rival.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        rival.bind(("127.0.0.1", 0))
        environment = clean_environment(
            data_dir=tmp_path, port=rival.getsockname()[1], languages="c"
        )
        with subprocess.Popen(
            [*GRIDJUDGE, "serve"], stderr=subprocess.PIPE, cwd=ROOT, env=environment, text=True
        ) as starting:
            try:
                assert "Checking the sandbox" in starting.stderr.readline()
                rival.listen()
                assert starting.wait(PATIENCE_SECONDS) == 1
                assert "gridjudge: Cannot listen" in starting.stderr.read()
            finally:
                starting.kill()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("workers", "many"),
        ("languages", "cobol"),
        ("database_url", "not a url"),
    ],
)
@pytest.mark.slow
def test_a_bad_setting_is_named(tmp_path, name, value):
    result = run_command("serve", data_dir=tmp_path, port=0, **{name: value})
    assert f"GRIDJUDGE_{name.upper()}" in complaint(result)


@pytest.mark.slow
def test_a_file_that_is_not_a_database(tmp_path):
    (tmp_path / "gridjudge.db").write_text("notes\n" * 100)
    assert "cannot be opened" in complaint(run_command("serve", data_dir=tmp_path, port=0))
