"""Times POST to verdict over HTTP, in turns with a warm DMOJ judge or another commit.

Usage: python -m benchmarks.speed [--rounds N] [--only WORD] [--dmoj FOLDER | --commit COMMIT]
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

import httpx

from benchmarks import dmoj_peer, workloads
from benchmarks.server import judge_of_commit, running_judge
from benchmarks.workloads import CPP, CPP_BITS, JAVA, PYTHON, TRIVIAL_C, Program

# Lets a judge finish what it does after a verdict, so that the other does not pay for it.
PAUSE_SECONDS = 0.1
WARM_UP_ROUNDS = 3
FEW_CASES, MANY_CASES = 20, 200
LANGUAGES = "c,cpp,python,java"

# Given a slug, a language and a source: the seconds until it is accepted.
Peer = Callable[[str, str, str], float]


@dataclass(frozen=True)
class Row:
    name: str
    program: Program
    slug: str


ROWS = (
    Row("C++ with <bits/stdc++.h>, 20 cases", CPP_BITS, "maps"),
    Row("C++ with <iostream> and <queue>, 20 cases", CPP, "maps"),
    Row("Python, 20 cases", PYTHON, "maps"),
    Row("Java, 20 cases", JAVA, "maps"),
    Row("Trivial C, 200 cases", TRIVIAL_C, "manysums"),
    Row("C++ with <bits/stdc++.h>, bundled Battle City", CPP_BITS, "battle-city"),
    Row("Python, bundled Battle City", PYTHON, "battle-city"),
)


def seconds_to_accept(judge: httpx.Client, slug: str, language: str, source: str) -> float:
    started = time.perf_counter()
    body = {"language": language, "source": source}
    response = judge.post(f"/problems/{slug}/submissions?wait=true", json=body)
    seconds = time.perf_counter() - started
    if response.json().get("verdict") != "AC":
        raise RuntimeError(f"gridjudge did not accept the program:\n{response.text}")
    return seconds


def medians_in_turns(rounds: int, *measures: Callable[[], float]) -> list[float]:
    """In milliseconds."""
    samples: list[list[float]] = [[] for _ in measures]
    for _ in range(WARM_UP_ROUNDS + rounds):
        for measure, taken in zip(measures, samples, strict=True):
            time.sleep(PAUSE_SECONDS)
            taken.append(measure() * 1000)
    return [median(taken[WARM_UP_ROUNDS:]) for taken in samples]


def compare(judge: httpx.Client, peer: Peer, rows: Sequence[Row], name: str, rounds: int) -> None:
    print(f"{'Median ms':<48}{'gridjudge':>10}{name:>10}{'Speed':>10}")
    for row in rows:
        measures = (
            partial(_time_new_source, each, row)
            for each in (partial(seconds_to_accept, judge), peer)
        )
        ours, theirs = medians_in_turns(rounds, *measures)
        print(f"{row.name:<48}{ours:>10.0f}{theirs:>10.0f}{theirs / ours:>9.2f}x", flush=True)


def _time_new_source(peer: Peer, row: Row) -> float:
    return peer(row.slug, row.program.language, row.program.varied())


def seconds_to_spawn(program: Path, count: int) -> float:
    """The floor: no isolation, no limits, no checking."""
    actions = [
        (os.POSIX_SPAWN_OPEN, 0, str(program.with_name("input")), os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
    ]
    started = time.perf_counter()
    for _ in range(count):
        os.waitpid(os.posix_spawn(program, [program.name], {}, file_actions=actions), 0)
    return time.perf_counter() - started


def compare_with_spawning(judge: httpx.Client, rounds: int) -> None:
    def judged(slug: str) -> float:
        return seconds_to_accept(judge, slug, "c", TRIVIAL_C.varied())

    extra = MANY_CASES - FEW_CASES
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "input").write_text("1 2\n")
        programs = {"static": ["-static"], "dynamic": []}
        for name, flags in programs.items():
            command = ["gcc", "-O2", "-w", *flags, "-x", "c", "-", "-o", f"{folder}/{name}"]
            subprocess.run(command, input=TRIVIAL_C.source, text=True, check=True)
        many, few, *spawned = medians_in_turns(
            rounds,
            partial(judged, "manysums"),
            partial(judged, "fewsums"),
            *(partial(seconds_to_spawn, Path(folder) / name, extra) for name in programs),
        )
    print(f"\nOne more test case: {(many - few) / extra:.2f} ms")
    for name, floor in zip(programs, spawned, strict=True):
        print(f"  posix_spawn, {name}: {floor / extra:.2f} ms; ratio {(many - few) / floor:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=11)
    parser.add_argument("--only", default="", help="only the rows whose name has this")
    parser.add_argument("--dmoj", type=Path, default=Path.home() / ".cache/gridjudge/dmoj")
    parser.add_argument("--commit", help="compare with this commit in place of DMOJ")
    options = parser.parse_args()
    rows = [row for row in ROWS if options.only in row.name]
    problems = {
        "maps": workloads.small_maps(FEW_CASES),
        "manysums": workloads.sums(MANY_CASES),
        "fewsums": workloads.sums(FEW_CASES),
    }

    def import_problems(judge: httpx.Client) -> None:
        for slug, cases in problems.items():
            workloads.import_problem(judge, slug, cases, CPP if slug == "maps" else TRIVIAL_C)

    with running_judge(languages=LANGUAGES) as judge:
        import_problems(judge)
        if options.commit:
            with judge_of_commit(options.commit, languages=LANGUAGES) as other:
                import_problems(other)
                peer = partial(seconds_to_accept, other)
                compare(judge, peer, rows, options.commit[:7], options.rounds)
            return
        dmoj_peer.install(options.dmoj)
        problems["battle-city"] = workloads.cases_of(judge, "battle-city")
        with dmoj_peer.running_peer(options.dmoj, problems) as dmoj:

            def by_dmoj(slug: str, language: str, source: str) -> float:
                return dmoj.seconds_to_accept(slug, language, source, len(problems[slug]))

            compare(judge, by_dmoj, rows, "DMOJ", options.rounds)
        if options.only in "One more test case":
            compare_with_spawning(judge, options.rounds)


if __name__ == "__main__":
    main()
