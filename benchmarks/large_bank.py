"""Imports a bank of 500 problems while a student submits. Run: python -m benchmarks.large_bank

With paths of banks, it tallies those instead: what is imported, and how their solutions fare.
"""

import argparse
import io
import random
import statistics
import sys
import time
import zipfile
from collections import Counter
from pathlib import Path
from typing import Any

import httpx

from benchmarks.large_package import memory_mb
from benchmarks.server import instructor_of, started_judge

PROBLEMS, TESTS, NUMBERS = 500, 10, 2000
MOST_SECONDS, MOST_MB = 120, 300
STATEMENT = "<p>Read <b>n</b> numbers, where $1 \\le n \\le 10^5$, and print their sum.</p>" * 10
SOLUTION = """#include <bits/stdc++.h>
int main() { long s = 0, n; while (std::cin >> n) s += n; std::cout << s; } // NUMBER"""
SUBMISSION = {"language": "c", "source": "int main(void) { return 0; }"}


def generated_bank() -> bytes:
    def tag(name: str, text: object, attributes: str = "") -> str:
        return f"<{name}{attributes}><![CDATA[{text}]]></{name}>"

    parts, generator = ["<fps>"], random.Random(1)
    for number in range(PROBLEMS):
        parts += ["<item>", tag("title", f"Sum {number}"), tag("description", STATEMENT)]
        parts += [tag("time_limit", 1), tag("memory_limit", 128)]
        parts += [tag("sample_input", "1 2"), tag("sample_output", 3)]
        for _ in range(TESTS):
            numbers = generator.choices(range(10**9), k=NUMBERS)
            parts += [
                tag("test_input", " ".join(map(str, numbers))),
                tag("test_output", sum(numbers)),
            ]
        parts += [
            tag("solution", SOLUTION.replace("NUMBER", str(number)), ' language="C++"'),
            "</item>",
        ]
    return "\n".join([*parts, "</fps>"]).encode()


def family_mb(pid: int) -> float:
    """Of the process and its children, with shared pages counted once."""
    try:
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
        children = " ".join(
            each.read_text() for each in Path(f"/proc/{pid}/task").glob("*/children")
        )
    except OSError:  # it has just ended
        return 0
    own = sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) * 1024 / 10**6
    return own + sum(family_mb(int(child)) for child in children.split())


def seconds_to_verdict(client: httpx.Client) -> float:
    started = time.monotonic()
    client.post("/problems/battle-city/submissions?wait=true", json=SUBMISSION).raise_for_status()
    return time.monotonic() - started


def measure() -> int:
    bank = generated_bank()
    with started_judge(languages="c,cpp") as judge, instructor_of(judge) as client:
        idle = [seconds_to_verdict(client) for _ in range(10)]
        started, busy, peak = time.monotonic(), [], 0.0
        status = client.post("/problems/import-many?wait=false", content=bank).json()
        while status["state"] in ("reading", "importing"):
            peak = max(peak, family_mb(judge.pid))
            busy.append(seconds_to_verdict(client))
            time.sleep(1)
            status = client.get(f"/problem-imports/{status['id']}").json()
        seconds, own_peak = time.monotonic() - started, memory_mb(judge.pid, "VmHWM")
    print(f"{len(status['items'])} problems of {len(bank) / 10**6:.0f} MB in {seconds:.0f} s.")
    print(f"Peak memory: {own_peak:.0f} MB in the server, {peak:.0f} MB with its children.")
    for name, times in (("idle", idle), ("during the import", busy)):
        print(
            f"Verdicts {name}: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s."
        )
    return int(len(status["items"]) < PROBLEMS or seconds > MOST_SECONDS or peak > MOST_MB)


def as_upload(path: Path) -> bytes:
    if not path.is_dir():
        return path.read_bytes()
    with zipfile.ZipFile(
        buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        for file in filter(Path.is_file, path.rglob("*")):
            archive.write(file, file.relative_to(path))
    return buffer.getvalue()


def solution_verdicts(client: httpx.Client, slug: str) -> dict[str, str]:
    """Submits each accepted example of one file, as the problem's export has it."""
    verdicts = {}
    with zipfile.ZipFile(io.BytesIO(client.get(f"/problems/{slug}/export").content)) as archive:
        paths = [Path(name) for name in archive.namelist() if "/accepted/" in name]
        sizes = Counter(path.parent for path in paths)
        for path in paths:
            if path.parent.name == "accepted" or sizes[path.parent] == 1:
                sent = {"file": (path.name, archive.read(str(path)))}
                answer = client.post(f"/problems/{slug}/submissions?wait=true", files=sent).json()
                verdicts[str(path)] = answer.get("verdict") or answer.get("code")
    return verdicts


def tally(paths: list[Path], testlib: Path | None) -> int:
    with started_judge() as judge, instructor_of(judge) as client:
        for path in paths:
            files: dict[str, Any] = {"file": (path.name, as_upload(path))}
            files |= {"testlib": testlib.read_bytes()} if testlib else {}
            # Deriving time limits runs every accepted example, which can take many minutes.
            answer = client.post("/problems/import-many", files=files, timeout=None)
            status = answer.json()
            if status.get("code") == "nothing-imported":
                latest = client.get("/problem-imports").json()["items"][0]
                status = client.get(f"/problem-imports/{latest['id']}").json()
            elif answer.is_error:
                print(f"{path.name}: {status['detail']}")
                continue
            client.post(f"/problem-imports/{status['id']}/stop")  # all solutions are tried below
            verdicts: dict[str, str] = {}
            for item in status["items"]:
                verdicts |= solution_verdicts(client, item["slug"])
            print(f"{path.name}: {len(status['items'])} imported; {Counter(verdicts.values())}")
            for cause, count in Counter(each["detail"][:200] for each in status["refused"]).items():
                print(f"    {count} refused: {cause}")
            for name, verdict in verdicts.items():
                if verdict != "AC":
                    print(f"    {verdict}: {name}", flush=True)
    return 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("banks", nargs="*", type=Path)
    parser.add_argument("--testlib", type=Path)
    arguments = parser.parse_args()
    sys.exit(tally(arguments.banks, arguments.testlib) if arguments.banks else measure())
