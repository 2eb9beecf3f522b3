"""How often, how small, how fast and how rightly wrong programs are explained, over HTTP.

Exits with 1 if a deterministic wrong answer gets no counterexample, or any hint is wrong.
"""

import argparse
import statistics
import sys
import time
import tomllib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import httpx

from app.bundled import PROBLEMS_DIR
from benchmarks.server import running_judge

HERE = Path(__file__).parent
SETS = {
    "examples": (PROBLEMS_DIR, "*/submissions/*/*.*"),
    "held-out": (HERE / "programs", "*/*.*"),
}
SMALL_CELLS = 12


@dataclass(frozen=True)
class Result:
    name: str
    verdict: str
    state: str
    cells: int | None
    seconds: float
    codes: list[str]
    true_codes: list[str]

    @property
    def hints(self) -> str:
        if not self.codes:
            return "absent"
        return "right" if set(self.codes) <= set(self.true_codes) else "wrong"


def measure(client: httpx.Client, slug: str, path: Path, true_codes: list[str]) -> Result:
    files = {"file": (path.name, path.read_bytes())}
    submission = client.post(f"/problems/{slug}/submissions?wait=true", files=files).json()
    started = time.monotonic()
    explanation = client.get(f"/submissions/{submission['id']}/explanation?wait=true").json()
    return Result(
        f"{slug}/{path.name}",
        submission["verdict"],
        explanation["state"],
        (explanation["counterexample"] or {}).get("cells"),
        time.monotonic() - started,
        [hint["code"] for hint in explanation["hints"]],
        true_codes,
    )


def summarise(title: str, results: list[Result]) -> None:
    ran = [each for each in results if each.verdict != "CE"]
    wrong_answers = [each for each in ran if each.verdict == "WA"]
    cells = [each.cells for each in ran if each.cells]
    seconds = [each.seconds for each in ran]
    hints = Counter(each.hints for each in results)
    print(f"\n{title}: {len(results)} programs, of which {len(ran)} compile")
    if cells:
        print(
            f"  counterexample  {len(cells)} of {len(ran)}; of wrong answers "
            f"{sum(bool(each.cells) for each in wrong_answers)} of {len(wrong_answers)}\n"
            f"  cells           median {statistics.median(cells):g}; "
            f"{sum(each <= SMALL_CELLS for each in cells)} at most {SMALL_CELLS}\n"
            f"  seconds         median {statistics.median(seconds):.2f}; most {max(seconds):.1f}"
        )
    counts = ", ".join(f"{hints[kind]} {kind}" for kind in ("right", "wrong", "absent"))
    print(f"  hints           {counts}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a part of the programs' paths")
    only = parser.parse_args().only
    labels = tomllib.loads((HERE / "true_hints.toml").read_text(encoding="utf-8"))
    results: dict[str, list[Result]] = {name: [] for name in SETS}
    with running_judge(languages="c,cpp,java,python") as client:
        for name, (root, pattern) in SETS.items():
            for path in sorted(root.glob(pattern)):
                if path.parent.name == "accepted" or not path.is_file() or only not in str(path):
                    continue
                slug = path.relative_to(root).parts[0]
                result = measure(client, slug, path, labels[name][slug].get(path.name, []))
                results[name].append(result)
                print(
                    f"{result.name:<60}{result.verdict:<4}{result.state:<18}{result.cells or '':>6}"
                    f"{result.seconds:6.2f} s  {result.hints:<7}{' '.join(result.codes)}",
                    flush=True,
                )
    everything = [each for group in results.values() for each in group]
    for title, group in (*results.items(), ("all", everything)):
        summarise(title, group)
    missed = any(each.verdict == "WA" and each.state == "not_found" for each in everything)
    sys.exit(missed or any(each.hints == "wrong" for each in everything))


if __name__ == "__main__":
    main()
