"""How many of the wrong answers in problem packages get a counterexample, over HTTP.

Exits with 1 if a counterexample is invalid, untrue or hidden, or if --large misses a target.
"""

import argparse
import re
import statistics
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import httpx

from app.judge.machine import open_host
from app.packages.examples import Example
from app.packages.files import Spool
from app.packages.package import read_package
from app.packages.unpacking import unpack_path
from app.packages.workbench import NEWER, Workbench
from benchmarks.auditing import Auditor, Fault
from benchmarks.learning import Learned, import_folder, measure_large_problem, wait_until_learned
from benchmarks.people import students
from benchmarks.server import instructor_of, started_judge

CORPUS = Path(__file__).parent / "packages"
WRONG_ANSWER = "wrong_answer"
SHOWN_CHARACTERS = 200


@dataclass(frozen=True)
class Result:
    """What became of one wrong program."""

    # Why it is not one of the wrong answers that the targets are about.
    apart: str | None = None
    state: str = ""
    # After the verdict.
    seconds: float = 0
    # The counterexample's input.
    shown: str | None = None
    faults: tuple[Fault, ...] = ()

    def __str__(self) -> str:
        parts = [f"{self.state:<18}{self.seconds:6.2f} s"] if self.state else []
        if self.shown is not None:
            parts.append(f"{len(self.shown.split()):4} tokens")
        if self.faults:
            parts.append(
                f"{' '.join(self.faults).upper()} {(self.shown or '')[:SHOWN_CHARACTERS]!r}"
            )
        if self.apart:
            parts.append(f"apart: {self.apart}")
        return "  ".join(parts)


@dataclass
class Benchmark:
    teacher: httpx.Client
    student: httpx.Client
    bench: Workbench
    refused: int = 0
    models: list[Learned] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)

    def measure_package(self, folder: Path, only: str, spool: Spool) -> None:
        name = re.sub(r"[^a-z0-9]+", "-", folder.name.lower())
        slug = f"{len(self.models) + 1}-{name}"[:64]
        imported = import_folder(self.teacher, folder, slug)
        if imported.is_client_error:
            self.refused += 1
            print(
                f"{folder}: refused: {imported.json()['detail'][:SHOWN_CHARACTERS]!r}", flush=True
            )
            return
        time_limit_ms = imported.raise_for_status().json()["time_limit_ms"]
        self.models.append(model := wait_until_learned(self.teacher, slug))
        print(f"{folder}: the model is {model}", flush=True)
        package = read_package(unpack_path(folder, spool, []), [])

        @cache
        def auditor() -> Auditor:
            return Auditor(self.bench, package, spool, package.limits_with(time_limit_ms))

        for example in package.examples:
            if example.folder != WRONG_ANSWER or only not in str(folder / example.program.path):
                continue
            submission = self._submit(slug, example)
            if submission is None:
                result = Result("unsupported language")
            else:
                # Waited for after any verdict, so that the next program finds an idle judge.
                started = time.monotonic()
                explanation = self._finished(f"/submissions/{submission['id']}/explanation")
                result = Result(state=explanation["state"], seconds=time.monotonic() - started)
                if submission["verdict"] != "WA":
                    result = Result(f"verdict {submission['verdict']}")
                elif package.rules.interactive:
                    result = replace(result, apart="interactive")
                else:
                    result = _audited(result, auditor(), example, explanation["counterexample"])
            self.results.append(result)
            note = "" if model.state == "ready" else f"  (model {model.state}: {model.reason})"
            print(f"  {f'{folder.name}/{example.program.name}':<50}{result}{note}", flush=True)

    def _submit(self, slug: str, example: Example) -> Any:
        """The judged submission, or None if the judge does not take its language."""
        language = example.program.language
        if language is None:
            return None
        submission = self._submit_as(slug, example, language)
        if submission and submission["verdict"] == "CE" and language in NEWER:
            return self._submit_as(slug, example, NEWER[language]) or submission
        return submission

    def _submit_as(self, slug: str, example: Example, language: str) -> Any:
        fields = {"language": language, "entry_point": example.entry_point}
        response = self.student.post(
            f"/problems/{slug}/submissions",
            data={name: value for name, value in fields.items() if value},
            files=[("file", each) for each in example.program.sources().items()],
        )
        if response.status_code == httpx.codes.UNPROCESSABLE_ENTITY:
            print(f"  {example.name} is refused: {response.json()['detail']}")
            return None
        path = f"/submissions/{response.raise_for_status().json()['id']}"
        with self.student.stream("GET", f"{path}/events", timeout=None) as events:
            events.raise_for_status().read()
        return self.student.get(path).raise_for_status().json()

    def _finished(self, path: str) -> Any:
        while True:
            response = self.student.get(path, params={"wait": True}).raise_for_status()
            if response.status_code != httpx.codes.ACCEPTED:
                return response.json()

    def summarise(self) -> None:
        counted = [each for each in self.results if not each.apart]
        found = [each for each in counted if each.shown is not None]
        faults = Counter(fault for each in self.results for fault in each.faults)
        packages = Counter(model.state for model in self.models) + Counter(refused=self.refused)
        rows = {
            "Packages": _listed(packages),
            "Programs counted apart": _listed(Counter(r.apart for r in self.results if r.apart)),
            "Get a counterexample": f"{len(found)} of {len(counted)}"
            + (f" ({len(found) / len(counted):.0%})" if counted else ""),
            "Invalid, untrue or hidden": ", ".join(f"{faults[each]} {each}" for each in Fault),
            "Median tokens": _median([len((each.shown or "").split()) for each in found]),
            "Median seconds after the verdict": _median([each.seconds for each in counted]),
            "Median seconds to learn": _median([model.seconds for model in self.models]),
        }
        print("\nOf wrong answers to non-interactive problems with a validator and a reference:")
        for title, figure in rows.items():
            print(f"  {title:<36}{figure}")


