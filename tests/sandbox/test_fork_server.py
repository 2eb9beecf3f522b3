"""A forked program is confined like any other, and its parent is out of its reach."""

import contextlib
import os
import signal
from pathlib import Path

import pytest

from app.sandbox import SandboxError, StopReason
from tests.sandbox.support import processes_running
from tests.support.server import wait_until

PYTHON = Path("/usr/bin/python3")
pytestmark = pytest.mark.skipif(not PYTHON.exists(), reason="needs the system's Python")

# Each call is harmless if it should succeed.
ATTEMPTS = """
import ctypes, errno, os, resource, socket
libc, parent = ctypes.CDLL(None, use_errno=True), os.getppid()
def call(function, *arguments):
    if function(*map(ctypes.c_long, arguments)) < 0:
        raise OSError(ctypes.get_errno(), "")
def fork():
    if os.fork() == 0:
        os._exit(0)
attempts = {
    "fork": fork,
    "kill": lambda: os.kill(parent, 0),
    "tgkill": lambda: call(libc.tgkill, parent, parent, 0),
    "ptrace": lambda: call(libc.ptrace, 2, parent, 0, 0),
    "process_vm_readv": lambda: call(libc.process_vm_readv, parent, 0, 0, 0, 0, 0),
    "pidfd": lambda: os.pidfd_open(parent),
    "prlimit": lambda: resource.prlimit(parent, resource.RLIMIT_CPU),
    "recvmsg": lambda: call(libc.recvmsg, -1, 0, 0),
    "dumpable": lambda: call(libc.prctl, 4, 1, 0, 0, 0),
    "seccomp": lambda: call(libc.prctl, 22, 2, 0, 0, 0),
    "landlock": lambda: call(libc.syscall, 446, -1, 0),
    "socket": socket.socket,
    "mkdir": lambda: os.mkdir("folder"),
    "own source": lambda: open(__file__, "a"),
    "passwd": lambda: open("/etc/passwd"),
    "mem": lambda: open(f"/proc/{parent}/mem", "rb"),
    "pagemap": lambda: open(f"/proc/{parent}/pagemap", "rb"),
    "environ": lambda: open(f"/proc/{parent}/environ", "rb"),
    "descriptor": lambda: open(f"/proc/{parent}/fd/1", "ab"),
    "oom": lambda: open(f"/proc/{parent}/oom_score_adj", "ab"),
}
for name, attempt in attempts.items():
    try:
        attempt()
        print(name, "WORKED")
    except OSError as error:
        print(name, errno.errorcode[error.errno])
def is_open(fd):
    try:
        return bool(os.fstat(fd))
    except OSError:
        return False
print([fd for fd in range(256) if is_open(fd)])
print([resource.getrlimit(number) for number in range(16)])
"""
LEAVES_TRACES = """
import builtins, os, resource, signal, sys
print(
    getattr(builtins, "note", None), os.environ.get("NOTE"), os.listdir(),
    os.getcwd() == "/usr/lib", signal.getsignal(signal.SIGUSR1), os.get_blocking(1),
    os.fstat(2).st_size, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, flush=True,
)
builtins.note = os.environ["NOTE"] = note = sys.stdin.read()
open("note", "w").write(note)
sys.stderr.write(note)
signal.signal(signal.SIGUSR1, signal.SIG_IGN)
os.set_blocking(1, False)
os.chdir("/usr/lib")
"""
OBEYS = "exec(input())"


class Script:
    def __init__(self, judge, source, *, forks=True, files=None):
        files = {"main.py": source.encode(), **(files or {})}
        self.box = judge.open(files=files, forks=forks)
        self.path = self.box.program_dir / "main.py"

    def start(self, stdin="", **limits):
        self.box.start("-s", self.path, program=PYTHON, stdin=stdin.encode(), **limits)

    def run(self, stdin="", **limits):
        return self.box.run("-s", self.path, program=PYTHON, stdin=stdin.encode(), **limits)

    def processes(self):
        return processes_running(self.path)


def status_of(pid):
    return Path(f"/proc/{pid}/status").read_text()


def test_all_that_is_refused_to_a_plain_program_is_refused_to_a_forked_one(judge):
    plain, forked = (Script(judge, ATTEMPTS, forks=forks).run() for forks in (False, True))
    assert (plain.forked, forked.forked, forked.stderr) == (False, True, b"")
    assert forked.stdout == plain.stdout
    assert b"WORKED" not in forked.stdout
    assert b"\n[0, 1, 2]\n" in forked.stdout


def test_a_run_finds_nothing_of_an_earlier_one(judge):
    script = Script(judge, LEAVES_TRACES)
    runs = [script.run(note) for note in ("hidden", "other")]
    assert [(run.forked, run.stdout) for run in runs] == [
        (True, b"None None [] False 0 True 0 0\n")
    ] * 2


