"""Imports a package, and measures how long the judge takes to learn its input."""

import random
import stat
import tempfile
import threading
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from app.packages.sources import folder_listing
from benchmarks.figures import descendants, status_of
from benchmarks.server import instructor_of, started_judge

MB = 10**6
POLL_SECONDS = 0.1
PATIENCE_SECONDS = 600
MOST_SECONDS, MOST_MB = 60, 300
# The roads in each secret test of the large problem: about 100 MB in all.
ROADS = (5, 40, 1000, *[231_000] * 20)
LARGE_PROBLEM = {
    "problem.yaml": "problem_format_version: 2025-09\nname: Roads\nlimits: {time_limit: 2}\n",
    "input_validators/roads.ctd": (
        "INT(2, 100000, n) SPACE INT(1, 250000, m) NEWLINE\n"
        "REP(m) INT(1, n, a) SPACE INT(1, n, b) SPACE INT(1, 10^9) NEWLINE ASSERT(a != b) END\n"
    ),
    "submissions/accepted/total.py": "print(sum(map(int, open(0).read().split()[4::3])))\n",
    "data/sample/1.in": "3 2\n1 2 5\n2 3 4\n",
    "data/sample/1.ans": "9\n",
}


@dataclass(frozen=True)
class Learned:
    state: str
    reason: str | None
    # After the import's answer.
    seconds: float

    def __str__(self) -> str:
        return f"{self.state} after {self.seconds:.1f} s" + (
            f": {self.reason}" if self.reason else ""
        )


def import_folder(teacher: httpx.Client, folder: Path, slug: str) -> httpx.Response:
    """Sends the folder as it is, with its links."""
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w") as archive:
            for entry in folder_listing(folder):
                info = zipfile.ZipInfo(entry.path)
                if entry.link_target is None:
                    archive.writestr(info, b"".join(entry.chunks()) if entry.size else b"")
                else:
                    info.external_attr = (stat.S_IFLNK | 0o777) << 16
                    archive.writestr(info, entry.link_target)
        file.seek(0)
        files = {"file": (f"{slug}.zip", file)}
        return teacher.post("/problems/import", params={"slug": slug}, files=files)


def wait_until_learned(teacher: httpx.Client, slug: str) -> Learned:
    """The state is still `learning` if patience runs out."""
    started = time.monotonic()
    while True:
        model = teacher.get(f"/problems/{slug}/input-model").raise_for_status().json()
        seconds = time.monotonic() - started
        if model["state"] != "learning" or seconds > PATIENCE_SECONDS:
            return Learned(model["state"], model.get("reason"), seconds)
        time.sleep(POLL_SECONDS)


def measure_large_problem() -> bool:
    """Prints the figures, and returns whether they meet the targets."""
    with (
        tempfile.TemporaryDirectory() as folder,
        started_judge() as judge,
        instructor_of(judge) as teacher,
    ):
        size = _write_large_problem(Path(folder))
        idle_mb, started = _resident_mb(judge.pid), time.monotonic()
        with _sampled_memory(judge.pid) as samples:
            import_folder(teacher, Path(folder), "roads").raise_for_status()
            print(f"Imported {size / MB:.0f} MB of tests in {time.monotonic() - started:.1f} s.")
            learned = wait_until_learned(teacher, "roads")
    print(f"The model is {learned}. The target is {MOST_SECONDS} s.")
    print(
        f"The judge's processes held {idle_mb:.0f} MB before the import, and {max(samples):.0f} MB "
        f"at the peak. The target is {MOST_MB} MB."
    )
    return learned.state == "ready" and learned.seconds <= MOST_SECONDS and max(samples) <= MOST_MB


def _write_large_problem(folder: Path) -> int:
    """Returns the bytes of its secret inputs."""
    for path, text in LARGE_PROBLEM.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    (secret := folder / "data/secret").mkdir()
    chance, size = random.Random(1), 0
    for number, roads in enumerate(ROADS):
        towns = min(roads, chance.randint(90_000, 100_000))
        lengths = chance.choices(range(1, 10**9 + 1), k=roads)
        lines = [f"{towns} {roads}\n"]
        for length in lengths:
            start = chance.randrange(towns)
            end = (start + chance.randrange(1, towns)) % towns
            lines.append(f"{start + 1} {end + 1} {length}\n")
        size += (secret / f"{number:02}.in").write_text("".join(lines))
        (secret / f"{number:02}.ans").write_text(f"{sum(lengths)}\n")
    return size


def _resident_mb(pid: int) -> float:
    """With its descendants. A page that they share counts once for each."""
    return sum(status_of(each, "VmRSS") for each in (pid, *descendants(pid))) * 1024 / MB


@contextmanager
def _sampled_memory(pid: int) -> Iterator[list[float]]:
    samples, done = [_resident_mb(pid)], threading.Event()

    def sample() -> None:
        while not done.wait(POLL_SECONDS):
            samples.append(_resident_mb(pid))

    (thread := threading.Thread(target=sample)).start()
    try:
        yield samples
    finally:
        done.set()
        thread.join()
