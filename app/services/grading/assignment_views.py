"""The shapes in which assignments and scores are written and read."""

from datetime import datetime
from ipaddress import ip_network
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from app.domain.deadlines import AssignmentState
from app.domain.errors import InvalidValueError
from app.domain.ranking import Naming, Rules
from app.domain.submissions import SubmissionKind
from app.domain.text import quoted
from app.domain.wording import say
from app.services.core.moments import Moment
from app.services.core.versions import VERSION_HELP


def _no_truth_value(value: object) -> object:
    if isinstance(value, bool):
        raise InvalidValueError("not-a-number", "Give a number")
    return value


# The version of a score that no grader has touched.
UNMARKED = "none"
# The settings that a change to null removes.
REMOVABLE = ("weight", "duration_minutes", "max_attempts", "scoreboard", "freeze_minutes")

Title = Annotated[str, Field(max_length=200, examples=["Week 3: shortest paths"])]
Problems = Annotated[list[str], Field(min_length=1, max_length=100, examples=[["battle-city"]])]
Sections = Annotated[
    list[Annotated[str, Field(max_length=200)]],
    Field(max_length=200, description="With none, it is for every student."),
]
Penalty = Annotated[float, Field(ge=0, le=100, description="A started day counts whole.")]
Kinds = Annotated[list[SubmissionKind], Field(min_length=1, description="The kinds that count.")]

Amount = Annotated[
    float,
    Field(ge=0, le=10_000, allow_inf_nan=False),
    BeforeValidator(_no_truth_value),
    AfterValidator(lambda value: abs(round(value, 2))),
]
Amounts = Annotated[dict[str, Amount], Field(max_length=100)]
Category = Annotated[
    str, Field(max_length=200, description="The course can drop the lowest of each.")
]
Markdown = Annotated[str, Field(max_length=20_000, description="Markdown, for the students.")]
Languages = Annotated[
    list[Annotated[str, Field(max_length=100)]],
    Field(max_length=100, description="Those that count. With none, all."),
]
# A whole maximum is written without a point, as it was when all were whole.
Maximum = Annotated[
    int | float, BeforeValidator(lambda value: int(value) if value % 1 == 0 else value)
]


def _as_range(text: str) -> str:
    """10.0.0.7/24 is refused: it may mean one address or 256."""
    try:
        return str(ip_network(text.strip()))
    except ValueError as error:
        cause = say("{text} is no network. Write it as 10.1.2.0/24, or as a single address")
        raise InvalidValueError("network-invalid", cause, text=quoted(text)) from error


Minutes = Annotated[int, Field(ge=1, le=60 * 24 * 60), BeforeValidator(_no_truth_value)]
Attempts = Annotated[int, Field(ge=1, le=10_000), BeforeValidator(_no_truth_value)]
Networks = Annotated[
    list[Annotated[str, Field(max_length=100), AfterValidator(_as_range)]],
    Field(max_length=500, description="CIDR ranges. With none, any address."),
]


class SectionTimes(BaseModel, extra="forbid"):
    due_at: Moment
    closes_at: Moment | None = Field(
        default=None, description="By default its late period is as long as the assignment's."
    )


TimesBySection = Annotated[
    dict[Annotated[str, Field(max_length=200)], SectionTimes], Field(max_length=200)
]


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
    text: Markdown = ""
    points: Amounts = Field(default={}, description="By problem. 100 where it is not given.")
    manual_points: Amounts = Field(
        default={}, description="By problem: the most that a grader adds."
    )
    partial_credit: bool = Field(default=True, description="False counts only a score of 100.")
    weight: Amount | None = Field(
        default=None, description="Its worth in the course. By default its points."
    )
    category: Category = ""
    languages: Languages = []
    section_times: TimesBySection = {}
    uses_late_days: bool = Field(
        default=True, description="Whether free late days can be spent on it."
    )
    calendar_days: bool = Field(default=True, description="False makes each late day 24 hours.")
    feedback_released: bool = Field(
        default=False, description="Shows manual points, comments, and what an exam keeps back."
    )
    duration_minutes: Minutes | None = Field(default=None, description="A personal clock.")
    max_attempts: Attempts | None = Field(
        default=None, description="For each problem. A compile error or a JE uses none."
    )
    allowed_networks: Networks = []
    lock_down: bool = Field(
        default=False, description="While it runs, a student's other work is out of reach."
    )
    one_session: bool = Field(default=False, description="One browser or token at a time.")
    hide_until_release: bool = Field(
        default=False, description="Hides the problems and answers from a student's end on."
    )
    withhold_results: bool = Field(
        default=False, description="Shows only the samples' results until the release."
    )
    scoreboard: Rules | None = Field(default=None, description="Makes it a contest.")
    freeze_minutes: Minutes | None = Field(
        default=None, description="Before the end, the scoreboard stops showing results."
    )
    scoreboard_names: Naming = Field(
        default=Naming.USERNAMES, description="What classmates see of each other on it."
    )


