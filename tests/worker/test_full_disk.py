"""The server gets two small disks in memory, which only its own namespace sees."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from app.domain.limits import MIB
from tests.support.api import SUBMIT, all_items, refusal
from tests.support.operating import readiness, verdicts
from tests.support.processes import descendants, gated_program, release
from tests.support.programs import ACCEPTED, GATED, SLUG
from tests.support.server import GRIDJUDGE, Server, wait_until

DISK_BYTES = 64 * MIB


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    if not shutil.which("bwrap"):
        pytest.skip("bubblewrap is not installed.")
    folder = tmp_path_factory.mktemp("full")
    command = ["bwrap", "--unshare-user", "--uid", "1000", "--die-with-parent"]
    command += ["--dev-bind", "/", "/"]
    for disk in ("data", "run"):
        command += ["--size", str(DISK_BYTES), "--tmpfs", str(folder / disk)]
    settings = {"languages": "c", "workers": 1, "heartbeat_timeout_seconds": 3}
    with Server(folder, [*command, *GRIDJUDGE], runtime_dir=folder / "run", **settings) as server:
        server.admin.patch(f"/problems/{SLUG}", json={"time_limit_ms": 60_000}).raise_for_status()
        yield server


@contextmanager
def filled(server, disk):
    filler = Path(f"/proc/{descendants(server)[0]}/root{server.data_dir.parent}/{disk}/filler")
    usage = shutil.disk_usage(filler.parent)
    assert usage.total == DISK_BYTES
    try:
        with pytest.raises(OSError, match="No space"):
            filler.write_bytes(bytes(DISK_BYTES))
        yield
    finally:
        filler.unlink()


def test_a_full_data_disk_refuses_clearly_and_loses_nothing(server):
    student = server.new_user()
    # Fills the cache of test data. Without it, the gated program would start over.
    student.judged(SLUG, **ACCEPTED)
    taken = [student.submit(SLUG, **GATED)]
    program = gated_program(server)
    with filled(server, "data"):
        # SQLite's log may still have room in it.
        for number in range(200):
            source = f"{ACCEPTED['source']}/*{number}{' ' * 60_000}*/"
            response = student.post(SUBMIT, json=ACCEPTED | {"source": source})
            if response.status_code != 202:
                break
            taken.append(response.json())
        assert "disk is full" in refusal(response, 503)
        assert "disk is full" in refusal(readiness(server), 503)
        assert len(all_items(student, "/submissions")) == 1 + len(taken)
        release(program)
        wait_until(lambda: "The database failed (" in server.log)

    assert [verdicts(student, each) for each in taken] == [["AC"]] * len(taken)
    assert readiness(server).status_code == 200
    assert student.judged(SLUG, **ACCEPTED)["verdict"] == "AC"


def test_no_room_to_compile_is_not_the_students_fault(server):
    student = server.new_user()
    with filled(server, "run"):
        submission = student.submit(SLUG, **ACCEPTED)
        wait_until(lambda: "No room to run programs" in server.log)
    assert verdicts(student, submission) == ["AC"]
