"""Tells whether an input is invalid, or whether the student's program passes or fails on it."""

from dataclasses import dataclass, replace
from typing import Generic, Protocol, TypeVar

from app.domain.cases import Visibility
from app.domain.limits import KIB, Limits
from app.domain.verdicts import Verdict
from app.domain.wording import Wording
from app.explain.budget import BackgroundSandbox, Budget
from app.explain.patience import judge_patiently
from app.judge.running import Program
from app.judge.task import Case
from app.judge.validating import Validators
from app.sandbox import RunResult

# An input as its space holds it: some maps, or a text.
Value = TypeVar("Value")
Asked = TypeVar("Asked", contravariant=True)

TIGHT_BASE_MS = 40


@dataclass(frozen=True)
class Answer:
    """An input with the reference's output."""

    input: str
    expected: str
    # The test whose rules it is judged by: tolerances and arguments can differ between groups.
    like_case: str = ""
    # The share of the time limit that a right program may need for it.
    effort: float = 0
    reference_ms: int = 0

    def as_case(self) -> Case:
        return Case(0, Visibility.SAMPLE, self.input.encode, self.expected.encode, self.like_case)


class Jury(Protocol[Asked]):
    """The problem's side: its validators and its reference."""

    def answer(self, value: Asked) -> Answer | None:
        """None for an input that is plainly invalid. One with an answer may still be."""

    def vouches_for(self, answer: Answer) -> bool:
        """Whether the input is valid and the answer beyond doubt. Only asked about failures."""


@dataclass(frozen=True)
class Trial(Generic[Value]):
    value: Value
    answer: Answer
    run: RunResult
    verdict: Verdict
    message: Wording | None

    @property
    def failed(self) -> bool:
        return self.verdict is not Verdict.AC

    @property
    def input(self) -> str:
        return self.answer.input

    @property
    def expected(self) -> str:
        return self.answer.expected


class Oracle(Generic[Value]):
    def __init__(
        self,
        sandbox: BackgroundSandbox,
        budget: Budget,
        jury: Jury[Value],
        program: Program,
        validators: Validators,
    ) -> None:
        self.budget = budget
        self._sandbox, self._jury = sandbox, jury
        self._program, self._validators = program, validators

    def try_input(self, value: Value, *, tight_limits: bool = False) -> Trial[Value] | None:
        """None if it cannot count. Tight limits find an endless loop cheaply, but prove nothing."""
        if (answer := self._jury.answer(value)) is None:
            return None
        trial = self.try_answered(value, answer, tight_limits=tight_limits)
        if trial.verdict is Verdict.JE or (trial.failed and not self._jury.vouches_for(answer)):
            return None
        return trial

    def try_answered(
        self, value: Value, answer: Answer, *, tight_limits: bool = False
    ) -> Trial[Value]:
        """Judges the program as a submission is judged, on an input whose answer is known."""
        self._sandbox.give_way()
        limits = self._validators.task.limits
        attempt = judge_patiently(
            self._program,
            self._validators,
            answer.as_case(),
            _tightened(limits, answer) if tight_limits else limits,
        )
        self.budget.charge(attempt.run)
        ruling = attempt.ruling
        return Trial(
            value, answer, attempt.run, ruling.verdict, ruling.team_message or ruling.message
        )


def _tightened(limits: Limits, answer: Answer) -> Limits:
    return replace(
        limits,
        time_ms=int(min(limits.time_ms, TIGHT_BASE_MS + limits.time_ms * answer.effort / 4)),
        output_kb=min(limits.output_kb, 16 + 16 * len(answer.expected) // KIB),
    )
