"""Takes a submission through all the steps. Every kind of problem goes this one way."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace

from app.domain.cases import Visibility
from app.domain.text import excerpt
from app.domain.verdicts import Verdict
from app.domain.wording import Wording, say
from app.judge.case_runner import Attempt, CaseRunner
from app.judge.compiling import Compilation
from app.judge.failures import assess
from app.judge.lookahead import Lookahead, SpareCore
from app.judge.package_programs import PackageProgramError, open_package_program
from app.judge.results import KEPT_OUTPUT_BYTES, CaseResult, Judgement, with_output
from app.judge.rules import LegacyScoring, PassFail, ShareOfCases
from app.judge.running import open_program
from app.judge.scoring.totals import total_of
from app.judge.scoring.tree import Examiner, ScoringError, Total
from app.judge.task import Case, Task
from app.judge.turn import JudgedCase, Turn
from app.judge.validating import Ruling, open_validators
from app.sandbox import SandboxHost

__all__ = ["assess", "judge_program", "score_cases"]

TIMEOUTS_BEFORE_STOPPING = 3
SKIPPED = say("Skipped, after {count} cases had run out of time.", count=TIMEOUTS_BEFORE_STOPPING)
NOT_NEEDED = say("Skipped, because an earlier case failed.")
PACKAGE_FAULT = say(
    "The problem's own validator or scoring failed. This is not your fault: tell an instructor."
)

Progress = Callable[[Sequence[CaseResult]], None]


def judge_program(
    host: SandboxHost,
    compilation: Compilation,
    task: Task,
    on_progress: Progress = lambda _: None,
    *,
    run_all: bool = False,
    spare_core: SpareCore | None = None,
    turn: Turn | None = None,
) -> Judgement:
    """With `run_all`, every case runs exactly once, whether or not the score needs it.

    Cases in the checkpoint of `turn` do not run again, and each new one is added to it.
    """
    if compilation.build is None:
        return Judgement(compilation.verdict, 0, compilation.message, compilation.output)
    # What a student sees runs first, before the program can have read anything hidden.
    cases = sorted(task.cases, key=lambda case: case.visibility.secrecy)
    record = _Record(cases)
    judged = turn.checkpoint.cases if turn else {}
    try:
        with (
            open_validators(host, task) as validators,
            open_program(host, compilation.build) as program,
            ExitStack() as stack,
        ):
            judge_case = CaseRunner(program, validators, turn, reruns=not run_all).judge
            if spare_core and not run_all and _runs_cases_in_order(task):
                left = [case for case in cases if case.id not in judged]
                ahead = Lookahead(judge_case, left, spare_core)
                stack.enter_context(ahead.helping(host, compilation.build, validators))
                judge_case = ahead.judge
            examiner = _Examiner(judge_case, judged, record, on_progress)
            for case in cases:
                if run_all:
                    examiner.ruling(case)
                elif case.visibility is not Visibility.HIDDEN:
                    examiner.for_information(case)
            total = score_cases(host, task, cases, examiner)
    except (PackageProgramError, ScoringError) as fault:
        record.blame(fault.case if isinstance(fault, ScoringError) else None, fault.message)
        return Judgement(Verdict.JE, 0, PACKAGE_FAULT, compilation.output, record.results())
    sheet = total.sheet.model_dump(mode="json") if total.sheet else None
    return Judgement(
        total.verdict, total.score, total.message, compilation.output, record.results(), sheet
    )


def _runs_cases_in_order(task: Task) -> bool:
    """A package's validator has one sandbox, and its groups may skip cases."""
    return not task.rules.validators and isinstance(task.rules.scoring, ShareOfCases | PassFail)


def score_cases(host: SandboxHost, task: Task, cases: list[Case], examiner: Examiner) -> Total:
    """With the package's grader, if it has one."""
    scoring, grader = task.rules.scoring, None
    with ExitStack() as stack:
        if (
            isinstance(scoring, LegacyScoring)
            and scoring.grader
            and any(each.custom_grader for each in scoring.groups.values())
        ):
            grader = stack.enter_context(
                open_package_program(host, scoring.grader, task.fetch, task.rules.limits)
            )
        return total_of(cases, scoring, examiner, grader)


class _Record:
    """The results so far, by case id."""

    def __init__(self, cases: Sequence[Case]) -> None:
        self._cases = cases
        self.ran: dict[int, CaseResult] = {}
        self.timed_out_of: set[int] = set()

    def results(self) -> list[CaseResult]:
        return [self.ran.get(case.id) or self._skipped(case) for case in self._cases]

    def blame(self, case: Case | None, cause: Wording) -> None:
        """Only cases hold words for instructors, so a fault of no case goes to the first."""
        for blamed in [case] if case else self._cases[:1]:
            result = self.ran.get(blamed.id) or self._skipped(blamed)
            fault = with_output(cause, result.judge_message)
            result = replace(result, verdict=Verdict.JE, message=None, feedback=None)
            self.ran[blamed.id] = replace(result, judge_message=fault.en, fault=fault)

    def _skipped(self, case: Case) -> CaseResult:
        why = SKIPPED if case.id in self.timed_out_of else NOT_NEEDED
        return CaseResult(case.id, case.visibility, None, message=why)


class _Examiner:
    def __init__(
        self,
        judge_case: Callable[[Case], Attempt],
        judged: dict[int, JudgedCase],
        record: _Record,
        on_progress: Progress,
    ) -> None:
        self._judge_case = judge_case
        self._judged = judged
        self._record = record
        self._on_progress = on_progress
        self._rulings: dict[int, Ruling] = {}
        self._timeouts = 0

    def ruling(self, case: Case) -> Ruling:
        if case.id not in self._rulings:
            self._run(case)
        return self._rulings[case.id]

    def for_information(self, case: Case) -> Ruling | None:
        if case.id in self._rulings or self._timeouts < TIMEOUTS_BEFORE_STOPPING:
            return self.ruling(case)
        self._record.timed_out_of.add(case.id)
        return None

    def award(self, case: Case, points: float) -> None:
        self._record.ran[case.id] = replace(self._record.ran[case.id], points=points)

    def _run(self, case: Case) -> None:
        if case.id not in self._judged:
            self._judged[case.id] = self._judge(case)
        ruling = self._rulings[case.id] = self._judged[case.id].ruling
        self._timeouts += ruling.verdict is Verdict.TLE
        self._record.ran[case.id] = self._judged[case.id].result
        if ruling.fault:
            raise ScoringError("validator-failed", ruling.fault, case)
        self._on_progress(list(self._record.ran.values()))

    def _judge(self, case: Case) -> JudgedCase:
        attempt = self._judge_case(case)
        run, ruling = attempt.run, attempt.ruling
        result = CaseResult(
            case.id,
            case.visibility,
            ruling.verdict,
            time_ms=run.cpu_ms,
            memory_kb=run.peak_kb,
            exit_code=None if run.signal else run.exit_code,
            signal=None if run.interrupted else run.signal or None,
            message=ruling.message,
            feedback=ruling.team_message,
            output=excerpt(run.stdout, KEPT_OUTPUT_BYTES),
            stderr=excerpt(run.stderr, KEPT_OUTPUT_BYTES),
            judge_message=ruling.judge_message,
        )
        return JudgedCase(result, ruling)
