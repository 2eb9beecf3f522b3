"""What judging produces, and how the cases add up to a verdict and a score."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field

from app.domain.cases import Visibility
from app.domain.limits import KIB
from app.domain.verdicts import Verdict
from app.domain.wording import Wording, joined

KEPT_OUTPUT_BYTES = 4 * KIB


@dataclass(frozen=True)
class CaseResult:
    case_id: int
    visibility: Visibility
    # None if the case was skipped.
    verdict: Verdict | None
    time_ms: int | None = None
    memory_kb: int | None = None
    exit_code: int | None = None
    signal: int | None = None
    message: Wording | None = None
    # For a wrong answer: what may be said to a student who must not learn the right one.
    feedback: Wording | None = None
    output: str = ""
    stderr: str = ""
    # From the output validator, for instructors only.
    judge_message: str | None = None
    # As the package counts them; None where cases have no points of their own.
    points: float | None = None
    # For a JE: `judge_message`, with its cause in each language. For instructors only.
    fault: Wording | None = None

    @property
    def score(self) -> float:
        return float(self.verdict is Verdict.AC)


class GroupResult(BaseModel):
    name: str = Field(examples=["secret/small"])
    verdict: Verdict | None = Field(description="Null if the group was skipped.")
    points: float | None = Field(description="Null unless the problem is scored.")
    max_points: float | None = Field(description="Null also if there is no bound.")
    case_ids: list[int] = Field(description="The cases that lie directly in it.")


class Scoresheet(BaseModel):
    points: float | None = None
    max_points: float | None = None
    groups: list[GroupResult] = []


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    score: float = 0
    # For verdicts that no case explains. Holds nothing that a program printed as it ran.
    message: Wording | None = None
    compile_output: str = ""
    cases: Sequence[CaseResult] = ()
    # A `Scoresheet`, as it is stored.
    scoresheet: dict[str, Any] | None = None

    @classmethod
    def of_cases(cls, cases: Sequence[CaseResult], compile_output: str = "") -> "Judgement":
        failed = (case.verdict for case in cases if case.verdict not in (Verdict.AC, None))
        verdict = next(failed, None) or Verdict.AC
        scored = [case.score for case in cases if case.visibility is not Visibility.SAMPLE]
        share = sum(scored) / len(scored) if scored else float(verdict is Verdict.AC)
        return cls(verdict, 100 * share, compile_output=compile_output, cases=cases)

    @property
    def points(self) -> float | None:
        return Scoresheet.model_validate(self.scoresheet or {}).points

    @property
    def time_ms(self) -> int | None:
        return max((case.time_ms for case in self.cases if case.time_ms is not None), default=None)

    @property
    def memory_kb(self) -> int | None:
        return max((case.memory_kb for case in self.cases if case.memory_kb), default=None)


def with_output(message: Wording, output: str | None) -> Wording:
    """Our message, and below it whatever a program printed."""
    return joined([message, output.rstrip()], "\n") if output and output.strip() else message
