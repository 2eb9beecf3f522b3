"""The shapes in which assignments and scores are written and read."""

from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from app.domain.deadlines import AssignmentState
from app.domain.submissions import SubmissionKind
from app.services.core.moments import Moment
from app.services.core.versions import VERSION_HELP

Title = Annotated[str, Field(max_length=200, examples=["Week 3: shortest paths"])]
Problems = Annotated[list[str], Field(min_length=1, max_length=100, examples=[["battle-city"]])]
Sections = Annotated[
    list[Annotated[str, Field(max_length=200)]],
    Field(max_length=200, description="With none, it is for every student."),
]
Penalty = Annotated[float, Field(ge=0, le=100, description="A started day counts whole.")]
Kinds = Annotated[list[SubmissionKind], Field(min_length=1, description="The kinds that count.")]


class NewAssignment(BaseModel, extra="forbid"):
    slug: str = Field(examples=["week-3"])
    title: Title
    problems: Problems
    sections: Sections | None = None
    opens_at: Moment
    due_at: Moment
    closes_at: Moment | None = Field(default=None, description="By default the due time.")
    late_penalty_percent_per_day: Penalty = 0
    accepts: Kinds = [SubmissionKind.SOURCE]
    explanations: bool = Field(default=True, description="False turns them off while it is open.")
    hide_problems: bool = Field(default=False, description="Keeps them unseen until it opens.")
    personal_maps: bool = Field(default=False, description="Each student's own open cases.")
    reveal_failed_case: bool = Field(
        default=False,
        description="Shows a student their first failed hidden case once it has closed for all.",
    )


class AssignmentChange(BaseModel):
    """What is left out, or null, stays as it is."""

    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"examples": [{"late_penalty_percent_per_day": 20}]}
    )

    title: Title | None = None
    problems: Problems | None = None
    sections: Sections | None = None
    opens_at: Moment | None = None
    due_at: Moment | None = None
    closes_at: Moment | None = None
    late_penalty_percent_per_day: Penalty | None = None
    accepts: Kinds | None = None
    explanations: bool | None = None
    hide_problems: bool | None = None
    personal_maps: bool | None = None
    reveal_failed_case: bool | None = None
    version: str | None = Field(default=None, description=VERSION_HELP)


class ScoreView(BaseModel):
    """What one student has earned on one problem of an assignment."""

    problem: str = Field(examples=["battle-city"])
    score: float = Field(default=0, description="After the penalty.", examples=[90])
    raw_score: float | None = Field(default=None, description="Before the penalty.", examples=[100])
    late_days: int = 0
    submission_id: int | None = Field(default=None, description="The submission that counts.")
    submitted_at: datetime | None = None
    attempts: int = Field(default=0, description="Submissions of an accepted kind, made in time.")
    older_revision: bool = Field(
        default=False, description="The problem's cases or limits have changed since it was judged."
    )
    pending: int = Field(default=0, description="Attempts that have no verdict yet.")
    judge_errors: int = Field(default=0, description="Attempts that are JE, and need a rejudge.")


class AssignmentView(BaseModel):
    slug: str = Field(examples=["week-3"])
    title: str
    problems: list[str] = Field(description="Without those that the caller may not see yet.")
    problem_titles: dict[str, str] = Field(description="By slug, in the caller's language.")
    problem_count: int
    sections: list[str]
    opens_at: datetime
    due_at: datetime = Field(description="A student's own, with their extension.")
    closes_at: datetime = Field(description="A student's own, with their extension.")
    extended: bool = Field(description="Whether an extension moves the caller's times.")
    state: AssignmentState
    late_penalty_percent_per_day: float
    accepts: list[SubmissionKind]
    explanations: bool
    hide_problems: bool
    personal_maps: bool
    reveal_failed_case: bool
    max_total: int = Field(description="100 for each problem.")
    scores: list[ScoreView] | None = Field(
        default=None, description="A student's own, in the order of `problems`."
    )
    total: float | None = Field(default=None, description="A student's own.")
    students: int | None = Field(default=None, description="For instructors: how many have it.")
    revealed_to: int | None = Field(
        default=None, description="For instructors: how many students it has shown a hidden case."
    )
    version: str | None = Field(
        default=None,
        description="For instructors. Send it with an edit, to overwrite no newer one.",
    )
