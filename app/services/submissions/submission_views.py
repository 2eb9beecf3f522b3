"""The shapes in which submissions and judgings are read."""

from datetime import datetime

from pydantic import BaseModel, Field

from app.domain.cases import Visibility
from app.domain.submissions import Status, SubmissionKind
from app.domain.verdicts import Verdict
from app.judge.differences import Difference
from app.judge.results import GroupResult

TEXT = "The first 4 KiB. Null in lists, and where the caller may not see it."


class CaseResultView(BaseModel):
    case_id: int
    visibility: Visibility
    verdict: Verdict | None = Field(description="Null if the case was skipped.")
    skipped: bool
    name: str | None = None
    time_ms: int | None = Field(default=None, description="CPU time.", examples=[3])
    memory_kb: int | None = Field(default=None, examples=[1840])
    exit_code: int | None = None
    signal: int | None = None
    message: str | None = Field(default=None, description="Why the case failed.")
    points: float | None = Field(default=None, description="As the package counts them.")
    judge_message: str | None = Field(
        default=None, description="From the output validator. For instructors, and not in lists."
    )
    input: str | None = Field(default=None, description=TEXT)
    expected: str | None = Field(default=None, description=TEXT)
    output: str | None = Field(default=None, description=TEXT)
    stderr: str | None = Field(default=None, description=TEXT)
    difference: Difference | None = Field(
        default=None,
        description="Where `output` first differs from `expected`, if that can be told.",
    )


class ResultView(BaseModel):
    status: Status
    verdict: Verdict | None = Field(description="Null until done.")
    score: float | None = Field(description="From 0 to 100; null until done.", examples=[100])
    message: str | None = Field(description="The verdict in a sentence.", examples=["Accepted."])
    time_ms: int | None = Field(description="Of the slowest case; rounded up for students.")
    memory_kb: int | None = Field(description="Of the largest case; rounded up for students.")
    compile_output: str
    revision: int = Field(description="The revision of the problem that was judged on.")
    points: float | None = Field(default=None, description="The score as the package counts it.")
    max_points: float | None = None
    groups: list[GroupResult] = Field(default=[], description="For a problem with test groups.")
    withheld: bool = Field(
        default=False, description="An exam shows only the samples, with no verdict or score."
    )
    cases: list[CaseResultView]


class Credit(BaseModel, frozen=True):
    """What a submission earns in one assignment. A student's best one counts."""

    course: str = Field(examples=["main"])
    assignment: str = Field(examples=["week-3"])
    title: str
    points: float | None = Field(
        description="After the penalty. Null until it has a score.", examples=[70]
    )
    max_points: float
    late_days: int
    free_late_days: int = Field(description="Those of `late_days` that the budget covers.")
    overridden: bool = Field(description="A grader has set the problem's score instead.")
    excused: bool


class SubmissionIdentity(BaseModel):
    id: int
    user: str = Field(examples=["student1"])
    problem: str = Field(examples=["battle-city"])
    kind: SubmissionKind
    language: str | None = Field(examples=["cpp"])
    created_at: datetime


class Credited(BaseModel):
    counts_for: list[Credit] = Field(
        default=[], description="Empty if it counts for no assignment."
    )
    counts_message: str | None = Field(
        default=None,
        description="The same in a sentence, or why not. Null unless a student sent it.",
    )


class SubmissionView(Credited, ResultView, SubmissionIdentity):
    notes: list[str] = Field(default=[], description="How its files were read. Empty in lists.")


class SubmissionLine(Credited, SubmissionIdentity):
    """What a table of submissions shows of each."""

    status: Status
    verdict: Verdict | None
    score: float | None
    time_ms: int | None


class FileView(BaseModel):
    # Two schemas share this class name, so OpenAPI names them by module. That name is released.
    __module__ = "app.services.submission_views"

    name: str = Field(examples=["main.py"])
    size: int = Field(description="In bytes.")


class JudgingIdentity(BaseModel):
    id: int
    current: bool = Field(description="Whether this is the result that the submission shows.")
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None


class JudgingView(ResultView, JudgingIdentity):
    pass


class ProgressView(BaseModel):
    status: Status
    verdicts: list[Verdict] = Field(description="Of the cases run so far.", examples=[["AC", "WA"]])
    cases_total: int
