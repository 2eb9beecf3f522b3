"""What a program cannot reach. Each target is the test's own, and is otherwise in reach."""

import os
import secrets
import socket
import subprocess

import pytest

from tests.sandbox.support import SECRET

DONE, REFUSED = "done\n", "refused\n"


@pytest.fixture
def host_file(judge):
    """As exposed as a file can be: the judge's own, and open to everybody."""
    folder = judge.folder / secrets.token_hex(4)
    folder.mkdir()
    judge.own(folder).chmod(0o777)
    file = folder / "expected.ans"
    file.write_text("42\n")
    judge.own(file).chmod(0o666)
    return file


@pytest.fixture
def bystander(judge):
    """A process of the user that programs run as."""
    uid = 60999 if judge.uid == 0 else judge.uid
    ids = {} if uid == os.geteuid() else {"user": uid, "group": uid}
    with subprocess.Popen(["/bin/sleep", "60"], env={"SECRET": SECRET}, **ids) as process:
        yield process
        process.kill()


def test_cannot_read_or_list_host_files(judge, box, host_file):
    for action, target in [
        ("read", host_file),
        ("list", host_file.parent),
        ("read", "/etc/passwd"),
    ]:
        assert judge.unconfined(action, target) == DONE
        assert box.attempt(action, target) == REFUSED


def test_cannot_change_host_files(box, host_file):
    before = host_file.stat()
    for action in ("write", "truncate", "open-truncating", "unlink", "rename", "link", "symlink"):
        assert box.attempt(action, host_file) == REFUSED, action
    # A compiler is told that these worked.
    box.attempt("chmod", host_file)
    box.attempt("utime", host_file)
    after = host_file.stat()
    assert (after.st_mode, after.st_mtime_ns) == (before.st_mode, before.st_mtime_ns)
    assert host_file.read_text() == "42\n"


def test_cannot_change_what_it_may_read(judge, host_file):
    box = judge.open(readable=[host_file.parent])
    assert box.attempt("read", host_file) == DONE
    for action in ("write", "truncate", "open-truncating", "chmod", "utime", "flock", "lock"):
        assert box.attempt(action, host_file) == REFUSED, action
    assert host_file.read_text() == "42\n"


def test_can_write_only_to_its_scratch_folder(box, host_file):
    name = f"gridjudge-test-{secrets.token_hex(4)}"
    assert box.attempt("write", name) == DONE
    for folder in ("/", "/tmp", "/dev", "/dev/shm", "..", box.program_dir, host_file.parent):
        assert box.attempt("write", f"{folder}/{name}") == REFUSED, folder


def test_private_folder_stays_hidden_inside_a_toolchain(judge):
    toolchain = judge.folder / "toolchain"
    (toolchain / "lib" / "data").mkdir(parents=True, exist_ok=True)
    (toolchain / "lib" / "data" / "gridjudge.db").write_text("tests")
    (toolchain / "lib" / "library.so").write_text("code")
    box = judge.open(readable=[toolchain])
    assert box.attempt("read", toolchain / "lib" / "library.so") == DONE
    assert box.attempt("read", toolchain / "lib" / "data" / "gridjudge.db") == REFUSED


def test_cannot_reach_another_submission(judge, box):
    other = judge.open(files={"main.py": b"print(8)"})
    assert other.attempt("read", other.program_dir / "main.py") == DONE
    assert box.attempt("read", other.program_dir / "main.py") == REFUSED
    assert box.attempt("write", other.scratch_dir / "note") == REFUSED
    assert box.attempt("list", other.scratch_dir.parent) == REFUSED


def test_nothing_is_carried_from_one_run_to_the_next(judge):
    box = judge.open(files={"main.py": b"print(8)"})
    assert box.attempt("write", "note") == DONE
    assert box.attempt("read", "note") == REFUSED
    assert box.attempt("write", box.program_dir / "main.py") == REFUSED


def test_cannot_change_its_input(box):
    assert box.attempt("read", "/dev/stdin", stdin=b"2 2\n") == DONE
    assert box.attempt("rewrite-input", stdin=b"2 2\n") == REFUSED


def test_gets_nothing_of_the_judge(judge, box):
    assert SECRET in judge.unconfined("environment")
    names = {line.partition("=")[0] for line in box.attempt("environment").splitlines()}
    assert names == {"PATH", "LANG", "HOME", "TMPDIR", "done"}
    assert box.attempt("descriptors") == REFUSED
    assert box.attempt("be-root") == REFUSED


def test_cannot_look_into_other_processes(judge, box, bystander):
    for pid in (judge.process.pid, bystander.pid, 1):
        assert box.attempt("read", f"/proc/{pid}/environ") == REFUSED
        assert box.attempt("read", f"/proc/{pid}/root/etc/passwd") == REFUSED
        assert box.attempt("list", f"/proc/{pid}/fd") == REFUSED


def test_cannot_signal_or_hinder_other_processes(judge, box, bystander):
    signals = ("kill", "tgkill", "tkill", "sigqueue", "pidfd", "setown")
    for action in (*signals, "prlimit", "renice", "affinity"):
        assert box.attempt(action, bystander.pid) == REFUSED, action
        assert box.attempt(action, "parent") == REFUSED, action
        if action in signals:
            assert judge.unconfined(action, bystander.pid) == DONE, action
    assert box.attempt("ptrace", bystander.pid) == REFUSED
    assert box.attempt("ptrace", "parent") == REFUSED


@pytest.mark.parametrize("kind", ["tcp", "udp", "unix", "abstract"])
def test_cannot_use_the_network(judge, box, kind):
    family = socket.AF_INET if kind in ("tcp", "udp") else socket.AF_UNIX
    with socket.socket(family, socket.SOCK_DGRAM if kind == "udp" else socket.SOCK_STREAM) as own:
        target = judge.folder / secrets.token_hex(4)
        if family == socket.AF_INET:
            own.bind(("127.0.0.1", 0))
            target = own.getsockname()[1]
        elif kind == "unix":
            own.bind(str(target))
            target.chmod(0o777)
        else:
            own.bind(f"\0{target}")
        if kind != "udp":
            own.listen()
        own.setblocking(False)

        assert box.attempt(kind, target) == REFUSED
        with pytest.raises(BlockingIOError):
            own.recv(1) if kind == "udp" else own.accept()
        assert judge.unconfined(kind, target) == DONE


def test_cannot_use_kernel_features_that_escape_the_limits(box):
    for action in (
        *("memfd", "shared-memory", "sysv-memory"),
        *("reserve-disk", "nameless-file", "namespace", "io-uring"),
    ):
        assert box.attempt(action) == REFUSED, action


def test_starting_a_process_fails_without_harm(judge):
    box = judge.open()
    assert box.attempt("shell") == REFUSED
    assert box.attempt("processes") == REFUSED