def _audited(result: Result, auditor: Auditor, example: Example, counterexample: Any) -> Result:
    if not auditor.validators:
        result = replace(result, apart="no validator that runs")
    elif not auditor.reference:
        result = replace(result, apart="no reference that runs")
    if counterexample is None:
        return result
    given, expected = counterexample["input"], counterexample["expected"]
    faults = tuple(auditor.faults(example, given.encode(), expected.encode()))
    return replace(result, shown=given, faults=faults)


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.most_common()) or "none"


def _median(values: list[float]) -> str:
    if not values:
        return "none"
    return f"{round(statistics.median(values), 2):g} (at most {round(max(values), 2):g})"


def find_packages(folders: list[Path], only: str) -> list[Path]:
    found = {path.parent for folder in folders for path in folder.resolve().rglob("problem.yaml")}
    return [
        package
        for package in sorted(found)
        if any(only in str(path) for path in (package, *package.glob(f"*/{WRONG_ANSWER}/*")))
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=[CORPUS], metavar="FOLDER")
    parser.add_argument("--only", default="", metavar="WORD", help="a part of the programs' paths")
    parser.add_argument("--large", action="store_true", help="learn 100 MB of tests instead")
    options = parser.parse_args()
    if options.large:
        return int(not measure_large_problem())
    if not (packages := find_packages(options.folders, options.only)):
        parser.error("no package matches: each is a folder with a problem.yaml")
    with (
        started_judge() as judge,
        instructor_of(judge) as teacher,
        instructor_of(replace(judge, token=students(judge, 1)[0].secret)) as student,
        closing(open_host(judge.settings, None)) as host,
    ):
        benchmark = Benchmark(teacher, student, Workbench(host, {}))
        for folder in packages:
            with tempfile.TemporaryDirectory() as spool:
                benchmark.measure_package(folder, options.only, Spool(Path(spool)))
    benchmark.summarise()
    return int(any(result.faults for result in benchmark.results))


if __name__ == "__main__":
    sys.exit(main())
