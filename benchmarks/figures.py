"""Prints a load benchmark's figures, and reads those of processes from /proc."""

import math
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path


def percentile(values: Sequence[float], percent: int) -> float:
    """By nearest rank."""
    return sorted(values)[math.ceil(len(values) * percent / 100) - 1]


def spread(seconds: Sequence[float]) -> str:
    if not seconds:
        return "none"
    p50, p95, most = (1000 * percentile(seconds, each) for each in (50, 95, 100))
    return f"p50 {p50:.0f} ms, p95 {p95:.0f} ms, slowest {most:.0f} ms (of {len(seconds)})"


def cpu_seconds(pid: int) -> float:
    """Of all its threads, without its children."""
    user, system = _stat(pid)[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def status_of(pid: int, field: str) -> int:
    """A number in /proc/PID/status, or 0 if the process has ended. Sizes are in KiB."""
    with suppress(OSError):
        for line in Path(f"/proc/{pid}/status").read_text().splitlines():
            if line.startswith(f"{field}:"):
                return int(line.split()[1])
    return 0


def descendants(pid: int) -> Iterator[int]:
    parents = {}
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            parents[int(entry.name)] = int(_stat(int(entry.name))[1])
    family = [pid]
    while family := [child for child, parent in parents.items() if parent in family]:
        yield from family


def _stat(pid: int) -> list[str]:
    """The fields after the command's name."""
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
