"""Finds the processes that a test's own server has started."""

import os
import re
from contextlib import suppress
from pathlib import Path

from tests.support.programs import SLUG
from tests.support.server import wait_until


def _status(pid, field):
    with suppress(OSError):
        return re.search(rf"^{field}:\s*(\S+)", Path(f"/proc/{pid}/status").read_text(), re.M)[1]
    return None


def is_alive(pid):
    return _status(pid, "State") not in (None, "Z", "X")


def sandbox_of(server, pid):
    """The server's own child that this process runs under."""
    while (parent := int(_status(pid, "PPid"))) != server.process.pid:
        pid = parent
    return pid


def descendants(server):
    parents = {int(each.name): _status(each.name, "PPid") for each in Path("/proc").glob("[0-9]*")}
    family = [server.process.pid]
    for member in family:
        family += [pid for pid, parent in parents.items() if parent == str(member)]
    return family[1:]


def _gate(pid):
    with suppress(OSError):
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            if descriptor.readlink().name == "gate":
                return descriptor
    return None


def allow_long_waits(server):
    """So that no limit ends the GATED program before its test does.

    Not through the API, which would then time every example program on every case.
    """
    own = "SELECT id FROM problems WHERE slug = ?"
    server.sql(f"UPDATE revisions SET time_limit_ms = 60000 WHERE problem_id IN ({own})", SLUG)


def gated_program(server, other_than=None):
    """The id of the GATED program's process, once it waits."""
    return wait_until(
        lambda: [pid for pid in descendants(server) if pid != other_than and _gate(pid)],
        "the gated program",
    )[0]


def gated_programs(process, count):
    """The ids of so many GATED programs, once they all wait."""

    def found():
        waiting = [pid for pid in descendants(process) if _gate(pid)]
        return waiting if len(waiting) >= count else None

    return wait_until(found, f"{count} gated programs")


def kill_and_outlive(process):
    """SIGKILL, after which nothing that it started may go on."""
    family = descendants(process)
    process.kill()
    wait_until(lambda: not any(map(is_alive, family)), "the sandboxes to end")


def release(pid):
    with _gate(pid).open("r+") as gate:
        gate.write("x")


def upload_solver(server):
    """The id of the process that solves an upload, once it runs."""

    def found():
        for pid in descendants(server):
            with suppress(OSError):
                is_child = b"app.children" in Path(f"/proc/{pid}/cmdline").read_bytes()
                # A worker's long-lived children lead process groups of their own.
                if is_child and os.getpgid(pid) != pid:
                    return pid
        return None

    return wait_until(found, "the solver")
