"""Takes a submission through all the steps, case by case."""

from collections.abc import Callable, Sequence

from app.domain.limits import Limits
from app.domain.text import excerpt
from app.domain.verdicts import Verdict
from app.domain.wording import Wording
from app.judge.checking import Checker
from app.judge.compiling import Compilation
from app.judge.failures import Failure, diagnose
from app.judge.results import KEPT_OUTPUT_BYTES, CaseResult, Judgement
from app.judge.running import Program, open_program
from app.judge.task import Case, Task
from app.sandbox import RunResult, SandboxHost

TIMEOUTS_BEFORE_STOPPING = 3
SKIPPED = Wording(
    f"Skipped, after {TIMEOUTS_BEFORE_STOPPING} cases had run out of time.",
    f"已有 {TIMEOUTS_BEFORE_STOPPING} 个测试点超时，因此跳过。",
)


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
                results.append(CaseResult(case.id, case.visibility, None, message=SKIPPED))
                continue
            results.append(_run_case(program, case, task))
            timeouts += results[-1].verdict is Verdict.TLE
            on_progress(results)
    return Judgement.of_cases(results, compilation.output)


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
        message=failure.message if failure else None,
        output=excerpt(run.stdout, KEPT_OUTPUT_BYTES),
        stderr=excerpt(run.stderr, KEPT_OUTPUT_BYTES),
    )
