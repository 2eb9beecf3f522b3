"""Takes a submission through all the steps, case by case."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from app.domain.cases import Visibility
from app.domain.limits import KIB, Limits
from app.domain.text import excerpt
from app.domain.verdicts import Verdict
from app.judge.checking import Checker, typed_answer
from app.judge.compiling import Compilation
from app.judge.failures import Failure, diagnose
from app.judge.results import CaseResult, Judgement
from app.judge.running import Program, open_program
from app.sandbox import RunResult, SandboxHost

TIMEOUTS_BEFORE_STOPPING = 3
KEPT_OUTPUT_BYTES = 4 * KIB
NO_ANSWER = "No answer was given."


@dataclass(frozen=True)
class Case:
    id: int
    visibility: Visibility
    # Read when their turn comes, so that a problem's data is never all in memory.
    read_input: Callable[[], bytes]
    read_expected: Callable[[], bytes]


@dataclass(frozen=True)
class Task:
    """A problem as the judge needs it."""

    limits: Limits
    checker: Checker
    cases: Sequence[Case]


def judge_program(
    host: SandboxHost,
    compilation: Compilation,
    task: Task,
    on_progress: Callable[[Sequence[CaseResult]], None] = lambda _: None,
) -> Judgement:
    if compilation.build is None:
        return Judgement(compilation.verdict, 0, compilation.message, compilation.output)
    results: list[CaseResult] = []
    timeouts = 0
    with open_program(host, compilation.build) as program:
        # What a student sees runs first, before the program can have read anything hidden.
        for case in sorted(task.cases, key=lambda case: case.visibility.secrecy):
            if timeouts >= TIMEOUTS_BEFORE_STOPPING:
                message = f"Skipped, after {timeouts} cases had run out of time."
                results.append(CaseResult(case.id, case.visibility, None, message=message))
                continue
            results.append(_run_case(program, case, task))
            timeouts += results[-1].verdict is Verdict.TLE
            on_progress(results)
    return Judgement.of_cases(results, compilation.output)


def judge_answers(answers: Mapping[int, str], task: Task) -> Judgement:
    cases = [case for case in task.cases if case.visibility is Visibility.OPEN]
    if not cases:
        return Judgement(Verdict.JE, message="The problem has no open case to grade answers on.")
    return Judgement.of_cases([_check_answer(answers.get(case.id), case, task) for case in cases])


def assess(
    program: Program, run: RunResult, expected: bytes, limits: Limits, checker: Checker
) -> Failure | None:
    """None if the run is accepted."""
    if failure := diagnose(run, program.build.toolchain.language, limits):
        return failure
    mismatch = checker.mismatch(run.stdout, expected)
    return Failure(Verdict.WA, mismatch) if mismatch else None


def _run_case(program: Program, case: Case, task: Task) -> CaseResult:
    run = program.run(case.read_input(), task.limits)
    failure = assess(program, run, case.read_expected(), task.limits, task.checker)
    return CaseResult(
        case.id,
        case.visibility,
        failure.verdict if failure else Verdict.AC,
        time_ms=run.cpu_ms,
        memory_kb=run.peak_kb,
        exit_code=None if run.signal else run.exit_code,
        signal=run.signal or None,
        message=failure.message if failure else "",
        output=excerpt(run.stdout, KEPT_OUTPUT_BYTES),
        stderr=excerpt(run.stderr, KEPT_OUTPUT_BYTES),
    )


def _check_answer(answer: str | None, case: Case, task: Task) -> CaseResult:
    tokens = typed_answer(answer or "")
    if answer is None or not tokens:
        return CaseResult(case.id, case.visibility, Verdict.WA, message=NO_ANSWER)
    mismatch = task.checker.mismatch(tokens, case.read_expected())
    return CaseResult(
        case.id,
        case.visibility,
        Verdict.WA if mismatch else Verdict.AC,
        message=mismatch or "",
        output=excerpt(answer.encode(errors="replace"), KEPT_OUTPUT_BYTES),
    )