class AssignmentChange(BaseModel):
    """What is left out stays as it is. So does null, unless the setting can be null."""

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
    text: Markdown | None = None
    points: Amounts | None = None
    manual_points: Amounts | None = None
    partial_credit: bool | None = None
    weight: Amount | None = None
    category: Category | None = None
    languages: Languages | None = None
    section_times: TimesBySection | None = None
    uses_late_days: bool | None = None
    calendar_days: bool | None = None
    feedback_released: bool | None = None
    duration_minutes: Minutes | None = None
    max_attempts: Attempts | None = None
    allowed_networks: Networks | None = None
    lock_down: bool | None = None
    one_session: bool | None = None
    hide_until_release: bool | None = None
    withhold_results: bool | None = None
    scoreboard: Rules | None = None
    freeze_minutes: Minutes | None = None
    scoreboard_names: Naming | None = None
    version: str | None = Field(default=None, description=VERSION_HELP)


class ScoreView(BaseModel):
    """What one student has earned on one problem of an assignment."""

    problem: str = Field(examples=["battle-city"])
    score: float = Field(default=0, description="The final one, in points.", examples=[90])
    max_score: float = Field(default=100, description="With the manual points.")
    automatic_score: float = Field(default=0, description="The judge's part, after the penalty.")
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
    manual_points: float | None = Field(default=None, description="For a student, once released.")
    graded: bool = Field(
        default=False, description="For staff: a grader has read the submission that counts."
    )
    overridden: bool = False
    excused: bool = Field(default=False, description="It is left out of the total and its maximum.")
    reason: str = Field(default="", description="For staff: of the override or the excusal.")
    counts_in: str | None = Field(
        default=None,
        description="Another section's assignment, in which the problem counts instead.",
    )
    withheld: bool = Field(default=False, description="An exam keeps it back, and it reads as 0.")
    attempts_left: int | None = Field(default=None, description="For a student, under a limit.")
    version: str = Field(
        default=UNMARKED, description="For staff. Send it with a grade, to overwrite no newer one."
    )


class AssignmentView(BaseModel):
    slug: str = Field(examples=["week-3"])
    course: str = Field(examples=["main"])
    title: str
    text: str = Field(description="Markdown. Empty while its problems are unseen.")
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
    points: dict[str, float] = Field(description="For each of `problems`.")
    manual_points: dict[str, float] = Field(description="For those of `problems` that have any.")
    partial_credit: bool
    weight: float | None
    category: str
    languages: list[str]
    section_times: dict[str, SectionTimes] = Field(description="For staff.")
    uses_late_days: bool
    calendar_days: bool
    feedback_released: bool
    duration_minutes: int | None
    max_attempts: int | None
    allowed_networks: list[str]
    lock_down: bool
    one_session: bool
    hide_until_release: bool
    withhold_results: bool
    scoreboard: Rules | None
    freeze_minutes: int | None
    scoreboard_names: Naming
    is_exam: bool = Field(description="It has a clock, networks, a lock-down or one session.")
    can_start: bool = Field(default=False, description="The student may start their clock now.")
    started_at: datetime | None = Field(default=None, description="A student's own.")
    handed_in_at: datetime | None = None
    extra_minutes: int = Field(default=0, description="A student's own.")
    seconds_left: float | None = Field(
        default=None, description="While a student sits it: until their end, by the judge's clock."
    )
    barred: str | None = Field(default=None, description="Why it cannot be taken from here.")
    max_total: Maximum = Field(
        description="All its points. A student's is without excused problems."
    )
    late_days_spent: int | None = Field(default=None, description="Of a student's free ones.")
    warnings: list[str] = Field(
        default=[], description="For instructors: settings that do nothing."
    )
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
