"""When a submission counts, and what lateness costs."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from zoneinfo import ZoneInfo

DAY = timedelta(hours=24)
FIRST_MOMENT, LAST_MOMENT = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)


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

    def lengthened(self, extra: timedelta) -> "Window":
        due_at, closes_at = (later(each, extra) for each in (self.due_at, self.closes_at))
        return Window(self.opens_at, due_at, closes_at)

    def started(self, moment: datetime, allowed: timedelta) -> "Window":
        """For a personal clock. One who starts late still ends when it closes."""
        return Window(moment, self.due_at, self.closes_at).ended(later(moment, allowed))

    def ended(self, moment: datetime) -> "Window":
        return Window(self.opens_at, min(self.due_at, moment), min(self.closes_at, moment))

    def state(self, moment: datetime) -> AssignmentState:
        if moment < self.opens_at:
            return AssignmentState.UPCOMING
        if moment > self.closes_at:
            return AssignmentState.CLOSED
        return AssignmentState.OPEN if moment <= self.due_at else AssignmentState.LATE

    def holds(self, moment: datetime) -> bool:
        return self.opens_at <= moment <= self.closes_at

    def late_days(self, moment: datetime, clock: ZoneInfo | None = None) -> int:
        """A started day counts whole. It has 24 hours, or ends at the due time on this `clock`."""
        days = max(0, -((self.due_at - moment) // DAY))
        if clock and days:
            days = max(1, days - 1)
            while days_later(self.due_at, days, clock) < moment:
                days += 1
        return days


# It holds no moment.
NEVER = Window(LAST_MOMENT, FIRST_MOMENT, FIRST_MOMENT)


def later(moment: datetime, span: timedelta) -> datetime:
    return moment + min(span, LAST_MOMENT - moment)


def days_later(moment: datetime, days: int, clock: ZoneInfo) -> datetime:
    """The same time on the clock. Where the clock shows it twice or skips it, the later reading."""
    try:
        local = moment.astimezone(clock) + days * DAY
        return max(local.replace(fold=fold).astimezone(UTC) for fold in (0, 1))
    except OverflowError:  # within a day of the years 1 and 9999
        return moment + days * DAY


def after_penalty(score: float, late_days: int, percent_per_day: float) -> float:
    """The penalty is a share of what was earned, and at most all of it."""
    return score * max(0.0, 100 - late_days * percent_per_day) / 100
