"""When a submission counts, and what lateness costs."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

DAY = timedelta(hours=24)


class AssignmentState(StrEnum):
    UPCOMING = "upcoming"
    OPEN = "open"
    # Past the due time: submissions count, less the penalty.
    LATE = "late"
    CLOSED = "closed"


@dataclass(frozen=True)
class Window:
    """Each of the three moments itself is in the student's favour. All are in UTC."""

    opens_at: datetime
    due_at: datetime
    closes_at: datetime

    def extended(self, due_at: datetime, closes_at: datetime) -> "Window":
        """Never shorter, even if the assignment's own times have since moved past these."""
        return Window(self.opens_at, max(self.due_at, due_at), max(self.closes_at, closes_at))

    def ended(self, moment: datetime) -> "Window":
        return Window(self.opens_at, min(self.due_at, moment), min(self.closes_at, moment))

    def state(self, moment: datetime) -> AssignmentState:
        if moment < self.opens_at:
            return AssignmentState.UPCOMING
        if moment > self.closes_at:
            return AssignmentState.CLOSED
        return AssignmentState.OPEN if moment <= self.due_at else AssignmentState.LATE

    def late_days(self, moment: datetime) -> int:
        """A started day counts whole."""
        return max(0, -((self.due_at - moment) // DAY))


def after_penalty(score: float, late_days: int, percent_per_day: float) -> float:
    """The penalty is a share of what was earned, and at most all of it."""
    return score * max(0.0, 100 - late_days * percent_per_day) / 100
