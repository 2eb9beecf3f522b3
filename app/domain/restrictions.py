"""What a student's exams keep from them at one moment. services/courses/exams.py works it out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from app.domain.errors import ForbiddenError
from app.domain.wording import Wording, say


class Origin(NamedTuple):
    """Where a request comes from."""

    address: str = ""
    # The digest of its token, or of its browser session's secret.
    login: str = ""


class Span(NamedTuple):
    """The student's submissions to some problems between two moments, both included."""

    problem_ids: frozenset[int]
    since: datetime
    until: datetime

    def holds(self, problem_id: int, moment: datetime) -> bool:
        return problem_id in self.problem_ids and self.since <= moment <= self.until


@dataclass(frozen=True)
class RunningExam:
    """One that the student has begun, and whose time is not up."""

    assignment_id: int
    course: str
    slug: str
    title: str
    work: Span
    locks_down: bool
    # Tells this sitting from the student's others.
    name: str


@dataclass(frozen=True)
class Restrictions:
    running: tuple[RunningExam, ...] = ()
    # Why an assignment cannot be used from this address or login, by its id; and its problems.
    barred: Mapping[int, ForbiddenError] = field(default_factory=dict, hash=False)
    barred_problems: Mapping[int, ForbiddenError] = field(default_factory=dict, hash=False)
    # Own submissions that cannot be read, each with the reason.
    sealed: tuple[tuple[Span, Wording], ...] = ()
    # Own submissions of which only the samples' results are shown.
    withheld: tuple[Span, ...] = ()

    @property
    def is_locked_down(self) -> bool:
        return any(exam.locks_down for exam in self.running)

    @property
    def lock_name(self) -> str:
        """Tells one lock-down from another. Empty if there is none."""
        return next((exam.name for exam in self.running if exam.locks_down), "")

    @property
    def exam_problems(self) -> frozenset[int]:
        return frozenset().union(*(exam.work.problem_ids for exam in self.running))

    def allows_assignment(self, assignment_id: int) -> bool:
        return not self.is_locked_down or any(
            exam.assignment_id == assignment_id for exam in self.running
        )

    def allows_work(self, problem_id: int, made_at: datetime) -> bool:
        """Whether a submission or a trial run of their own can be read."""
        if self.is_locked_down and not any(
            it.work.holds(problem_id, made_at) for it in self.running
        ):
            return False
        return self.why_sealed(problem_id, made_at) is None

    def why_sealed(self, problem_id: int, made_at: datetime) -> Wording | None:
        return next((why for span, why in self.sealed if span.holds(problem_id, made_at)), None)

    def withholds(self, problem_id: int, made_at: datetime) -> bool:
        return any(span.holds(problem_id, made_at) for span in self.withheld)

    def require_unlocked(self) -> None:
        """For whatever could hold a student's own notes."""
        if self.is_locked_down:
            raise ForbiddenError("locked-down", say("That is out of reach until your exam ends."))


UNRESTRICTED = Restrictions()
