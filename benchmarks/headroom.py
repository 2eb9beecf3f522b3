"""How fast the references are, and how much time the textbook solutions have to spare.

Exits with 1 if a reference needs a second for a map, or a textbook solution lacks 2x.
"""

import argparse
import secrets
import statistics
import sys
import time
from contextlib import closing
from random import Random

from app.judge.checking import TokenChecker
from app.judge.compiling import compile_source
from app.judge.grading import judge_program
from app.judge.machine import Machine, open_machine
from app.judge.task import Case, Task
from app.languages.catalog import language_of_file
from app.problems.folder import GridProblem, load_problems
from app.settings import load_settings

CELLS_PER_KIND = 200_000


def reference_times_ms(problem: GridProblem) -> list[float]:
    """On maps of the largest size, of every kind."""
    rows, columns = problem.map_format.rows.maximum, problem.map_format.columns.maximum
    rng, solve, times = Random(0), problem.solve, []
    for generator in problem.generators:
        for _ in range(min(500, CELLS_PER_KIND // (rows * columns))):
            grid = generator.make(rng, rows, columns)
            started = time.process_time()
            solve(grid)
            times.append(1000 * (time.process_time() - started))
    return times


def fresh_task(problem: GridProblem) -> Task:
    cases = [
        Case(number, case.visibility, case.input.encode, case.expected.encode)
        for number, case in enumerate(problem.generate_cases(secrets.token_bytes(32)))
    ]
    return Task(problem.limits, TokenChecker(), cases)


def report_textbooks(machine: Machine, problem: GridProblem, installations: int) -> bool:
    tasks = [fresh_task(problem) for _ in range(installations)]
    enough = True
    for path in sorted(problem.folder.glob("submissions/accepted/textbook.*")):
        language = language_of_file(path.name)
        assert language and machine.host
        compilation = compile_source(
            machine.host, machine.toolchains[language.id], path.read_bytes()
        )
        judgements = [judge_program(machine.host, compilation, task) for task in tasks]
        slowest = max(judgement.time_ms or 0 for judgement in judgements)
        allowed = language.allowance.apply(problem.limits).time_ms
        verdicts = {judgement.verdict.value for judgement in judgements}
        print(
            f"  {path.name:<14} {'/'.join(verdicts)}, slowest case {slowest} ms of {allowed}: "
            f"{allowed / slowest:.0f}x"
        )
        enough &= verdicts == {"AC"} and allowed >= 2 * slowest
    return enough


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--secrets", type=int, default=5, help="how many sets of cases to try")
    installations = parser.parse_args().secrets
    met = True
    with closing(open_machine(load_settings(languages=("cpp", "java", "python")))) as machine:
        for problem in load_problems().values():
            times = reference_times_ms(problem)
            print(
                f"{problem.slug}\n  reference      median {statistics.median(times):.2f} ms, "
                f"worst {max(times):.0f} ms of {len(times)} maps"
            )
            met &= report_textbooks(machine, problem, installations) and max(times) < 1000
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
