"""The server's peak memory with a package of 100 MB. Run: python -m benchmarks.large_package"""

import random
import re
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from benchmarks.server import instructor_of, started_judge

MB = 10**6
# The number of cases, and the bytes of each input and of each answer.
SHAPES = {"one-input": (1, 100 * MB, 100), "twenty-cases": (20, 5 * MB // 2, 5 * MB // 2)}
MOST_GROWTH_MB = 50
PROBLEM = "problem_format_version: 2025-09\nname: Head\nlimits: {time_limit: 10}\n"
HEAD = """#include <stdio.h>
int main(void) { for (int c, n = 0; (c = getchar()) != EOF; n++) if (n < SIZE) putchar(c); }"""


def write_package(path: Path, cases: int, input_size: int, answer_size: int) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("problem.yaml", PROBLEM)
        for number in range(cases):
            text = random.Random(number).randbytes(input_size // 3).hex("\n")
            archive.writestr(f"data/secret/{number}.in", text)
            archive.writestr(f"data/secret/{number}.ans", text[:answer_size])


def memory_mb(pid: int, field: str) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(rf"{field}:\s+(\d+)", status)[0]) * 1024 / MB


@contextmanager
def measured(pid: int, step: str, growths: list[float]) -> Iterator[None]:
    Path(f"/proc/{pid}/clear_refs").write_text("5")  # the peak starts again from the present
    before = memory_mb(pid, "VmRSS")
    yield
    peak = memory_mb(pid, "VmHWM")
    growths.append(peak - before)
    print(f"{step:<24}{before:5.0f} MB before, {peak:5.0f} MB at the peak")


def download(client: httpx.Client, path: str) -> int:
    with client.stream("GET", path) as response:
        return sum(map(len, response.raise_for_status().iter_bytes()))


def main() -> int:
    growths: list[float] = []
    with (
        tempfile.TemporaryDirectory() as folder,
        started_judge(languages="c", workers=1) as judge,
        instructor_of(judge) as client,
    ):
        for slug, (cases, input_size, answer_size) in SHAPES.items():
            write_package(path := Path(folder, f"{slug}.zip"), cases, input_size, answer_size)
            with measured(judge.pid, f"{slug}: import", growths), path.open("rb") as file:
                client.post("/problems/import", files={"file": file}).raise_for_status()
            with measured(judge.pid, f"{slug}: judge", growths):
                body = {"language": "c", "source": HEAD.replace("SIZE", str(answer_size))}
                judged = client.post(f"/problems/{slug}/submissions?wait=true", json=body).json()
                assert judged["verdict"] == "AC", judged
            with measured(judge.pid, f"{slug}: export", growths):
                download(client, f"/problems/{slug}/export")
            with measured(judge.pid, f"{slug}: download", growths):
                download(client, f"/cases/{judged['cases'][0]['case_id']}/input")
    print(f"It grew by at most {max(growths):.0f} MB; the target is {MOST_GROWTH_MB} MB.")
    return int(max(growths) > MOST_GROWTH_MB)


if __name__ == "__main__":
    sys.exit(main())
