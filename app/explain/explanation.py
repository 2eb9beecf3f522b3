"""What a student is told about a failure."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from app.domain.hints import Hint
from app.domain.limits import KIB
from app.domain.text import excerpt
from app.domain.verdicts import Verdict
from app.domain.wording import Wording
from app.explain.oracle import Trial
from app.explain.setup import Disagreement

SHOWN_OUTPUT_BYTES = 4 * KIB


class Finding(StrEnum):
    FOUND = "found"
    NOT_FOUND = "not_found"
    NON_DETERMINISTIC = "non_deterministic"
    # The program does not compile, or the problem has no inputs to try but its samples.
    HINTS_ONLY = "hints_only"


@dataclass(frozen=True)
class Counterexample:
    input: str
    expected: str
    output: str
    stderr: str
    verdict: Verdict
    message: Wording | None

    @classmethod
    def of(cls, trial: Trial[Any]) -> "Counterexample":
        return cls(
            trial.input,
            trial.expected,
            excerpt(trial.run.stdout, SHOWN_OUTPUT_BYTES),
            excerpt(trial.run.stderr, SHOWN_OUTPUT_BYTES),
            trial.verdict,
            trial.message,
        )


@dataclass(frozen=True)
class Explanation:
    finding: Finding
    hints: tuple[Hint, ...] = ()
    counterexample: Counterexample | None = None
    # For instructors only.
    disagreements: tuple[Disagreement, ...] = ()
