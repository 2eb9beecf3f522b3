"""Times a problem's accepted example programs on a new case."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from app.domain.limits import Limits
from app.domain.verdicts import Verdict
from app.explain.budget import BackgroundSandbox
from app.explain.patience import run_patiently
from app.judge.checking import Checker
from app.judge.compiling import Build, compile_source
from app.judge.grading import assess
from app.judge.running import open_program
from app.languages.catalog import language_of_file
from app.languages.toolchain import Toolchain
from app.problems.folder import GridProblem

# The examples do not change while the judge runs.
_builds: dict[Path, Build | None] = {}


@dataclass(frozen=True)
class Timing:
    program: str
    language: str
    verdict: Verdict
    time_ms: int


def time_examples(
    sandbox: BackgroundSandbox,
    problem: GridProblem,
    toolchains: Mapping[str, Toolchain],
    case: tuple[bytes, bytes],
    limits: Limits,
    checker: Checker,
) -> list[Timing]:
    """`case` is the input and the expected output."""
    timings = []
    for example in problem.examples():
        language = language_of_file(example.path.name)
        if example.verdict is not Verdict.AC or not language or language.id not in toolchains:
            continue
        sandbox.give_way()
        if example.path not in _builds:
            source = example.path.read_bytes()
            _builds[example.path] = compile_source(
                sandbox.host, toolchains[language.id], source
            ).build
        if build := _builds[example.path]:
            with open_program(sandbox.host, build) as program:
                run = run_patiently(program, case[0], limits)
                failure = assess(program, run, case[1], limits, checker)
            verdict = failure.verdict if failure else Verdict.AC
            timings.append(Timing(example.path.name, language.id, verdict, run.cpu_ms))
    return timings