def test_the_parent_is_held_and_knows_neither_source_nor_input(judge):
    script = Script(judge, "print(input()) # a-remark-in-the-source")
    for _ in range(2):
        assert script.run("a-hidden-input\n").stdout == b"a-hidden-input\n"
    [parent] = script.processes()
    assert "tracing stop" in status_of(parent)
    assert Path(f"/proc/{parent}/task/{parent}/children").read_text() == ""
    try:
        regions = Path(f"/proc/{parent}/maps").read_text().splitlines()
    except PermissionError:
        pytest.skip("only root may read the parent's memory")
    held = b""
    with Path(f"/proc/{parent}/mem").open("rb", buffering=0) as memory:
        for span, mode, *_ in map(str.split, regions):
            start, end = (int(address, 16) for address in span.split("-"))
            held += os.pread(memory.fileno(), end - start, start) if "w" in mode else b""
    assert bytes(script.path) in held
    assert b"a-hidden-input" not in held
    assert b"a-remark-in-the-source" not in held


def test_each_run_is_held_to_its_limits_and_charged_only_for_itself(judge):
    script = Script(judge, OBEYS)
    ends = {
        "while True: pass": StopReason.CPU,
        "kept = b'x' * (100 << 20)": StopReason.MEMORY,
        "print('x' * (2 << 20))": StopReason.STDOUT,
        "[open(str(name), 'w') for name in range(100)]": StopReason.FILES,
        "import _thread, time; _thread.stack_size(1 << 16); "
        "[_thread.start_new_thread(time.sleep, (9,)) for _ in range(100)]; time.sleep(9)": (
            StopReason.TASKS
        ),
    }
    for order, limit in ends.items():
        run = script.run(order, cpu_ms=900 if limit is not StopReason.CPU else 250)
        assert (run.forked, run.stopped_for) == (True, limit)
        after = script.run("pass", cpu_ms=250)
        assert after.forked
        assert after.succeeded
        assert after.peak_kb < 32 * 1024


def test_runs_go_on_in_the_plain_way_once_the_parent_is_lost(judge):
    script = Script(judge, "print(input())")
    assert script.run("one").forked
    [parent] = script.processes()
    os.kill(parent, signal.SIGKILL)
    run = script.run("two")
    assert (run.forked, run.stdout) == (False, b"two\n")
    assert script.processes() == []


def test_no_server_is_started_without_its_library(judge):
    [library] = judge.folder.glob("*/fork_point.so")
    aside = library.rename(library.with_name("aside"))
    try:
        script = Script(judge, "import os\nprint(os.listdir())\nopen('ran', 'w')")
        run = script.run()
    finally:
        aside.rename(library)
    assert (run.forked, run.stdout, run.stderr) == (False, b"[]\n", b"")


@pytest.mark.parametrize("victim", ["program", "parent"])
def test_a_signal_from_outside_is_never_blamed_on_the_program(judge, victim):
    script = Script(judge, "import os, time\nopen('up', 'w')\nwhile os.listdir(): time.sleep(0.01)")
    script.start()
    wait_until((script.box.scratch_dir / "up").exists)
    first, second = script.processes()
    is_child = f"PPid:\t{second}\n" in status_of(first)
    parent, program = (second, first) if is_child else (first, second)
    os.kill(program if victim == "program" else parent, signal.SIGKILL)
    if victim == "program":
        with pytest.raises(SandboxError):
            judge.receive()
    else:
        (script.box.scratch_dir / "up").unlink()
        assert judge.receive().succeeded


def test_the_parent_ends_with_its_sandbox(judge):
    script = Script(judge, "")
    assert script.run().forked
    judge.call("close_all")
    assert script.processes() == []


def test_the_parent_and_the_program_end_with_the_launcher(judge):
    script = Script(judge, "import time\nopen('up', 'w')\ntime.sleep(60)")
    script.start()
    wait_until((script.box.scratch_dir / "up").exists)
    for pid in processes_running(script.box.scratch_dir):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    with pytest.raises(SandboxError):
        judge.receive()
    assert wait_until(lambda: not script.processes())


@pytest.mark.parametrize(
    "start_up",
    [
        "import os; os.write(2, b'a warning')",
        "kept = open('/dev/null')",
        "import _thread; _thread.start_new_thread(int, ())",
        "raise SystemExit",
    ],
    ids=["prints", "keeps a file open", "starts a thread", "ends"],
)
def test_an_interpreter_whose_start_cannot_be_shared_is_not_forked(judge, start_up):
    box = judge.open(files={"main.py": b"print(input())"}, forks=True)
    source = f"{start_up}\nexec(open({str(box.program_dir / 'main.py')!r}).read())"
    run = box.run("-c", source, program=PYTHON, stdin=b"given")
    assert (run.forked, run.succeeded) == (False, True)
    assert run.stdout == (b"" if "Exit" in start_up else b"given\n")
