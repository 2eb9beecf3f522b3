"""What a program cannot use up, and that nothing outlives its run."""

import contextlib
import os
import secrets
import signal

import pytest

from app.domain.limits import MIB
from app.sandbox import Profile, SandboxError, StopReason
from tests.sandbox.support import LIMITS, processes_running
from tests.support.server import wait_until


@pytest.mark.parametrize(
    ("action", "limits", "reason"),
    [
        ("cpu", {"cpu_ms": 50}, StopReason.CPU),
        ("sleep", {"wall_ms": 100}, StopReason.WALL),
        ("memory", {}, StopReason.MEMORY),
        ("memory-after-main-thread", {}, StopReason.MEMORY),
        ("page-tables", {}, StopReason.MEMORY),
        ("stdout", {}, StopReason.STDOUT),
        ("stderr", {}, StopReason.STDERR),
        ("large-file", {}, StopReason.FILES),
        ("large-files", {}, StopReason.FILES),
        ("many-files", {}, StopReason.FILES),
        ("threads", {}, StopReason.TASKS),
    ],
)
def test_is_stopped_at_the_limit_and_the_sandbox_goes_on(judge, action, limits, reason):
    box = judge.open()
    result = box.run(action, **limits)
    assert result.stopped_for is reason
    assert len(result.stdout) <= LIMITS.stdout_bytes
    assert len(result.stderr) <= LIMITS.stderr_bytes
    assert box.attempt("write", "next") == "done\n"


def test_memory_is_the_programs_own(judge):
    assert judge.open().run("environment").peak_kb < 4 * 1024


def test_threads_that_have_ended_do_not_count(judge):
    assert judge.open().attempt("threads-in-turn") == "done\n"


def test_cannot_suspend_itself(judge):
    assert judge.open().attempt("suspend") == "done\n"


def test_a_compiler_cannot_fill_the_process_table(judge):
    marker = secrets.token_hex(8)
    result = judge.open(Profile.COMPILE).run("processes", marker, memory_bytes=1024 * MIB)
    assert result.stopped_for is StopReason.TASKS
    assert processes_running(marker) == []


def test_cpu_time_of_children_counts_even_if_nobody_waits_for_them(judge):
    result = judge.open(Profile.COMPILE).run("cpu-in-unwaited-children", cpu_ms=200)
    assert result.stopped_for is StopReason.CPU


def test_an_orphan_ends_with_its_run(judge):
    marker = secrets.token_hex(8)
    assert judge.open(Profile.COMPILE).attempt("orphan", marker) == "done\n"
    assert processes_running(marker) == []


def test_closing_removes_the_folder_and_the_launcher(judge):
    box = judge.open(Profile.COMPILE)
    box.attempt("write", "leftover")
    assert processes_running(box.scratch_dir)
    judge.call("close_all")
    assert not box.scratch_dir.parent.exists()
    assert processes_running(box.scratch_dir) == []


def test_nothing_survives_when_the_judge_is_killed(start_judge):
    judge, marker = start_judge(), secrets.token_hex(8)
    box = judge.open()
    box.start("sleep", marker)
    wait_until(lambda: processes_running(marker))
    judge.stop()
    assert wait_until(lambda: not processes_running(box.scratch_dir))
    assert wait_until(lambda: not processes_running(marker))


@pytest.mark.parametrize("victim", ["program", "launcher"])
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_signal_from_outside_is_never_blamed_on_the_program(judge, victim, number):
    marker = secrets.token_hex(8)
    box = judge.open()
    box.start("sleep", marker)
    [program] = wait_until(lambda: processes_running(marker))
    targets = [program] if victim == "program" else processes_running(box.scratch_dir)
    for pid in targets:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, number)
    with pytest.raises(SandboxError):
        judge.receive()
    assert wait_until(lambda: not processes_running(marker))
